"""Players with habits drawn by lot. They play the bench's matches, and its marks were fitted on them."""

from dataclasses import dataclass, replace
from random import Random
from typing import Self, cast

from arena.agents.agent import Observation
from arena.agents.scripted import RANDOM
from arena.engine.answer import Answer
from arena.engine.boss.view import BossView
from arena.engine.chance import below, pick
from arena.games.boss.bots.policy import choose
from arena.games.boss.bots.search.candidates import candidates
from arena.games.boss.bots.style import FAIR, Style
from arena.games.boss.bots.talk import spoken


@dataclass(frozen=True)
class Habits:
    """A player. Call it with an observation to get its answer."""

    style: Style
    hoards: dict[str, int]  # for a kind of card, the deals that must be done before it plays one in a deal
    whims: float  # the share of its moves that are any sensible one
    blunders: float  # the share that are any legal one

    @classmethod
    def drawn(cls, rng: Random) -> Self:
        """Each side of `fair`'s play is changed about half of the time."""
        ask, bid, loyal = 0.3 + 2.3 * rng.random(), 1.5 * rng.random(), rng.random() < 0.3
        style = FAIR
        for changed in (
            {"first_ask": ask, "last_ask": ask * (0.5 + rng.random() / 2), "envy": 0.4 * rng.random()},
            {"first_bid": bid, "last_bid": bid + 0.4 * rng.random(), "ceiling": bid + 0.3 + rng.random()},
            {"patience": 10 * rng.random()},
            {"thrift": 0.7 + 9 * rng.random() ** 2},
            {"loyal": loyal, "ambushes": not loyal and rng.random() < 0.6},
        ):
            style = replace(style, **changed) if rng.random() < 0.5 else style
        kinds = [kind for kind in ("boss", "stop", "travel", "recruit", "clan") if rng.random() < 0.12]
        return cls(
            replace(style, voice=pick(rng, ("plain", "plain", "blunt", "meek"))),
            hoards={kind: 7 + below(rng, 12) for kind in kinds},
            whims=0.4 * rng.random() * (rng.random() < 0.35),
            blunders=0.5 * rng.random() ** 3 * (rng.random() < 0.35),
        )

    def __call__(self, observation: Observation) -> Answer:
        view, rng = cast(BossView, observation.view), Random(observation.seed + 1)
        if rng.random() < self.blunders:
            return RANDOM.act(observation)
        if view["deal"] and (kept := [kind for kind, n in self.hoards.items() if len(view["covered"]) < n]):
            view = {**view, "hand": [card for card in view["hand"] or [] if not card.startswith(tuple(kept))]}
        whim = rng.random() < self.whims
        choice = pick(rng, candidates(view, self.style)) if whim else choose(view, self.style)
        return spoken(choice, view, self.style.voice, observation.seed)
