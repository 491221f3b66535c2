"""Invented worlds: all that a seat cannot see, filled in from what it has seen."""

from bisect import bisect
from collections import Counter
from functools import cached_property
from itertools import chain
from random import Random

from arena.agents.agent import Observation
from arena.games.boss.bots.value.deal_policy import Policy
from arena.games.boss.bots.value.heard import Heard
from arena.games.boss.bots.value.hidden_cards import Dealer
from arena.games.boss.bots.value.manners import OWN, RIVALS
from arena.games.boss.bots.value.position import Rules
from arena.games.boss.bots.value.rivals import manner_odds
from arena.games.boss.bots.value.simulator import Simulator
from arena.games.boss.bots.value.translate import simulator_of
from engine.boss.game import BOSS
from engine.chance import below


class Worlds:
    """For one decision. In `start`, the deck and the other seats' cards mean nothing."""

    def __init__(self, rules: Rules, observation: Observation) -> None:
        self.observation = observation
        self.seat: int = observation.view["seat"]
        state = BOSS.resample(observation.view, Random(0))
        self.start = simulator_of(rules, state)
        self._unseen = Counter(chain(state.deck, *(state.hands[other] for other in state.after(self.seat))))

    @cached_property
    def heard(self) -> Heard:
        return Heard(self.observation.events, self.seat, self.start.rules.seats)

    @cached_property
    def dealer(self) -> Dealer:
        return Dealer(self.start, self.seat, self._unseen, self.observation.events)

    @cached_property
    def _odds(self) -> list[list[float]]:
        """For each seat, where each manner's part of the range from 0 to 1 ends."""
        odds = manner_odds(self.start.rules.seats, self.observation.events)
        return list(odds.cumsum(axis=1)[:, :-1].tolist())

    def invent(self, rng: Random) -> tuple[Simulator, Policy]:
        sim = self.start.copy()
        sim.die = 1 + below(rng, 6)
        self.dealer.deal(sim, rng)
        manners = [RIVALS[bisect(each, rng.random())] for each in self._odds]
        manners[self.seat] = OWN
        self.heard.believe(sim, manners, rng)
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
