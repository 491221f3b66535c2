"""An open deal as one seat reads it."""

from collections.abc import Collection
from functools import cached_property

from arena.engine.answer import Move
from arena.engine.boss.view import BossView, DealView, OfferView
from arena.games.boss.bots.card_value import late_share
from arena.games.boss.bots.lineups import investors_needed, shortfall, with_clans
from arena.games.boss.bots.style import Style
from arena.games.boss.seen import part_in

Choice = tuple[Move, str]  # a move, and what to talk about while making it ("" is nothing)

_CLAN_WORTH = 0.7  # in late shares
LONGEST_HAGGLE = 4  # rounds; however many the options allow, a bot has made its last concession by then


def pressure(round_number: int, rounds_left: int) -> float:
    """From 0 in the first round to 1 when this is the last chance to agree."""
    gone = round_number - 1
    if rounds_left <= 0 or gone >= LONGEST_HAGGLE:
        return 1
    return gone / min(gone + rounds_left, LONGEST_HAGGLE)


class SeenDeal:
    """An open deal at one decision of one seat. What not every decision needs is worked out on first use."""

    def __init__(self, view: BossView, deal: DealView, style: Style, foes: Collection[int] = ()) -> None:
        self.view = view
        self.deal = deal
        self.style = style
        self.foes = foes
        self.seat = seat = view["seat"] or 0
        self.hand = view["hand"] or []
        self.boss = deal["boss"]
        self.pot = deal["pot"]
        # An even split gives one share for each investor, and one more to the boss.
        self.share = self.pot / (investors_needed(deal["needs"]) + 1)
        self.proposal = deal["proposal"]
        self.part = part_in(self.proposal, seat)

    @cached_property
    def late_share(self) -> float:
        return late_share(self.view, self.share)

    def has_accepted(self) -> bool:
        return self.proposal is not None and self.seat in self.proposal["accepted"]

    def offer_of(self, seat: int) -> OfferView | None:
        for offer in self.deal["offers"]:
            if offer["seat"] == seat:
                return offer
        return None

    @cached_property
    def able(self) -> frozenset[str]:
        """All that this seat would supply. In a cheap deal it keeps back clan cards that are not needed."""
        supply = self.deal["supply"]
        shown = frozenset(supply[self.seat])
        able = with_clans(shown, self.hand)
        if able != shown and self.deal["rounds_left"] and self.share < _CLAN_WORTH * self.late_share:
            return shown | able.difference(*supply)
        return able

    def takings_as_boss(self) -> float:
        """What this seat would keep as boss, paying a share for each investor that it lacks."""
        able, needs = self.able, self.deal["needs"]
        if shortfall(needs, able.union(*self.deal["supply"])):
            return 0
        return self.pot - self.share * shortfall(needs, able)

    def card_worth(self) -> float:
        """The millions that a boss card must win to be played now, and not kept for dearer tiles."""
        return self.style.thrift * self.late_share

    def envy_of(self, seat: int) -> float:
        """Above 1 for the seat that leads: whatever puts a player ahead is met with harder terms."""
        money = self.view["money"]
        return 1 + self.style.envy if money[self.seat] < money[seat] == max(money) else 1

    def ask_for(self, investors: int) -> int:
        style, hurry = self.style, pressure(self.deal["round"], self.deal["rounds_left"])
        rate = (style.first_ask + (style.last_ask - style.first_ask) * hurry) * self.envy_of(self.boss)
        return min(self.pot, max(1, int(rate * self.share * investors + 0.5)))

    def bid_rate(self) -> float:
        """The shares to offer for an investor, in a proposal that will itself use up a round."""
        style, hurry = self.style, pressure(self.deal["round"], self.deal["rounds_left"] - 1)
        return style.first_bid + (style.last_bid - style.first_bid) * hurry
