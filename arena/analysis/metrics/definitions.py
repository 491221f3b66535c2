"""How a game declares what can be measured in it. Every function here takes that game's log of one match."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from arena.analysis.metrics.estimators import MEAN, Dot, Estimator, Sample, Trial
from arena.analysis.metrics.findings import Unit
from arena.analysis.table_schema import Table
from arena.record.transcript import Transcript

Sampler = Callable[[Any], Iterable[Sample | Trial | Dot]]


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


def metric(
    label: str, unit: Unit, per: str, estimator: Estimator = MEAN, headline: bool = False
) -> Callable[[Sampler], Metric]:
    """Make a function a metric. Its name is the key, and its docstring is shown to users."""

    def declare(samples: Sampler) -> Metric:
        about = " ".join((samples.__doc__ or "").split())
        return Metric(samples.__name__, label, about, unit, per, estimator, headline, samples)

    return declare


class Response(NamedTuple):
    seat: int
    step: int
    x: float
    taken: bool


class Band(NamedTuple):
    """The values of x under `below` that no earlier band holds. It is drawn at `x`."""

    below: float
    x: float
    label: str


@dataclass(frozen=True)
class CurveOf:
    key: str
    label: str
    x_label: str
    y_label: str
    x_unit: Unit
    bands: Sequence[Band]
    responses: Callable[[Any], Iterable[Response]]


class Meeting(NamedTuple):
    """One chance that a seat had to do something to another."""

    seat: int
    step: int
    other: int
    taken: bool


@dataclass(frozen=True)
class PairsOf:
    key: str
    label: str
    about: str
    meetings: Callable[[Any], Iterable[Meeting]]


@dataclass(frozen=True)
class TimelineOf:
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


@dataclass(frozen=True)
class MomentsOf:
    """`find` gets the log and the seats' names."""

    key: str
    label: str
    find: Callable[[Any, Sequence[str]], Iterable[Notable]]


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
