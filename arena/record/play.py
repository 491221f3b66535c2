"""Moves and events as objects, which are quicker than dicts to decode and to read.

They are most of a transcript. Their fields are those of `format.py`, and a test holds the two together.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Annotated, NamedTuple, final

from msgspec import UNSET, Meta, Struct, UnsetType

from arena.engine.answer import Wait
from arena.record.format import BEYOND_REAL, Record, Source

Index = Annotated[int, Meta(ge=0)]


class TypeOnly(Struct, gc=False):
    """A move or a pledge without its terms, which its events tell."""

    type: str


@final
class StoredMove(Struct, tag_field="record", tag="move", gc=False):
    step: Index
    seat: Index
    decision: str
    move: TypeOnly
    say: str
    to: tuple[int, ...]
    note: str
    legal: tuple[str, ...]
    source: Source
    mistakes: Sequence[Record] = ()
    # These are here only to be checked.
    pledge: TypeOnly | UnsetType = UNSET
    wait: Wait | UnsetType = UNSET
    seconds: Annotated[float, Meta(ge=0, le=BEYOND_REAL)] | UnsetType = UNSET


@final
class StoredEvent(Struct, tag_field="record", tag="event", gc=False):
    step: Index
    event: Record
    audience: tuple[int, ...] | None


class Play(NamedTuple):
    in_order: list[StoredMove | StoredEvent]
    moves: list[StoredMove]
    events: defaultdict[str, list[StoredEvent]]  # by type

    def add(self, record: Record) -> None:
        if record["record"] == "event":
            audience = None if record["audience"] is None else tuple(record["audience"])
            self.in_order.append(event := StoredEvent(record["step"], record["event"], audience))
            self.events[event.event["type"]].append(event)
        elif record["record"] == "move":
            self.in_order.append(move := _stored_move(record))
            self.moves.append(move)


def _stored_move(record: Record) -> StoredMove:
    return StoredMove(
        step=record["step"],
        seat=record["seat"],
        decision=record["decision"],
        move=TypeOnly(record["move"]["type"]),
        say=record["say"],
        to=tuple(record["to"]),
        note=record["note"],
        legal=tuple(record["legal"]),
        source=record["source"],
        mistakes=record.get("mistakes", ()),
    )
