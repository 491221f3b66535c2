"""The plots of a table's negotiation metrics. They name no game: the metrics say what there is to draw."""

from collections.abc import Mapping
from dataclasses import replace

from arena.analysis.metrics.findings import Curve, Difference, Measure, Observed, PairTable, Unit, shown
from arena.analysis.ratings.wording import percent
from arena.analysis.report.charts import PALETTE, Axis, Cell, Dots, Heat, Lines, Mark, linear_axis, reach
from arena.engine.words import listed
from arena.support.text import count

Colours = Mapping[str, str]


def detail(found: Observed, unit: Unit, per: str = "cases") -> str:
    levels = ""
    if isinstance(found, Difference):
        level: Unit = "share" if unit == "share_gap" else "dollars" if unit == "dollars_gap" else "number"
        levels = f"{shown(found.baseline, level)}, then {shown(found.condition, level)}; "
    basis = f"{found.of:,.0f} {per} in {count(found.blocks, 'block')}"
    if found.low is None:
        return f"{levels}no interval; {basis}"
    return f"{levels}95% interval {shown(found.low, unit)} to {shown(found.high, unit)}; {basis}"


def _mark(label: str, colour: str, found: Observed, unit: Unit, per: str = "cases") -> Mark:
    text, basis = shown(found.value, unit), detail(found, unit, per)
    return Mark(label, colour, found.value, found.low, found.high, text, basis, n=found.of)


def measure_chart(measure: Measure, colours: Colours) -> Dots:
    marks = [
        _mark(label, colours.get(label, PALETTE[-1]), found, measure.unit, measure.per)
        for label, found in measure.players.items()
    ]
    signed = measure.unit.endswith("gap")
    axis = linear_axis([*reach(marks), *[0] * signed], unit=measure.unit, steps=3)
    about, key = measure.about, measure.key
    if measure.judge is not None:
        about, key = f"{about} Judged by {measure.judge}.", f"{key} {measure.judge}"
    if measure.too_few:
        about += f" Too few chances to tell: {listed(list(measure.too_few))}."
    return Dots(key, measure.label, about, axis, marks, 0 if signed else None, counted=measure.per)


def curve_chart(curve: Curve, colours: Colours) -> Lines:
    drawn = list(curve.players.items())[: len(PALETTE)]  # more lines than colours could not be followed
    places = {band: place for place, band in enumerate(curve.bands)}
    series = [
        [
            mark._replace(x=places.get(point.label, point.x), text=f"{mark.text} at {point.label}")
            for point in points
            for mark in [_mark(label, colours[label], point.estimate, curve.y_unit)]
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
    return Lines(
        curve.key, curve.label, about, across, up, series, counted="chances" if places else "matches"
    )


def pairs_chart(pairs: PairTable, players: list[str]) -> Heat | None:
    """Draw who did it to whom, or return None if it never happened, as whispers at a silent table."""
    most = max((found.value for row in pairs.cells.values() for found in row.values()), default=0)
    if not most:
        return None

    def cell(found: Observed | None) -> Cell | None:
        if found is None:
            return None
        return Cell(
            0.8 * found.value / most, percent(found.value), detail(found, pairs.unit, "chances"), found.of
        )

    cells = [[cell(pairs.cells.get(actor, {}).get(other)) for other in players] for actor in players]
    return Heat(pairs.key, pairs.label, f"{pairs.about} The row acts.", players, cells, counted="chances")
