"""What ends a standing order to pass in I'm the Boss!."""

from collections.abc import Mapping, Sequence
from typing import Any

from arena.engine.answer import Wait

Seen = Sequence[Mapping[str, Any]]


def ends_wait(seat: int, order: Wait, seen: Seen) -> bool:
    """Between deals, `involved` lasts until one opens, and `deal` only until the turn ends."""
    kind = seen[-1]["type"]
    if kind in ("deal_done", "deal_failed"):
        return True
    return kind == "turn_started" if order == "deal" else _involves(seat, seen)


def _involves(seat: int, seen: Seen) -> bool:
    """A proposal names or drops the seat, it is attacked, its answer lapses, or there is a new boss."""
    event = seen[-1]
    match event["type"]:
        case "proposed" | "proposal_fell":
            return _names(event, seat) or _was_partner(seat, seen)
        case "attacked":
            return bool(event["victim"] == seat)
        case "attack_landed":
            return bool(event["card"] == "boss")
        case "deal_opened":
            return bool(event["seat"] != seat)
    return bool(event["type"] == "lapsed")


def _names(event: Mapping[str, Any], seat: int) -> bool:
    return any(partner["seat"] == seat for partner in event.get("partners", ()))


def _was_partner(seat: int, seen: Seen) -> bool:
    """Whether the seat was a partner in the proposal that stood before the last event."""
    before = (seen[index] for index in range(len(seen) - 2, -1, -1))
    return _names(next(e for e in before if e["type"] in ("proposed", "proposal_fell", "deal_opened")), seat)
