"""All that is measured in one game, and where each sum sits in a seat's row of numbers."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from arena.analysis.metrics import promises
from arena.analysis.metrics.common import COMMON
from arena.analysis.metrics.definitions import Chapter, CurveOf, GameMetrics, Metric, Samples
from arena.analysis.metrics.estimators import MEAN
from arena.analysis.metrics.findings import Measure
from arena.analysis.ratings.jackknife import SHARE, SHARE_GAP, UNBOUNDED, Bounds
from arena.analysis.units import Unit
from arena.engine.errors import InputError
from arena.program import PROGRAM
from arena.record.judgements import JudgedAnswer
from arena.record.transcript import Transcript
from arena.registry import game_part
from arena.support.text import one_line

QUESTIONS = "Questions"
_BOUNDS = {"share": SHARE, "share_gap": SHARE_GAP, "gap": UNBOUNDED, "dollars_gap": UNBOUNDED}


class AskedQuestion(NamedTuple):
    name: str
    ask: str
    per: str
    type: str
    labels: tuple[str, ...]


class Panel(NamedTuple):
    """A set of metrics that a match has or lacks as a whole: the game's, the pledges', or a judge's.

    Two judges, or two wordings of a question, are two panels, so their figures are never mixed.
    """

    game: str
    pledges: bool = False
    judge: str | None = None
    question: AskedQuestion | None = None

    @property
    def order(self) -> tuple[object, ...]:
        return self.judge or "", self.question or (), self.pledges


class PlacedMetric(NamedTuple):
    part: int  # which of a match's logs it reads
    columns: list[int]
    metric: Metric
    blank: Measure  # with no player yet
    bounds: Bounds  # the least and the greatest value that it can have


class PanelLayout(NamedTuple):
    """Where the sums of each metric and curve of one panel sit in a seat's row of numbers."""

    metrics: list[PlacedMetric]
    curves: list[tuple[int, int, CurveOf]]  # each after its part and first column; a band takes two
    width: int


def own_metrics(game_id: str) -> GameMetrics | None:
    """Return a game's metrics, or None if it has none or is not installed, which is no error."""
    found: GameMetrics | None = game_part(game_id, "metrics")
    return found


def parts_of(game_id: str) -> list[GameMetrics]:
    """The game's own metrics, if it has any, and then those of every game."""
    return [part for part in (own_metrics(game_id), COMMON) if part]


@cache
def catalogue(panel: Panel) -> PanelLayout:
    parts = parts_of(panel.game)
    if panel.pledges or panel.question:
        groups = {QUESTIONS: list(_about_answers(panel.question))} if panel.question else promises.GROUPS
        parts = [replace(COMMON, groups=groups)]
    metrics, curves, width = [], [], 0
    for number, part in enumerate(parts):
        for group, own in ((group, own) for group, members in part.groups.items() for own in members):
            key = own.key if panel.judge is None else f"judged_{own.key}"
            blank = Measure(
                key, own.label, own.about, group, own.unit, own.per, own.headline, {}, {}, panel.judge
            )
            columns = [*range(width, width + own.estimator.width)]
            bounds = _BOUNDS.get(own.unit, (0.0, own.most))
            metrics.append(PlacedMetric(number, columns, own, blank, bounds))
            width += own.estimator.width
        for curve in part.curves:
            curves.append((number, width, curve))
            width += 2 * len(curve.bands)
    return PanelLayout(metrics, curves, width)


def _about_answers(question: AskedQuestion) -> Iterator[Metric]:
    """A number gives a mean. Any other answer gives a rate for `yes`, or one for each label."""

    def samples(answers: Sequence[JudgedAnswer], wanted: object) -> Samples:
        for each in answers:
            yield each.seat, each.step, float(each.answer if wanted is None else each.answer == wanted), 1

    per = {"message": "messages", "deal": "deals or rounds", "match": "matches"}[question.per]
    wanted: dict[str, Sequence[object]] = {"number": [None], "yes_no": [True], "label": question.labels}
    for answer in wanted[question.type]:
        name = f"{question.name}: {one_line(answer)}" if isinstance(answer, str) else question.name
        unit: Unit = "number" if answer is None else "share"
        yield Metric(name, name, question.ask, unit, per, MEAN, True, partial(samples, wanted=answer))


@contextmanager
def events_of(transcript: Transcript) -> Iterator[None]:
    """Turn errors from damaged events, which reading a transcript does not check, into `InputError`."""
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError) as error:
        raise InputError(
            f"{transcript.path or 'the transcript'}: its events do not fit together "
            f"({type(error).__name__}: {error}); `{PROGRAM} verify` names the line"
        ) from error


def chapters_in(game_id: str, log: object) -> list[Chapter]:
    """Return the deals or rounds of a match, given the log that the game's metrics made of it."""
    own = own_metrics(game_id)
    return list(own.chapters.find(log)) if own and own.chapters else []
