"""All that is measured in one game, and where each sum sits in a seat's row of numbers."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from arena.analysis.metrics.common import COMMON
from arena.analysis.metrics.definitions import Chapter, CurveOf, GameMetrics, Metric
from arena.analysis.metrics.findings import Estimate, Measure
from arena.engine.errors import InputError
from arena.program import PROGRAM
from arena.record.transcript import Transcript
from arena.registry import game_part


class PlacedMetric(NamedTuple):
    part: int
    start: int
    group: str
    metric: Metric
    judge: str | None = None

    @property
    def columns(self) -> list[int]:
        return list(range(self.start, self.start + self.metric.estimator.width))

    def measure(self, players: dict[str, Estimate], too_few: dict[str, int]) -> Measure:
        own = self.metric
        return Measure(
            own.key,
            own.label,
            own.about,
            self.group,
            own.unit,
            own.per,
            own.headline,
            players,
            too_few,
            self.judge,
        )


class PlacedCurve(NamedTuple):
    part: int
    start: int  # two sums for each band follow
    curve: CurveOf


@dataclass(frozen=True)
class Catalogue:
    parts: list[GameMetrics]  # the game's own, if it has any, and then the common ones
    metrics: list[PlacedMetric]
    curves: list[PlacedCurve]
    width: int


def own_metrics(game_id: str) -> GameMetrics | None:
    """None for a game that has none, or is not installed here: its transcripts can still be studied."""
    found: GameMetrics | None = game_part(game_id, "metrics")
    return found


@cache
def catalogue(game_id: str) -> Catalogue:
    parts = [part for part in (own_metrics(game_id), COMMON) if part]
    metrics, curves, width = [], [], 0
    for number, part in enumerate(parts):
        for group, members in part.groups.items():
            for metric in members:
                metrics.append(PlacedMetric(number, width, group, metric))
                width += metric.estimator.width
        for curve in part.curves:
            curves.append(PlacedCurve(number, width, curve))
            width += 2 * len(curve.bands)
    return Catalogue(parts, metrics, curves, width)


@contextmanager
def events_of(transcript: Transcript) -> Iterator[None]:
    """Reading a transcript does not check inside its events, so damage there shows when they are used."""
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
        raise InputError(
            f"{transcript.path or 'the transcript'}: its events do not fit together "
            f"({type(error).__name__}: {error}); `{PROGRAM} verify` names the line"
        ) from error


def chapters_in(game_id: str, log: object) -> list[Chapter]:
    """From the game's own log of a match."""
    own = own_metrics(game_id)
    return list(own.chapters.find(log)) if own and own.chapters else []
