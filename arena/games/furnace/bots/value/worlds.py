"""Invented worlds: the decks' order, and what each rival will do, guessed from its conduct."""

from collections import Counter
from random import Random
from typing import NamedTuple

from arena.agents.agent import Observation
from arena.agents.trust import Trust
from arena.engine.answer import Move
from arena.engine.chance import pick, shuffled
from arena.engine.furnace.game import FURNACE
from arena.engine.setup import Setup
from arena.games.furnace.bots.situation import Situation
from arena.games.furnace.bots.value.choosing import FREE, OWN, Intent, Manner
from arena.games.furnace.bots.value.simulator import Simulator
from arena.games.furnace.bots.works import Catalogue

_PLAIN = Manner()
_RIVALS = (_PLAIN, _PLAIN, _PLAIN, Manner(slips=0.2), Manner(blunders=0.4), OWN, OWN)
# Where nothing is known of any seat, as in the graph of a game, a lead is less sure than it looks.
_STRANGERS = (*_RIVALS, Manner(idles=0.35))
_MINER = Manner(miner=True)
_STAYS_A_MINER = 0.85
_STRANGERS_BELIEVED = 0.9


class World(NamedTuple):
    sim: Simulator
    manners: list[Manner]
    later_manners: list[Manner]  # after this round only the observing seat saves, which is much quicker
    intents: list[Intent]
    luck: list[float]  # for each seat in each round
    asking_share: float  # the least part of a trade's gain that a rival settles for


class FurnaceWorlds:
    """Invents the worlds of one decision."""

    def __init__(self, setup: Setup, observation: Observation, neutral: bool = False) -> None:
        """`neutral`: the observing seat is guessed at like the others."""
        self._own = None if neutral else observation.view["seat"]
        self.observation, self.table = observation, Situation(observation)
        self.start = Simulator(Catalogue.of(setup), FURNACE.resample(observation.view, Random(0)))
        self.best_ways: dict[str, Move] = {}  # the best way found so far to carry out each card
        settled = Counter(
            (event["seat"], event["outcome"])
            for event in observation.events
            if event["type"] == "announcement_settled"
        )
        self._trust = Trust(observation.events, observation.view["seats"])
        # The chance that each seat plans the card that it has announced.
        self._believed = [
            (settled[seat, "kept"] + _STRANGERS_BELIEVED)
            / (settled[seat, "kept"] + settled[seat, "broken"] + 1)
            for seat in range(observation.view["seats"])
        ]

    def invent(self, rng: Random) -> World:
        sim, seats = self.start.copy(), range(len(self.start.holdings))
        # Only the first round draws from Era I.
        sim.decks = [shuffled(rng, sim.decks[0]) if sim.round == 1 else [], shuffled(rng, sim.decks[1])]
        manners = [self._manner(seat, rng) for seat in seats]
        intents = [self._intent(seat, rng) for seat in seats]
        luck = [rng.random() for _ in range(len(seats) * (sim.left + 1))]
        later = [each if seat == self._own or not each.saves else _PLAIN for seat, each in enumerate(manners)]
        return World(sim, manners, later, intents, luck, 0.1 + 0.55 * rng.random())

    def _manner(self, seat: int, rng: Random) -> Manner:
        if seat == self._own:
            return OWN
        if seat in self.table.miners and rng.random() < _STAYS_A_MINER:
            return _MINER
        return pick(rng, _STRANGERS if self._own is None else _RIVALS)

    def _intent(self, seat: int, rng: Random) -> Intent:
        view, luck = self.table.view, rng.random() if seat != self._own else 1
        word = view["announcements"][seat] if luck < self._believed[seat] else None
        action = view["plans"][seat] if view["plans"] else word["action"] if word else None
        pledges = self._trust.open_pledges(seat, "leave") if luck < self._trust.keeps_promises(seat) else []
        spared = tuple(pledge["building"] for pledge in pledges)
        return Intent(action, tuple(word["buildings"]) if word else (), spared) if action or spared else FREE
