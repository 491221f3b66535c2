"""Dealing the cards that a seat cannot see, in keeping with what it has watched the others do."""

from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from arena.engine.boss.content import RECRUIT_SET
from arena.games.boss.bots.value.lacks import Lacked
from arena.games.boss.bots.value.packed import CARD, INVESTOR, RECRUIT_CARD, size
from arena.games.boss.bots.value.simulator import Simulator
from arena.story.tell import Happened

_NEVER = 99
_TRIES = 8  # to find another place for a card


class _Place(NamedTuple):
    seat: int
    age: int  # the cards of that hand that are newer


class Sightings:
    """What events have shown of where the cards are. Each method is named after the event that it reads."""

    def __init__(self, seats: int, events: Sequence[Happened]) -> None:
        self.clans: list[set[str]] = [set() for _ in range(seats)]  # laid once, and not seen to go since
        self.since_refill = [0] * seats  # cards drawn
        self.discards: list[str] = []
        self.refill: list[str] | None = None  # what the deck was last made of, less what this seat drew
        for event in events:
            if read := getattr(self, event["type"], None):
                read(event)

    def offered(self, event: Happened) -> None:
        self.clans[event["seat"]].update(event["laid"])

    proposed = offered

    def drew(self, event: Happened) -> None:
        self.since_refill[event["seat"]] += event["count"]

    def cards_seen(self, event: Happened) -> None:
        for name in event["cards"]:
            if self.refill and name in self.refill:
                self.refill.remove(name)

    def deck_refilled(self, event: Happened) -> None:
        self.refill, self.discards, self.since_refill = self.discards, [], [0] * len(self.clans)

    def discarded(self, event: Happened) -> None:
        self.discards += event["cards"]
        self.clans[event["seat"]].difference_update([name.removeprefix("clan_") for name in event["cards"]])

    attacked = discarded

    def attack_stopped(self, event: Happened) -> None:
        self.discards.append("stop")

    def attack_landed(self, event: Happened) -> None:
        if event["target"] == "clan":
            self._spend(event["victim"], [event["investor"]])

    def deal_done(self, event: Happened) -> None:
        for seat, investors in enumerate(event["clans_spent"]):
            if investors:
                self._spend(seat, investors)

    def _spend(self, seat: int, investors: Sequence[str]) -> None:
        self.discards += [f"clan_{investor}" for investor in investors]
        self.clans[seat].difference_update(investors)


class Dealer:
    """Deals afresh the deck and the other hands of one position."""

    def __init__(self, sim: Simulator, seat: int, unseen: Counter[str], events: Sequence[Happened]) -> None:
        seen = Sightings(sim.rules.seats, events)
        left = Counter({CARD[name]: number for name, number in sorted(unseen.items())})
        self._hands, places = sim.hands[:], []
        for other in sim.rules.after[seat]:
            laid = sim.laid[other] if sim.boss >= 0 else 0
            known = [INVESTOR[name] for name in sorted(seen.clans[other])]
            known = [card for card in known if left[card] and not card & laid][: size(sim.hands[other])]
            left.subtract(known)
            self._hands[other] = sum(known)
            places += [_Place(other, age) for age in range(size(sim.hands[other]) - len(known))]
        # A refilled deck holds only former discards, so every other card is in a hand, among its oldest.
        in_deck = left if seen.refill is None else left & Counter([CARD[name] for name in seen.refill])
        self._in_hands, self._anywhere = list((left - in_deck).elements()), list(in_deck.elements())
        self._places = sorted(places, key=lambda place: seen.since_refill[place.seat] - place.age)
        self._newest_first: list[list[int]] = [[] for _ in sim.hands]  # each seat's indexes in `_places`
        for index, place in enumerate(self._places):
            self._newest_first[place.seat].insert(0, index)

    def deal(self, sim: Simulator, rng: Random, lacked: Sequence[Lacked]) -> None:
        """Deal at random, then swap away the cards that each seat has shown it lacks."""
        luck, places = rng.random, self._places
        cards = sorted(self._in_hands, key=lambda _: luck()) + sorted(self._anywhere, key=lambda _: luck())

        def is_amiss(index: int) -> bool:
            if index >= len(places):  # in the deck
                return False
            (seat, age), card = places[index], cards[index]
            since = lacked[seat].get(card, _NEVER)
            if age < since or card != RECRUIT_CARD:
                return age >= since
            return [cards[old] for old in self._newest_first[seat][since:]].count(card) >= RECRUIT_SET

        for index in filter(is_amiss, range(len(places))):
            for _ in range(_TRIES):
                other = int(luck() * len(places if index < len(self._in_hands) else cards))
                cards[index], cards[other] = cards[other], cards[index]
                if not (is_amiss(index) or is_amiss(other)):
                    break
                cards[index], cards[other] = cards[other], cards[index]
        sim.hands, sim.deck = self._hands[:], cards[len(places) :]
        for place, card in zip(places, cards, strict=False):
            sim.hands[place.seat] += card
