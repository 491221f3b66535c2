"""The pledge of Furnace, and the events that settle it. Its docstring is shown to players."""

from collections.abc import Mapping
from typing import Any, Literal

from arena.engine.furnace.position import Position
from arena.engine.menu import Menu, entry, one_of
from arena.engine.pledges import OpenPledge, Pledge

_ACTED = ("extracted", "exchanged", "produced", "bought")


class Leave(Pledge):
    """I will not buy that building this round."""

    type: Literal["leave"] = "leave"
    building: str


PLEDGES = (Leave,)


def pledge_menu(state: Position, seat: int) -> Menu:
    """A seat that has had its turn has nothing left to promise in this round."""
    pending = state.pending
    has_acted = pending is None or (pending.kind == "execute" and pending.seats[0] > seat)
    return [] if has_acted or not state.row else [entry("leave", building=one_of(dict.fromkeys(state.row)))]


def decides(state: Position, made: OpenPledge, decision: str) -> bool:
    return decision == "plan" or (decision == "execute" and state.plans[made.seat] == "buy")


def outcome(state: Position, made: OpenPledge, event: Mapping[str, Any]) -> str | None:
    """Settled at the seat's turn. It is void if earlier seats have bought every copy by then."""
    if event["type"] not in _ACTED or event["seat"] != made.seat:
        return None
    assert isinstance(made.pledge, Leave)
    if made.pledge.building in event.get("buildings", ()):
        return "broken"
    return "kept" if made.pledge.building in state.row and not made.defaulted else "void"
