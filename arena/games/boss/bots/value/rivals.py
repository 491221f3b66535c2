"""Which manners a rival may have, judged by how it has bargained and fought in this game."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from arena.games.boss.bots.lineups import investors_needed
from arena.games.boss.bots.value.lead_policy import pressure
from arena.games.boss.bots.value.manners import RIVALS
from arena.grading.reference import Floats

Event = Mapping[str, Any]

_TRAITS = ("first_ask", "last_ask", "first_bid", "last_bid", "envy", "loyal", "ambushes")
_FIRST_ASK, _LAST_ASK, _FIRST_BID, _LAST_BID, _ENVY, _LOYAL, _AMBUSHES = (
    np.array([getattr(manner, trait) for manner in RIVALS], float) for trait in _TRAITS
)
_LATEST = 60  # asks, and bids, that are weighed
_OPEN_MIND = 0.08  # the chance that a seat is about to behave unlike itself
# In log odds:
_BETRAYAL, _LOYALTY, _OPEN_ATTACK = 3.0, 0.15, 1.5


class _Conduct:
    """Reads events in order. A price is: seat, amount, an even split's amount, pressure, and any envy."""

    def __init__(self, seats: int) -> None:
        self.asks: list[tuple[float, ...]] = []
        self.bids: list[tuple[float, ...]] = []
        self.disloyal, self.open_attacks, self.money = [0.0] * seats, [0.0] * seats, [0] * seats
        self.share, self.boss, self.rounds_left, self.at_last_call = 0.0, 0, 0, False
        self.partners: set[int] | None = None
        self.agreed: set[int] = set()

    def deal_opened(self, event: Event) -> None:
        self.share, self.boss = event["pot"] / (investors_needed(event["needs"]) + 1), event["seat"]

    def round_started(self, event: Event) -> None:
        self.rounds_left, self.at_last_call = event["rounds_left"], False

    def last_call(self, event: Event) -> None:
        self.at_last_call = True

    def offered(self, event: Event) -> None:
        seat, money = event["seat"], self.money
        self.agreed.discard(seat)
        if event["investors"] and (self.partners is None or seat in self.partners):  # else it undercuts
            even, envies = self.share * len(event["investors"]), money[seat] < money[self.boss] == max(money)
            self.asks.append((seat, event["ask"], even, pressure(event["round"], self.rounds_left), envies))

    def proposed(self, event: Event) -> None:
        for part in event["partners"]:
            if (
                part["investors"]
                and part["seat"] not in event["accepted"]
                and part["seat"] not in self.agreed
            ):
                even, hurry = (
                    self.share * len(part["investors"]),
                    pressure(event["round"], self.rounds_left - 1),
                )
                self.bids.append((event["seat"], part["amount"], even, hurry, False))
        self.partners, self.agreed = {part["seat"] for part in event["partners"]}, set(event["accepted"])

    def accepted(self, event: Event) -> None:
        self.agreed.add(event["seat"])

    def attacked(self, event: Event) -> None:
        self.disloyal[event["seat"]] += _BETRAYAL * (event["seat"] in self.agreed)
        self.open_attacks[event["seat"]] += _OPEN_ATTACK * (event["card"] == "boss" and not self.at_last_call)

    def attack_landed(self, event: Event) -> None:
        self.rounds_left += 1
        if event["card"] == "boss":
            self.boss = event["seat"]

    def deal_done(self, event: Event) -> None:
        self.money = event["money"]
        for seat in self.agreed:
            self.disloyal[seat] -= _LOYALTY
        self.proposal_fell(event)

    def proposal_fell(self, event: Event) -> None:
        self.partners, self.agreed = None, set()

    deal_failed = proposal_fell


_READERS = {name: reader for name, reader in vars(_Conduct).items() if not name.startswith("_")}


def _misfit(prices: Sequence[tuple[float, ...]], first: Floats, last: Floats, seats: int) -> Floats:
    """By seat and manner. It grows slowly with a miss, so that one odd price rules nothing out."""
    seat, amount, even, hurry, envies = np.array(prices[-_LATEST:], float).reshape(-1, 5).T[:, :, None]
    expected = (first + (last - first) * hurry) * (1 + _ENVY * envies) * even
    misses = np.log1p(((amount - expected) / (0.5 + 0.1 * even)) ** 2)
    return np.asarray((seat == np.arange(seats)).T @ misses)


def manner_odds(seats: int, events: Sequence[Event]) -> Floats:
    """For each seat, the chance of each manner in `RIVALS`."""
    conduct = _Conduct(seats)
    for event in events:
        if reader := _READERS.get(event["type"]):
            reader(conduct, event)
    misfit = _misfit(conduct.asks, _FIRST_ASK, _LAST_ASK, seats)
    misfit += _misfit(conduct.bids, _FIRST_BID, _LAST_BID, seats)
    misfit += np.outer(conduct.disloyal, _LOYAL) + np.outer(conduct.open_attacks, _AMBUSHES)
    odds = np.exp(misfit.min(axis=1, keepdims=True) - misfit)
    return np.asarray((1 - _OPEN_MIND) * odds / odds.sum(axis=1, keepdims=True) + _OPEN_MIND / len(RIVALS))
