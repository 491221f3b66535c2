"""The records of a transcript. docs/transcripts.md says what each field means.

These types check lines as they are read. Fields that they do not name are kept and ignored.
"""

from typing import Annotated, Any, Literal, NotRequired

from pydantic import ConfigDict, Field, with_config
from typing_extensions import TypedDict

from arena.engine.answer import Wait

FORMAT = 2  # each format only adds to the one before, so older transcripts read as they are

Record = dict[str, Any]
Source = Literal["agent", "fallback", "timeout", "forced", "standing", "automatic"]
DEFAULTED: tuple[Source, ...] = ("fallback", "timeout")

Index = Annotated[int, Field(ge=0)]
BEYOND_REAL = 1e15  # and low enough that no sum overflows
Dollars = Annotated[float, Field(ge=0, le=BEYOND_REAL, allow_inf_nan=False)]
Seconds = Annotated[float, Field(ge=0, le=BEYOND_REAL, allow_inf_nan=False)]


@with_config(ConfigDict(extra="allow", strict=True))
class Open(TypedDict):
    pass


class Typed(Open):
    type: str


class Seated(Open):
    """A player, as the header and `seat_change` describe it."""

    name: str
    spec: str
    identity: str  # a hash of all that makes it the player that is rated
    settings: dict[str, Any]


class Versions(Open):
    package: str
    rules: int
    prompts: NotRequired[str]


class Parent(Open):
    match_id: str
    step: Index
    key: NotRequired[str]
    run: NotRequired[Index]
    forced_speech: NotRequired[list[str]]


class Header(Open):
    record: Literal["header"]
    format: int
    match_id: str
    game: str
    seed: int
    options: dict[str, Any]
    players: Annotated[list[Seated], Field(min_length=1)]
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


class AtStep(Open):
    step: Index


class BySeat(AtStep):
    seat: Index


class Problem(Open):
    """What was wrong with one attempt at an answer."""

    kind: str  # unreadable, illegal, cut_off or refused; for a custom agent also error or hung
    reason: str


class MoveRecord(BySeat):
    record: Literal["move"]
    decision: str
    move: Typed
    say: str
    to: list[int]
    note: str
    pledge: NotRequired[Typed]
    wait: NotRequired[Wait]
    legal: list[str]
    source: Source
    mistakes: NotRequired[list[Problem]]
    seconds: NotRequired[Seconds]  # how long a person thought


class EventRecord(AtStep):
    record: Literal["event"]
    event: Typed
    audience: list[int] | None


class RequestRecord(BySeat):
    record: Literal["request"]
    id: Index
    attempt: Index
    player: NotRequired[str]
    prompt: Any
    reserved: Dollars | None


class TokenCounts(Open):
    """`input` includes `cached` and `cache_write`; `output` includes `reasoning`. None: not reported."""

    input: Index | None
    cached: Index | None
    cache_write: Index | None
    output: Index | None
    reasoning: Index | None


class CallRecord(BySeat):
    record: Literal["call"]
    request: Index
    attempt: Index
    reply: str
    reasoning: str
    ending: NotRequired[str]
    model: str
    mode: str
    usage: TokenCounts
    cost: Dollars | None
    latency: Seconds
    problem: Problem | None
    late: NotRequired[bool]  # it came after its decision was made without it


class FaultRecord(BySeat):
    """A request that got no reply. `refused`: the provider turned it down, so it cost nothing."""

    record: Literal["fault"]
    request: Index
    kind: NotRequired[str]
    reason: str
    refused: bool
    usage: NotRequired[TokenCounts]
    cost: NotRequired[Dollars | None]
    late: NotRequired[bool]


class ChatRecord(BySeat):
    record: Literal["chat"]
    id: str
    say: str
    to: list[int]
    pledge: NotRequired[Typed]


class WaitRecord(BySeat):
    """A standing order given, or with None cancelled, outside any move."""

    record: Literal["wait"]
    wait: Wait | None


class HintRecord(BySeat):
    """A move that a person was shown on asking for a hint."""

    record: Literal["hint"]
    move: Typed


class SeatChangeRecord(BySeat):
    record: Literal["seat_change"]
    player: Seated


class ReseedRecord(AtStep):
    record: Literal["reseed"]
    seed: int


class StoppedRecord(AtStep):
    record: Literal["stopped"]
    reason: str
    message: str


class ResultRecord(Open):
    record: Literal["result"]
    scores: list[int]
    ranks: list[int]
    reason: str


AnyRecord = Annotated[
    Header
    | MoveRecord
    | EventRecord
    | RequestRecord
    | CallRecord
    | FaultRecord
    | ChatRecord
    | WaitRecord
    | HintRecord
    | SeatChangeRecord
    | ReseedRecord
    | StoppedRecord
    | ResultRecord,
    Field(discriminator="record"),
]

PAID = ("request", "call", "fault")
