"""How a game declares what can be measured in it. Every function here takes that game's log of one match."""

import math
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from arena.analysis.metrics.estimators import MEAN, Dot, Estimator, Trial
from arena.analysis.table_schema import Column, Table
from arena.analysis.units import Unit
from arena.record.format import StoredMove
from arena.record.transcript import Transcript

Log = TypeVar("Log")
T = TypeVar("T")

Samples = Iterable[tuple[int, int, float, float]]  # each a `Sample`, or the same as a tuple, which is quicker
Sampler = Callable[[Any], Samples | Iterable[Trial | Dot]]


@dataclass(frozen=True)
class Metric:
    key: str
    label: str
    about: str
    unit: Unit
    per: str
    estimator: Estimator
    headline: bool
    samples: Sampler
    most: float = math.inf  # the greatest value that a plain `number` can have


def metric(
    label: str,
    unit: Unit,
    per: str,
    estimator: Estimator = MEAN,
    headline: bool = False,
    most: float = math.inf,
) -> Callable[[Sampler], Metric]:
    """Make a function a metric. Its name is the key, and its docstring is shown to users."""

    def declare(samples: Sampler) -> Metric:
        about = " ".join((samples.__doc__ or "").split())
        return Metric(samples.__name__, label, about, unit, per, estimator, headline, samples, most)

    return declare


class Group(list[Metric]):
    """The metrics under one heading, in the order in which `@group.metric(...)` declares them."""

    def metric(self, *terms: Any, **more: Any) -> Callable[[Sampler], None]:
        return lambda samples: self.append(metric(*terms, **more)(samples))


def shared(work: Callable[[Log], Iterable[T]]) -> Callable[[Log], list[T]]:
    """Cache a function's result on the log that it is given, for what several metrics need of one match."""
    key = f"_shared_{work.__module__}.{work.__qualname__}"

    def once(log: Log) -> list[T]:
        kept: dict[str, list[T]] = vars(log)
        if key not in kept:
            kept[key] = list(work(log))
        return kept[key]

    return once


# Offers that a seat could accept: the seat, the step, how good the offer was, and whether it accepted.
Responses = Iterable[tuple[int, int, float, bool]]


class Band(NamedTuple):
    """The values of x under `below` that no earlier band holds. `x` is its middle, or an open band's edge."""

    below: float
    x: float
    label: str


class CurveOf(NamedTuple):
    """How often offers were accepted, by how good they were. The name of `responses` is its key."""

    label: str
    x_label: str
    x_unit: Unit
    bands: Sequence[Band]
    responses: Callable[[Any], Responses]


# One chance that a seat had to do something to another: the seat, the step, the other, and whether it did.
Meeting = tuple[int, int, int, bool]


class PairsOf(NamedTuple):
    """How often each player did something to each other. `meetings` has its key as name, and a docstring."""

    label: str
    meetings: Callable[[Any], Iterable[Meeting]]


class TimelineOf(NamedTuple):
    """`values` gives each seat's holding at x = 0, 1, 2 and so on."""

    key: str
    label: str
    x_label: str
    y_label: str
    values: Callable[[Any], Sequence[Sequence[float]]]


class Notable(NamedTuple):
    seat: int
    step: int
    size: float
    text: str
    against: Sequence[int] = ()  # the seats that agreed to it


class MomentsOf(NamedTuple):
    """`find` gets the log and the seats' names."""

    key: str
    label: str
    find: Callable[[Any, Sequence[str]], Iterable[Notable]]


class Chapter(NamedTuple):
    """One deal or round, from the step of its first answer to that of its last."""

    number: int
    start: int
    end: int | None  # None while it is open
    gains: Sequence[float]  # by seat, in units of the score; empty if it paid nothing out


class ChaptersOf(NamedTuple):
    """How a game's matches divide. `deeds` are the types of the events that can settle a pledge."""

    column: Column  # its name is the word for one of them
    find: Callable[[Any], Iterable[Chapter]]
    deeds: Collection[str] = ()


@dataclass(frozen=True)
class GameMetrics:
    """The `metrics` part of a game. `read` makes its log from a transcript, finished or not."""

    read: Callable[[Transcript], Any]
    groups: Mapping[str, Sequence[Metric]] = field(default_factory=dict)
    curves: Sequence[CurveOf] = ()
    pairs: Sequence[PairsOf] = ()
    timeline: TimelineOf | None = None
    moments: Sequence[MomentsOf] = ()
    tables: Sequence[Table] = ()  # for `arena export`
    chapters: ChaptersOf | None = None


def feed(reader: Any, transcript: Transcript) -> None:
    """Give each move to `reader.move`, and each event to `reader.on_TYPE`, if any, with `reader.step` set."""
    handlers = {name[3:]: method for name, method in vars(type(reader)).items() if name.startswith("on_")}
    for stored in transcript.play.in_order:
        if type(stored) is StoredMove:
            reader.move(stored)
        elif handle := handlers.get(stored.event["type"]):
            reader.step = stored.step
            handle(reader, stored.event)
