"""Players with habits drawn by lot. They play the bench's matches, and its marks were fitted on them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Self

from arena.agents.agent import Observation
from arena.agents.scripted import RANDOM
from arena.engine.answer import Answer
from arena.engine.chance import pick
from arena.engine.furnace import moves
from arena.games.furnace.bots.planner import Option, Row, ranked
from arena.games.furnace.bots.policy import choose
from arena.games.furnace.bots.situation import Situation
from arena.games.furnace.bots.style import CONCEDER, FAIR, GREEDY, HARDBALL, Style
from arena.games.furnace.bots.talk import spoken

_NO_TRADER = replace(FAIR, least_gain=1000)
_ANY_TRADER = replace(FAIR, first_share=0.3, last_share=0.2, least_share=0, least_gain=-15)


@dataclass(frozen=True)
class Habits:
    """A player. Call it with an observation to get its answer. Its likings are in tenths of a point."""

    style: Style
    silent: bool  # it trades, but announces nothing
    likes: dict[tuple[str, int], float]  # by card and round
    for_dollars: float  # for each one that it holds
    short_sight: float  # how far it goes by this round's score, from 0 to 1
    whims: float  # the most that a passing fancy adds
    blunders: float  # the share of its moves that are any legal one

    @classmethod
    def drawn(cls, rng: Random) -> Self:
        def sometimes(often: float, most: float) -> float:
            return most * rng.random() * (rng.random() < often)

        lasting, passing = sometimes(0.4, 80), sometimes(0.4, 80)
        cards = {card: lasting * (rng.random() - 0.5) for card in moves.ACTIONS}
        return cls(
            pick(rng, (FAIR, FAIR, FAIR, GREEDY, HARDBALL, CONCEDER, _NO_TRADER, _ANY_TRADER)),
            silent=rng.random() < 0.6,
            likes={
                (card, n): cards[card] + passing * (rng.random() - 0.5) for card in cards for n in range(5)
            },
            for_dollars=sometimes(0.2, 4),
            short_sight=sometimes(0.2, 1),
            whims=sometimes(0.3, 50),
            blunders=sometimes(0.25, 0.7) * rng.random(),
        )

    def __call__(self, observation: Observation) -> Answer:
        if Random(observation.seed + 1).random() < self.blunders:
            return RANDOM.act(observation)
        table = _AsItSeems(observation, self)
        choice = choose(table, self.style)
        if self.silent and isinstance(choice.move, moves.Announce):
            return Answer(moves.Pass())
        return spoken(choice, table, self.style.voice)


class _AsItSeems(Situation):
    """Its own options are ranked by its likings, except in the last round, where a score is plain to see."""

    def __init__(self, observation: Observation, habits: Habits) -> None:
        super().__init__(observation)
        self._habits = habits

    def options(self, row: Row) -> tuple[Option, ...]:
        options: Sequence[Option] = super().options(row)
        return ranked(map(self._liked, options) if self.left else options)

    def _liked(self, option: Option) -> Option:
        habits = self._habits
        liking = habits.likes.get((option.action, self.view["round"]), 0)
        liking += habits.for_dollars * option.after.stock.dollars
        liking += habits.short_sight * (self.planner.value(option.after, 0) - option.value)
        liking += habits.whims and habits.whims * Random(f"{self.row} {option.names}").random()
        return option._replace(value=option.value + round(liking))
