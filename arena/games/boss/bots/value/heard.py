"""The rivals' open pledges, each believed as often as its maker's record earns."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from random import Random

from arena.engine.chance import pick
from arena.games.boss.bots.diplomat.hearing import Hearing
from arena.games.boss.bots.value.manners import Manner
from arena.games.boss.bots.value.packed import CARD, card_names, count
from arena.games.boss.bots.value.simulator import Simulator
from arena.story.tell import Happened

_CLAIMS_BELIEVED = 0.5  # of the trust in a promise: nobody ever sees a claim settled, so lying is free


class Heard:
    def __init__(self, events: Sequence[Happened], seat: int, seats: int) -> None:
        self._trust = trust = Hearing(events, seat, seats)
        self._speakers = [other for other in range(seats) if other != seat and trust.records[other].open]
        self.demands = tuple(
            (other, threat["amount"])
            for other in self._speakers
            for threat in trust.open_pledges(other, "threat")
        )
        this_turn = takewhile(lambda event: event["type"] != "turn_started", reversed(events))
        self._claims: list[tuple[int, str]] = []
        ignored = {seat}  # and each seat that has played a card since its claim
        for event in this_turn:
            if event["type"] in ("attacked", "attack_stopped"):
                ignored.add(event["seat"])
            elif event["type"] == "pledged" and "card" in event["pledge"] and event["seat"] not in ignored:
                self._claims.append((event["seat"], event["pledge"]["card"]))

    def believe_intentions(self, manners: list[Manner], rng: Random) -> None:
        """Make some of the promises and threats true of a world."""
        trust = self._trust
        for seat in self._speakers:
            if rng.random() < trust.keeps_promises(seat):
                spares = sum(1 << other for other in trust.spared_by(seat))
                owes = tuple((pay["seat"], pay["amount"]) for pay in trust.open_pledges(seat, "pay"))
                bounds = trust.least_taken(seat), trust.most_paid(seat)
                manners[seat] = replace(
                    manners[seat], spares=spares, owes=owes, least_taken=bounds[0], most_paid=bounds[1]
                )
        for seat, amount in self.demands:
            if rng.random() < trust.carries_out_threats(seat):
                manners[seat] = replace(manners[seat], demand=amount)

    def believe_claims(self, sim: Simulator, rng: Random) -> None:
        for seat, name in self._claims:
            card, hand = CARD[name], sim.hands[seat]
            believed = rng.random() < _CLAIMS_BELIEVED * self._trust.keeps_promises(seat)
            if believed and hand and not count(hand, card) and card in sim.deck:
                sim.deck[sim.deck.index(card)] = given = CARD[pick(rng, card_names(hand))]
                sim.hands[seat] += card - given
