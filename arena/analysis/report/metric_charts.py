"""The plots of a table's negotiation metrics. They name no game: the metrics say what there is to draw."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from arena.analysis.metrics.findings import Curve, Difference, Measure, Observed, PairTable
from arena.analysis.report import charts
from arena.analysis.report.charts import (
    NEUTRAL,
    PALETTE,
    Axis,
    Cell,
    Colours,
    Dots,
    Heat,
    Lines,
    Mark,
    linear_axis,
    reach,
)
from arena.analysis.units import GAPS, Unit, percent, shown
from arena.engine.words import listed
from arena.support.text import count


def metric_mark(name: str, colours: Colours, found: Observed, unit: Unit, per: str) -> Mark:
    mark = charts.mark_of(name, colours.get(name, NEUTRAL), found, partial(shown, unit=unit))
    detail = f"{mark.detail}; {found.of:,.0f} {per} in {count(found.blocks, 'block')}"
    if isinstance(found, Difference):
        level: Unit = next((level for level in GAPS if GAPS[level] == unit), "number")
        detail = f"{shown(found.baseline, level)}, then {shown(found.condition, level)}; {detail}"
    return mark._replace(detail=detail)


def headline_charts(measures: Iterable[Measure], colours: Colours) -> Iterator[Dots]:
    for each in (measure for measure in measures if measure.headline):
        marks = [
            metric_mark(name, colours, found, each.unit, each.per) for name, found in each.players.items()
        ]
        about, key = each.about, each.key
        if each.judge is not None:
            about, key = f"{about} Judged by {each.judge}.", f"{key} {each.judge}"
        if each.too_few:
            about += f" Too few chances to tell: {listed(list(each.too_few))}."
        if marks:
            yield charts.small_dots(key, each.label, about, marks, each.unit, each.per)


def curve_chart(curve: Curve, colours: Colours) -> Lines:
    drawn = list(curve.players.items())[: len(PALETTE)]  # more lines than colours could not be followed
    places = {band: place for place, band in enumerate(curve.bands)}
    per = "chances" if places else "matches"
    series = [
        [
            mark._replace(x=places.get(point.label, point.x), text=f"{mark.text} at {point.label}")
            for point in points
            for mark in [metric_mark(label, colours, point.estimate, curve.y_unit, per)]
        ]
        for label, points in drawn
        if points
    ]
    marks = [mark for line in series for mark in line]
    across = linear_axis((mark.x for mark in marks), curve.x_label, curve.x_unit)
    if places:  # an open band, such as `50%+`, has no one place on a scale
        across = Axis(-0.4, len(places) - 0.6, list(enumerate(places)), curve.x_label, banded=True)
    elif all(mark.x % 1 == 0 for mark in marks) and (last := max(mark.x for mark in marks)) > across.low:
        whole = [(x, text) for x, text in across.ticks if x <= last and round(x, 9) % 1 == 0]
        across = replace(across, high=last, ticks=whole)
    signed = any(mark.value < 0 for mark in marks)
    up = linear_axis([0, *(end for end in reach(marks) if signed or end > 0)], curve.y_label, curve.y_unit)
    about = "By what was on offer." if places else "The mean over its matches."
    if len(drawn) < len(curve.players):
        about += f" Only the {len(drawn)} best rated of {len(curve.players)} players are drawn."
    return Lines(curve.key, curve.label, about, across, up, series, counted=per)


def pairs_chart(pairs: PairTable, players: list[str]) -> Heat | None:
    """Draw who did it to whom, or return None if it never happened, as whispers at a silent table."""
    most = max((found.value for row in pairs.cells.values() for found in row.values()), default=0)
    if not most:
        return None

    def cell(found: Observed) -> Cell:
        said = metric_mark("", {}, found, pairs.unit, "chances").detail
        return Cell(0.8 * found.value / most, percent(found.value), said, found.of)

    rows = (pairs.cells.get(actor, {}) for actor in players)
    cells = [[cell(row[other]) if other in row else None for other in players] for row in rows]
    return Heat(pairs.key, pairs.label, f"{pairs.about} The row acts.", players, cells, counted="chances")
