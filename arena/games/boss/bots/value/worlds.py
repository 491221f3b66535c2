"""Invented worlds: all that a seat cannot see, filled in from what it has seen."""

from bisect import bisect
from collections import Counter
from functools import cached_property
from itertools import chain
from random import Random

from arena.agents.agent import Observation
from arena.engine.boss.game import BOSS
from arena.engine.chance import below
from arena.games.boss.bots.value.chances import latest_chances
from arena.games.boss.bots.value.deal_policy import Policy
from arena.games.boss.bots.value.heard import Heard
from arena.games.boss.bots.value.hidden_cards import Dealer
from arena.games.boss.bots.value.lacks import Lacked, Lacks
from arena.games.boss.bots.value.manners import OWN, RIVALS, Manner, traits_of
from arena.games.boss.bots.value.position import Rules
from arena.games.boss.bots.value.rivals import Reading, read_rivals
from arena.games.boss.bots.value.simulator import Simulator
from arena.games.boss.bots.value.translate import simulator_of
from arena.grading.reference import Floats

_RIVALS_TRAITS = traits_of(RIVALS)
_AS_SHOWN = 0.95  # the chance that a rival has held back no card that its manner would have played


class BossWorlds:
    """Invents the worlds of one decision. In `start`, the deck and the other seats' cards mean nothing."""

    def __init__(self, rules: Rules, observation: Observation, own: Manner = OWN) -> None:
        self.observation, self.own = observation, own
        self.seat: int = observation.view["seat"]
        state = BOSS.resample(observation.view, Random(0))
        self.start = simulator_of(rules, state)
        self._unseen = Counter(chain(state.deck, *(state.hands[other] for other in state.after(self.seat))))

    @cached_property
    def heard(self) -> Heard:
        return Heard(self.observation.events, self.seat, self.start.rules.seats)

    @cached_property
    def _lacks(self) -> dict[int, Lacks]:
        chances = latest_chances(self.start.rules, self.observation.events)
        return {other: Lacks(chances, other) for other in self.start.rules.after[self.seat]}

    @cached_property
    def _dealer(self) -> Dealer:
        return Dealer(self.start, self.seat, self._unseen, self.observation.events)

    @cached_property
    def _reading(self) -> Reading:
        return read_rivals(self.start.rules, self.observation.events)

    @cached_property
    def traits(self) -> Floats:
        """What is expected of each seat in later turns."""
        traits = self._reading.manner_odds @ _RIVALS_TRAITS
        traits[:, 0], traits[self.seat] = self._reading.patience, traits_of([self.own])
        return traits

    @cached_property
    def _odds(self) -> list[list[float]]:
        """For each seat, where each manner's part of the range from 0 to 1 ends."""
        return list(self._reading.manner_odds.cumsum(axis=1)[:, :-1].tolist())

    def invent(self, rng: Random) -> tuple[Simulator, Policy]:
        sim = self.start.copy()
        sim.die = 1 + below(rng, 6)
        manners = [RIVALS[bisect(each, rng.random())] for each in self._odds]
        manners[self.seat] = self.own
        lacked = [Lacked() for _ in manners]
        for other, lacks in self._lacks.items():
            if rng.random() < _AS_SHOWN:
                lacked[other] = lacks.of(manners[other])
        self.heard.believe_intentions(manners, rng)
        self._dealer.deal(sim, rng, lacked)
        self.heard.believe_claims(sim, rng)
        policy = Policy(sim, manners)
        if sim.attack and sim.boss >= 0 and sim.sealed_at:
            _seal_answers(sim, policy, sim.attack[0])
        return sim, policy


def _seal_answers(sim: Simulator, policy: Policy, attacker: int) -> None:
    """The seats that are yet to be heard in the round that an attack has interrupted."""
    order, sim.phase = sim.rules.after[sim.opener], sim.sealed_at
    unheard = order[order.index(attacker) + 1 :]
    sim.sealed = [answer for answer in policy.answers(sim)[::-1] if answer[0] in unheard]
    sim.phase = "reaction"
