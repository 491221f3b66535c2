"""Dealing the cards that a seat cannot see, in keeping with what it has watched the others do."""

from collections import Counter
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

from arena.games.boss.bots.value.packed import ANY_RECRUIT, CARD, INVESTOR, RECRUIT_CARD, STOP_CARD
from arena.games.boss.bots.value.simulator import Simulator

Event = Mapping[str, Any]

_AS_EXPECTED = 0.85  # the share of worlds in which nobody has held back a recruit set or a needed stop
_TWO_RECRUITS = 2 * RECRUIT_CARD
_ANY_NUMBER = 99


class Sightings:
    """What events have shown of where the cards are."""

    def __init__(self, seats: int, events: Sequence[Event]) -> None:
        self.clans: list[set[str]] = [set() for _ in range(seats)]  # laid once, and not seen to go since
        # The cards that each seat has drawn since it would have played a recruit set, or a stop, if it could.
        self.since_recruit, self.since_stop = [_ANY_NUMBER] * seats, [_ANY_NUMBER] * seats
        self.discards: list[str] = []
        self.refill: list[str] | None = None  # what the deck was last made of, less what this seat drew
        for event in events:
            if reader := _READERS.get(event["type"]):
                reader(self, event)

    def offered(self, event: Event) -> None:
        self.clans[event["seat"]].update(event["laid"])

    proposed = offered

    def drew(self, event: Event) -> None:
        self.since_recruit[event["seat"]] += event["count"]
        self.since_stop[event["seat"]] += event["count"]

    def cards_seen(self, event: Event) -> None:
        for name in event["cards"]:
            if self.refill and name in self.refill:
                self.refill.remove(name)

    def deck_refilled(self, event: Event) -> None:
        self.refill, self.discards = self.discards, []

    def discarded(self, event: Event) -> None:
        self.discards += event["cards"]
        self.clans[event["seat"]].difference_update([name.removeprefix("clan_") for name in event["cards"]])

    attacked = discarded

    def attack_stopped(self, event: Event) -> None:
        self.discards.append("stop")

    def attack_landed(self, event: Event) -> None:
        if event["target"] == "clan":
            self._spend(event["victim"], [event["investor"]])
        elif event["card"] != "travel" and event["victim"] is not None:
            self.since_stop[event["victim"]] = 0

    def deal_done(self, event: Event) -> None:
        self.since_recruit = [0] * len(self.clans)
        for seat, investors in enumerate(event["clans_spent"]):
            if investors:
                self._spend(seat, investors)

    def _spend(self, seat: int, investors: Sequence[str]) -> None:
        self.discards += [f"clan_{investor}" for investor in investors]
        self.clans[seat].difference_update(investors)


_READERS = {name: reader for name, reader in vars(Sightings).items() if not name.startswith("_")}


class Dealer:
    """Deals afresh the deck and the other hands of one position."""

    def __init__(self, sim: Simulator, seat: int, unseen: Counter[str], events: Sequence[Event]) -> None:
        seen = Sightings(sim.rules.seats, events)
        left = Counter({CARD[name]: number for name, number in sorted(unseen.items())})
        self._hands, places = sim.hands[:], []
        for other in sim.rules.after[seat]:
            laid = sim.laid[other] if sim.boss >= 0 else 0
            known = [INVESTOR[name] for name in sorted(seen.clans[other])]
            known = [card for card in known if left[card] and not card & laid][: sim.sizes[other]]
            left.subtract(known)
            self._hands[other] = sum(known)
            # Counted back from the newest card, each place in the hand and whether it is an old one.
            places += [
                (-age, other, age >= seen.since_recruit[other], age >= seen.since_stop[other])
                for age in range(sim.sizes[other] - len(known))
            ]
        self._places = [place[1:] for place in sorted(places)]
        # A refilled deck holds only former discards, so every other card is in a hand.
        in_deck = left if seen.refill is None else left & Counter([CARD[name] for name in seen.refill])
        self._anywhere, self._in_hands = list(in_deck.elements()), list((left - in_deck).elements())

    def deal(self, sim: Simulator, rng: Random) -> None:
        luck = rng.random
        cards = sorted(self._anywhere, key=lambda _: luck()) + sorted(self._in_hands, key=lambda _: luck())
        hands, picky = self._hands[:], luck() < _AS_EXPECTED
        for seat, no_third_recruit, no_stop in self._places:
            place = last = len(cards) - 1
            if picky:
                no_recruit = no_third_recruit and hands[seat] & ANY_RECRUIT >= _TWO_RECRUITS
                while place >= 0 and (
                    (no_recruit and cards[place] == RECRUIT_CARD) or (no_stop and cards[place] == STOP_CARD)
                ):
                    place -= 1
            hands[seat] += cards.pop(place if place >= 0 else last)
        # Those passed over lie on top, so cut the deck.
        cut = int(luck() * len(cards))
        sim.hands, sim.deck = hands, cards[cut:] + cards[:cut]
