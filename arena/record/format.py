"""The records of a transcript. docs/transcripts.md says what each field means.

These types check lines as they are read. Fields that they do not name are kept and ignored.
"""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, NotRequired, final

from msgspec import UNSET, Meta, Struct, UnsetType
from pydantic import ConfigDict, with_config
from typing_extensions import TypedDict

from arena.engine.answer import Wait

FORMAT = 2  # each format only adds to the one before, so older transcripts read as they are

Record = dict[str, Any]
Source = Literal["agent", "fallback", "timeout", "forced", "standing", "automatic"]
DEFAULTED: tuple[Source, ...] = ("fallback", "timeout")
PAID = ("request", "call", "fault")

Index = Annotated[int, Meta(ge=0)]
BEYOND_REAL = 1e15  # and low enough that no sum overflows
Dollars = Annotated[float, Meta(ge=0, le=BEYOND_REAL)]
Seconds = Annotated[float, Meta(ge=0, le=BEYOND_REAL)]


class Typed(Struct, gc=False):
    """A move, a pledge or an event without its terms."""

    type: str


@with_config(ConfigDict(extra="allow", strict=True))  # for pydantic, which reads it in a plan
class Seated(TypedDict):
    """A player, as the header and `seat_change` describe it."""

    name: str
    spec: str
    identity: str  # a hash of all that makes it the player that is rated
    settings: dict[str, Any]


class Versions(TypedDict):
    package: str
    rules: int
    prompts: NotRequired[str]


class Parent(TypedDict):
    match_id: str
    step: Index
    key: NotRequired[str]
    run: NotRequired[Index]
    forced_speech: NotRequired[list[str]]


class Header(TypedDict):
    format: int
    match_id: str
    game: str
    seed: int
    options: dict[str, Any]
    players: Annotated[list[Seated], Meta(min_length=1)]
    content: dict[str, Any]
    content_hash: str
    versions: Versions
    started: NotRequired[str]
    names_shown: NotRequired[bool]
    tournament: NotRequired[str]
    block: NotRequired[Index]
    rotation: NotRequired[Index]
    condition: NotRequired[str]
    baseline: NotRequired[bool]
    parent: NotRequired[Parent]


class AtStep(TypedDict):
    step: Index


class BySeat(AtStep):
    seat: Index


class Problem(TypedDict):
    """What was wrong with one attempt at an answer."""

    kind: str  # unreadable, illegal, cut_off or refused; for a custom agent also error or hung
    reason: str


@final
class StoredMove(Struct, tag_field="record", tag="move", gc=False):
    """Moves and events are most of a transcript, so they are objects, which are quicker than dicts."""

    step: Index
    seat: Index
    decision: str
    move: Typed
    say: str
    to: tuple[int, ...]
    note: str
    legal: tuple[str, ...]
    source: Source
    mistakes: Sequence[Problem] = ()
    pledge: Typed | UnsetType = UNSET
    wait: Wait | UnsetType = UNSET
    seconds: Seconds | UnsetType = UNSET  # how long a person thought


@final
class StoredEvent(Struct, tag_field="record", tag="event", gc=False):
    step: Index
    event: Record
    audience: tuple[int, ...] | None


class RequestRecord(BySeat):
    id: Index
    attempt: Index
    player: NotRequired[str]
    prompt: Any
    reserved: Dollars | None


class Usage(TypedDict):
    """`input` includes `cached` and `cache_write`; `output` includes `reasoning`. None: not reported."""

    input: Index | None
    cached: Index | None
    cache_write: Index | None
    output: Index | None
    reasoning: Index | None


class StoredReply(TypedDict):
    """What a `call` holds, in a transcript and in a calls file alike."""

    request: Index
    reply: str
    reasoning: str
    model: str
    mode: str
    usage: Usage
    cost: Dollars | None
    latency: Seconds


class CallRecord(BySeat, StoredReply):
    attempt: Index
    ending: NotRequired[str]
    problem: Problem | None
    late: NotRequired[bool]  # it came after its decision was made without it


class FaultRecord(BySeat):
    """A request that got no reply. `refused`: the provider turned it down, so it cost nothing."""

    request: Index
    kind: NotRequired[str]
    reason: str
    refused: bool
    usage: NotRequired[Usage]
    cost: NotRequired[Dollars | None]
    late: NotRequired[bool]


class ChatRecord(BySeat):
    id: str
    say: str
    to: list[int]
    pledge: NotRequired[Typed]


class WaitRecord(BySeat):
    """A standing order given, or with None cancelled, outside any move."""

    wait: Wait | None


class HintRecord(BySeat):
    """A move that a person was shown on asking for a hint."""

    move: Typed


class SeatChangeRecord(BySeat):
    player: Seated


class ReseedRecord(AtStep):
    seed: int


class StoppedRecord(AtStep):
    reason: str
    message: str


class ResultRecord(TypedDict):
    scores: list[int]
    ranks: list[int]
    reason: str


KINDS: dict[str, type] = {
    "header": Header,
    "move": StoredMove,
    "event": StoredEvent,
    "request": RequestRecord,
    "call": CallRecord,
    "fault": FaultRecord,
    "chat": ChatRecord,
    "wait": WaitRecord,
    "hint": HintRecord,
    "seat_change": SeatChangeRecord,
    "reseed": ReseedRecord,
    "stopped": StoppedRecord,
    "result": ResultRecord,
}
