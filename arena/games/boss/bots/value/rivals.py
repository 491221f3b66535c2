"""Which manners a rival may have, judged by how it has bargained and fought in this game."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from arena.games.boss.bots.lineups import investors_needed
from arena.games.boss.bots.open_deal import pressure
from arena.games.boss.bots.value.manners import RIVALS
from arena.games.boss.bots.value.position import Rules
from arena.grading.reference import Floats
from arena.story.tell import Happened

_TRAITS = ("first_ask", "last_ask", "first_bid", "last_bid", "envy", "thrift", "loyal", "ambushes")
_FIRST_ASK, _LAST_ASK, _FIRST_BID, _LAST_BID, _ENVY, _THRIFT, _LOYAL, _AMBUSHES = (
    np.array([getattr(manner, trait) for manner in RIVALS], float) for trait in _TRAITS
)
_LATEST = 60  # asks, and bids, that are weighed
_OPEN_MIND = 0.08  # the chance that a seat is about to behave unlike itself
# In log odds:
_BETRAYAL, _LOYALTY, _OPEN_ATTACK = 3.0, 0.15, 1.5
_PATIENCES, _PATIENCE_ODDS = np.array([0.5, 2.5, 5, 6.5]), np.array([0.15, 0.2, 0.5, 0.15])


class _Conduct:
    """Reads events in order. A price is: seat, amount, an even split's amount, pressure, and any envy."""

    def __init__(self, rules: Rules) -> None:
        self.rules, seats = rules, rules.seats
        # Each is a seat, the lateness of its chance, and whether it took it.
        self.openings: list[tuple[float, ...]] = []
        self.takeovers: list[tuple[float, ...]] = []
        self.late, self.idle, self.played_boss = rules.lateness(0), 0, set[int]()
        self.asks: list[tuple[float, ...]] = []
        self.bids: list[tuple[float, ...]] = []
        self.disloyal, self.open_attacks, self.money = [0.0] * seats, [0.0] * seats, [0] * seats
        self.share, self.boss, self.rounds_left, self.at_last_call = 0.0, 0, 0, False
        self.partners: set[int] | None = None
        self.agreed: set[int] = set()

    def drew(self, event: Happened) -> None:
        self.idle += 1
        if self.idle <= 3 * self.rules.seats:  # after so long a wait any deal will do
            self.openings.append((event["seat"], self.late, event["type"] == "deal_opened"))

    def deal_opened(self, event: Happened) -> None:
        self.drew(event)
        self.played_boss = set()
        self.share, self.boss = event["pot"] / (investors_needed(event["needs"]) + 1), event["seat"]

    def round_started(self, event: Happened) -> None:
        self.rounds_left, self.at_last_call = event["rounds_left"], False

    def last_call(self, event: Happened) -> None:
        self.at_last_call = True

    def offered(self, event: Happened) -> None:
        seat, money = event["seat"], self.money
        self.agreed.discard(seat)
        if event["investors"] and (self.partners is None or seat in self.partners):  # else it undercuts
            even, envies = self.share * len(event["investors"]), money[seat] < money[self.boss] == max(money)
            self.asks.append((seat, event["ask"], even, pressure(event["round"], self.rounds_left), envies))

    def proposed(self, event: Happened) -> None:
        bound, hurry = self.agreed.union(event["accepted"]), pressure(event["round"], self.rounds_left - 1)
        for part in event["partners"]:
            if part["investors"] and part["seat"] not in bound:
                even = self.share * len(part["investors"])
                self.bids.append((event["seat"], part["amount"], even, hurry, False))
        self.partners, self.agreed = {part["seat"] for part in event["partners"]}, set(event["accepted"])

    def accepted(self, event: Happened) -> None:
        self.agreed.add(event["seat"])

    def attacked(self, event: Happened) -> None:
        self.disloyal[event["seat"]] += _BETRAYAL * (event["seat"] in self.agreed)
        self.open_attacks[event["seat"]] += _OPEN_ATTACK * (event["card"] == "boss" and not self.at_last_call)
        if event["card"] == "boss":
            self.played_boss.add(event["seat"])

    def attack_landed(self, event: Happened) -> None:
        self.rounds_left += 1
        if event["card"] == "boss":
            self.boss = event["seat"]

    def deal_done(self, event: Happened) -> None:
        self.takeovers += [
            (seat, self.late, seat in self.played_boss)
            for seat in range(self.rules.seats)
            if seat != self.boss or seat in self.played_boss
        ]
        self.money, self.idle = event["money"], 0
        self.late = self.rules.lateness(min(event["tile"], len(self.rules.prices) - 1))
        for seat in self.agreed:
            self.disloyal[seat] -= _LOYALTY
        self.proposal_fell(event)

    def proposal_fell(self, event: Happened) -> None:
        self.partners, self.agreed = None, set()

    deal_failed = proposal_fell


def _misfit(prices: Sequence[tuple[float, ...]], first: Floats, last: Floats, seats: int) -> Floats:
    """By seat and manner. It grows slowly with a miss, so that one odd price rules nothing out."""
    seat, amount, even, hurry, envies = np.array(prices[-_LATEST:], float).reshape(-1, 5).T[:, :, None]
    expected = (first + (last - first) * hurry) * (1 + _ENVY * envies) * even
    misses = np.log1p(((amount - expected) / (0.5 + 0.1 * even)) ** 2)
    return np.asarray((seat == np.arange(seats)).T @ misses)


def _surprise(
    chances: Sequence[tuple[float, ...]], reluctance: Floats, most: float, even_at: float, seats: int
) -> Floats:
    """By seat and reluctance. A chance is taken `most` of the time when nothing is gained by waiting."""
    seat, late, took = np.array(chances, float).reshape(-1, 3).T[:, :, None]
    odds = 0.01 + most / (1 + (reluctance * late / even_at) ** 3)
    return np.asarray((seat == np.arange(seats)).T @ -np.log(np.where(took, odds, 1 - odds)))


def _odds(misfit: Floats) -> Floats:
    odds = np.exp(misfit.min(axis=1, keepdims=True) - misfit)
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


class Reading(NamedTuple):
    """By seat."""

    manner_odds: Floats  # of each manner in `RIVALS`
    patience: Floats  # what is expected; it plays no part within a turn, so it is judged by itself


def read_rivals(rules: Rules, events: Sequence[Happened]) -> Reading:
    conduct, seats = _Conduct(rules), rules.seats
    for event in events:
        if read := getattr(conduct, event["type"], None):
            read(event)
    misfit = _misfit(conduct.asks, _FIRST_ASK, _LAST_ASK, seats)
    misfit += _misfit(conduct.bids, _FIRST_BID, _LAST_BID, seats)
    misfit += np.outer(conduct.disloyal, _LOYAL) + np.outer(conduct.open_attacks, _AMBUSHES)
    misfit += _surprise(conduct.takeovers, _THRIFT, 0.35, 3, seats)
    haste = _surprise(conduct.openings, _PATIENCES, 0.93, 5.8, seats) - np.log(_PATIENCE_ODDS)
    return Reading((1 - _OPEN_MIND) * _odds(misfit) + _OPEN_MIND / len(RIVALS), _odds(haste) @ _PATIENCES)
