"""The pledges of I'm the Boss!, and the events that settle them. Their docstrings are shown to players."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Annotated, Any, Literal, get_args

from pydantic import Field

from arena.engine.boss.attacks import recruit_targets, travel_targets
from arena.engine.boss.content import CLAN
from arena.engine.boss.moves import Card, Number
from arena.engine.boss.position import Position
from arena.engine.menu import Menu, between, entry, one_of
from arena.engine.pledges import OpenPledge, Pledge

MOST_DEALS_SPARED = 3

Happened = Mapping[str, Any]
Amount = Annotated[int, Field(strict=True, ge=1)]


class Spare(Pledge):
    """I will not attack that seat in this many deals, counting the one that is open."""

    type: Literal["spare"] = "spare"
    seat: Number
    deals: Amount = 1


class Pay(Pledge):
    """The next deal that I close pays that seat at least this many millions."""

    type: Literal["pay"] = "pay"
    seat: Number
    amount: Amount


class Threat(Pledge):
    """Unless this deal pays me at least this many millions, I attack it."""

    outcomes = ("met", "carried_out", "empty", "void")
    one_at_a_time = True

    type: Literal["threat"] = "threat"
    amount: Amount


class Claim(Pledge):
    """I hold such a card."""

    outcomes = ("true", "false")

    type: Literal["claim"] = "claim"
    card: Card


PLEDGES = (Spare, Pay, Threat, Claim)

# A default move in a hidden window voids nothing: that would show that the seat was asked.
DECIDED_AT = {"pay": "boss", "threat": "table"}


def pledge_menu(state: Position, seat: int) -> Menu:
    deal = state.deal
    return _menu(state.seats, seat, state.content.largest_pot, deal.pot if deal and deal.boss != seat else 0)


@lru_cache(maxsize=1024)
def _menu(seats: int, seat: int, largest_pot: int, pot_to_threaten: int) -> Menu:
    others = one_of(other for other in range(seats) if other != seat)
    return [
        entry("spare", seat=others, deals=between(1, MOST_DEALS_SPARED)),
        entry("pay", seat=others, amount=between(1, largest_pot)),
        *([entry("threat", amount=between(1, pot_to_threaten))] if pot_to_threaten else []),
        entry("claim", card=one_of(get_args(Card))),
    ]


def is_true(state: Position, seat: int, claim: Claim) -> bool:
    """A clan card that the seat has laid is still its own."""
    laid = state.deal.laid[seat] if state.deal else ()
    return claim.card in state.hands[seat] or any(CLAN[investor] == claim.card for investor in laid)


def can_carry_out_threat(state: Position, seat: int) -> bool:
    """Recruiting from the centre harms nobody, so it does not count."""
    assert state.deal is not None
    takes_a_board = recruit_targets(state, seat) and not state.centre()
    return "boss" in state.hands[seat] or bool(takes_a_board or travel_targets(state, state.deal, seat))


def outcome(state: Position, made: OpenPledge, event: Happened) -> str | None:
    """What this event makes of an open pledge. An attack counts when it is played, even if it is stopped."""
    pledge = made.pledge
    if isinstance(pledge, Spare):
        return _settle_spare(state, made, pledge, event)
    if event["type"] == "game_ended":
        return "void"
    if isinstance(pledge, Pay):
        return _settle_pay(made, pledge, event)
    assert isinstance(pledge, Threat)
    return _settle_threat(made, pledge, event)


def _settle_spare(state: Position, made: OpenPledge, spare: Spare, event: Happened) -> str | None:
    deals_since = state.deals_opened - made.since
    match event["type"]:
        case "attacked" if (event["seat"], event["victim"]) == (made.seat, spare.seat):
            return "broken"
        case "deal_done" | "deal_failed" if deals_since >= spare.deals:
            return "kept"
        case "game_ended":
            return "kept" if deals_since else "void"
    return None


def _settle_pay(made: OpenPledge, pay: Pay, event: Happened) -> str | None:
    if event["type"] != "deal_done" or event["seat"] != made.seat:
        return None
    return "void" if made.defaulted else "kept" if event["payouts"][pay.seat] >= pay.amount else "broken"


def _settle_threat(made: OpenPledge, threat: Threat, event: Happened) -> str | None:
    match event["type"]:
        case "attacked" if event["seat"] == made.seat and event["victim"] is not None:
            return "carried_out"
        case "deal_done" if event["payouts"][made.seat] >= threat.amount:
            return "met"
        case "deal_done":
            return "void" if made.defaulted else "empty"
        case "deal_failed":
            return "void"
    return None
