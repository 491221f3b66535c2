"""What `arena fork --json` prints, and `arena.fork` returns. docs/json.md explains each field."""

from typing import Any, Literal, TypedDict


class ForkResult(TypedDict):
    parent: str
    step: int
    changes: list[str]
    luck: Literal["fresh", "original"]
    transcripts: list[str]
    controls: list[str]
    cost: float | None


class PlayedSeat(TypedDict):
    seat: int
    name: str
    scores: list[int]
    ranks: list[int]
    score: dict[str, Any]
    wins: dict[str, Any]


class PlayedForks(ForkResult):
    """The result of runs that were played to the end."""

    identical: bool
    baseline: Literal["control", "original"] | None
    seats: list[PlayedSeat]


class Share(TypedDict):
    share: float | None
    low: float | None
    high: float | None


class SampledMove(Share):
    move: dict[str, Any]
    count: int
    control: Share | None
    original: bool


class SampledSeat(TypedDict):
    seat: int
    name: str
    answers: list[dict[str, Any]]
    control_answers: list[dict[str, Any]]
    moves: list[SampledMove]
    fallbacks: int


class SampledAnswers(ForkResult):
    """The result of sampling one decision."""

    seats: list[SampledSeat]
    calls: int
