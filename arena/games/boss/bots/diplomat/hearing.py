"""What the pledges heard so far mean for the deal that is open."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from arena.agents.trust import Trust
from arena.games.boss.bots.cards import STOP_WORTH
from arena.games.boss.bots.open_deal import SeenDeal

_LOST_TO_AN_ATTACK = 0.5  # of the boss's takings: a travel card often finds a stand-in
_LOST_TO_A_BOSS_CARD = 0.8
_CLOSES_ANOTHER_DEAL = 0.5  # the chance that a promise of pay adds to what its maker would have paid anyway
_MOST_FOR_PEACE, _LARGEST_BELIEVED, _FAVOUR, _DISFAVOUR = 0.7, 0.3, 0.05, 0.4  # shares
_UNBOUNDED = 10**6  # millions
_EXTORTION = 0.5  # threats a deal
_IGNORED_THREATS = 2  # carried out against one boss, after which it is taken not to listen


class Hearing(Trust):
    def __init__(self, events: Sequence[Mapping[str, Any]], seat: int, seats: int) -> None:
        super().__init__(events, seats)
        self._seat = seat

    def demand_of(self, seat: int) -> int:
        """What the seat's open threat asks for, or 0."""
        return max((threat["amount"] for threat in self.open_pledges(seat, "threat")), default=0)

    def promised(self, giver: int, taker: int) -> int:
        pledges = self.open_pledges(giver, "pay")
        return max((pledge["amount"] for pledge in pledges if pledge["seat"] == taker), default=0)

    def spared_by(self, seat: int) -> set[int]:
        return {pledge["seat"] for pledge in self.open_pledges(seat, "spare")}

    def least_taken(self, seat: int) -> int:
        """The least that the seat has pledged to take in this deal, or 0."""
        limits = self.open_pledges(seat, "limit")
        return max((limit["amount"] for limit in limits if "as_boss" not in limit), default=0)

    def most_paid(self, boss: int) -> tuple[int, ...]:
        """By seat, the most that `boss` has pledged to pay it. Empty if it has set no bound."""
        bounds = [
            (each["seat"], each["amount"]) for each in self.open_pledges(boss, "limit") if "as_boss" in each
        ]
        bounds += [(each["seat"], 0) for each in self.open_pledges(boss, "exclude")]
        return tuple(
            min((most for named, most in bounds if named in (None, seat)), default=_UNBOUNDED)
            for seat in range(len(self.records) if bounds else 0)
        )

    def believes(self, seat: int) -> bool:
        """Whether the seat's next promise is likelier to hold than not. A stranger's is."""
        return self.keeps_promises(seat) > 1 / 2

    def claims(self, seat: int, card: str) -> bool:
        """Whether a seat with a clean record has claimed such a card in this turn, and not played one."""
        for event in reversed(self._events):
            if event["type"] == "turn_started":
                break
            if event.get("seat") != seat:
                continue
            if card in event.get("cards", ()) or (card, event["type"]) == ("stop", "attack_stopped"):
                break
            if event["type"] == "pledged" and event["pledge"].get("card") == card:
                return not (self.has_broken_a_promise(seat) or self.records[seat].outcomes["empty"])
        return False

    def danger(self, table: SeenDeal, seat: int, takings: float) -> float:
        """The millions that the boss expects to save by meeting the seat's threat."""
        if not table.view["hand_sizes"][seat] or seat in self._peace_breakers:
            return 0
        loss = takings * (_LOST_TO_A_BOSS_CARD if self.claims(seat, "boss") else _LOST_TO_AN_ATTACK)
        if "stop" in table.hand:
            loss = min(loss, STOP_WORTH * table.card_worth())
        most = _MOST_FOR_PEACE * table.share * (1 - self._extorts(table, seat))
        return min(self.carries_out_threats(seat) * loss, most)

    def _extorts(self, table: SeenDeal, seat: int) -> float:
        """From 0 to 1, as a seat's threats go from occasional to a habit. Paying those would never end."""
        outcomes = self.records[seat].outcomes
        habit = (outcomes["met"] + outcomes["carried_out"] + outcomes["empty"]) / (table.deal["number"] + 3)
        return min(1, max(0, 2 * habit / _EXTORTION - 1))

    def goodwill(self, table: SeenDeal, seat: int) -> float:
        """The millions by which the boss prefers this seat as a partner to a stranger."""
        promised = min(self.promised(seat, table.seat), _LARGEST_BELIEVED * table.share)
        standing = self.standing(seat) - self._extorts(table, seat)
        liking = standing * (_FAVOUR if standing > 0 else _DISFAVOUR) * table.share
        if any(pledge["seat"] == table.seat for pledge in self.open_pledges(seat, "exclude")):
            liking -= self.keeps_promises(seat) * _DISFAVOUR * table.share  # it will not return the favour
        return liking + self.keeps_promises(seat) * promised * _CLOSES_ANOTHER_DEAL

    def ignores_threats(self, boss: int) -> bool:
        """Whether this boss has never paid for peace, though the seat has shown what refusing brings."""
        refused, current = 0, None
        for event in self._events:
            if event["type"] in ("deal_opened", "proposed"):
                current = event["seat"]
            elif event["type"] == "pledge_settled" and current == boss:
                if event["outcome"] == "met":
                    return False
                refused += event["outcome"] == "carried_out" and event["seat"] == self._seat
        return refused >= _IGNORED_THREATS

    @cached_property
    def _peace_breakers(self) -> set[int]:
        """The seats that attacked although the standing proposal met their threat."""
        found: set[int] = set()
        offered: dict[int, int] = {}
        for event in self._events:
            if event["type"] in ("proposed", "proposal_fell", "deal_opened"):
                offered = {partner["seat"]: partner["amount"] for partner in event.get("partners", ())}
            carried_out = event.get("outcome") == "carried_out"
            if carried_out and offered.get(event["seat"], 0) >= event["pledge"]["amount"]:
                found.add(event["seat"])
        return found
