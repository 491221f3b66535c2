"""The pledges of I'm the Boss!, and the events that settle them. Their docstrings are shown to players."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Annotated, Any, Literal, get_args

from pydantic import Field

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
    own_conditions = ("paid", "unpaid")

    type: Literal["threat"] = "threat"
    amount: Amount


class Claim(Pledge):
    """I hold such a card."""

    outcomes = ("true", "false")

    type: Literal["claim"] = "claim"
    card: Card


class Limit(Pledge):
    """In this deal I take no less than this. As boss: I pay that seat, or any one partner, no more."""

    type: Literal["limit"] = "limit"
    amount: Amount
    seat: Number | None = None


class Cap(Limit):
    """A boss's limit as it is heard, so that an event tells which of the two meanings it has."""

    as_boss: Literal[True] = True


class Exclude(Pledge):
    """None of the next so many deals that I close pays that seat."""

    type: Literal["exclude"] = "exclude"
    seat: Number
    deals: Amount = 1


PLEDGES = (Spare, Pay, Threat, Claim, Limit, Exclude)

# A default move in a hidden window voids nothing: that would show that the seat was asked.
DECIDED_AT = {"pay": ("boss",), "exclude": ("boss",), "threat": ("table",), "limit": ("table", "boss")}


def pledge_menu(state: Position, seat: int) -> Menu:
    pot, is_boss = (state.deal.pot, state.deal.boss == seat) if state.deal else (0, False)
    return _menu(state.seats, seat, state.content.largest_pot, len(state.content.tiles), pot, is_boss)


@lru_cache(maxsize=1024)
def _menu(seats: int, seat: int, largest_pot: int, most_deals: int, pot: int, is_boss: bool) -> Menu:
    others = [other for other in range(seats) if other != seat]
    limited = one_of([None, *others] if is_boss else [None])
    return [
        entry("spare", seat=one_of(others), deals=between(1, MOST_DEALS_SPARED)),
        entry("pay", seat=one_of(others), amount=between(1, largest_pot)),
        *([entry("threat", amount=between(1, pot))] if pot and not is_boss else []),
        entry("claim", card=one_of(get_args(Card))),
        *([entry("limit", amount=between(1, pot), seat=limited)] if pot else []),
        entry("exclude", seat=one_of(others), deals=between(1, most_deals)),
    ]


def is_true(state: Position, seat: int, claim: Claim) -> bool:
    """A clan card that the seat has laid is still its own."""
    laid = state.deal.laid[seat] if state.deal else ()
    return claim.card in state.hands[seat] or any(CLAN[investor] == claim.card for investor in laid)


def can_carry_out_threat(state: Position, seat: int) -> bool:
    """Recruiting from the centre harms nobody, so it does not count."""
    assert state.deal is not None
    takes_a_board = state.recruit_targets(seat) and not state.centre()
    return "boss" in state.hands[seat] or bool(takes_a_board or state.travel_targets(state.deal, seat))


def outcome(state: Position, made: OpenPledge, event: Happened) -> str | OpenPledge | None:
    """What this event makes of an open pledge. An attack counts when it is played, even if it is stopped."""
    pledge = made.pledge
    if isinstance(pledge, Spare):
        return _settle_spare(state, made, pledge, event)
    if isinstance(pledge, Exclude):
        return _settle_exclude(made, pledge, event)
    if event["type"] == "game_ended":
        return "void"
    if isinstance(pledge, Limit):
        return _settle_limit(made, pledge, event)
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


def _settle_exclude(made: OpenPledge, exclude: Exclude, event: Happened) -> str | OpenPledge | None:
    if event["type"] == "game_ended":
        return "kept" if made.times_held else "void"
    if event["type"] != "deal_done" or event["seat"] != made.seat:
        return None
    if made.defaulted:
        return "void"
    if event["payouts"][exclude.seat]:
        return "broken"
    return "kept" if made.times_held + 1 == exclude.deals else made._replace(times_held=made.times_held + 1)


def _settle_limit(made: OpenPledge, limit: Limit, event: Happened) -> str | None:
    """Giving way breaks it at once, even if the deal then fails."""
    kind, is_cap = event["type"], isinstance(limit, Cap)
    if kind == "turn_started":
        return "void"  # it came with the move that abandoned its deal
    if kind == "attack_landed" and event["card"] == "boss" and made.seat in (event["seat"], event["victim"]):
        return "void"  # its maker's role has changed
    if kind in ("deal_done", "deal_failed") and made.defaulted:
        return "void"
    if is_cap:
        paid = _paid_by(made.seat, event)
        gave_way = any(amount > limit.amount for seat, amount in paid.items() if limit.seat in (None, seat))
    else:
        gave_way = (taken := _taken_by(made.seat, event)) is not None and taken < limit.amount
    return "broken" if gave_way else "kept" if kind in ("deal_done", "deal_failed") else None


def _paid_by(boss: int, event: Happened) -> dict[int, int]:
    """By seat, what the boss proposes or pays in this event."""
    if event["type"] == "proposed":
        return {partner["seat"]: partner["amount"] for partner in event["partners"]}
    return {seat: amount for seat, amount in enumerate(event.get("payouts", ())) if seat != boss}


def _taken_by(seat: int, event: Happened) -> int | None:
    """What the seat asks for, accepts or is paid in this event. Being left out is not taking less."""
    if event["type"] in ("offered", "accepted") and event["seat"] == seat:
        return int(event["ask" if event["type"] == "offered" else "amount"])
    return (event["payouts"][seat] or None) if event["type"] == "deal_done" else None
