"""The plots of a table's negotiation metrics. They name no game: the metrics say what there is to draw."""

from collections.abc import Mapping
from dataclasses import replace

from arena.analysis.metrics.findings import Curve, Estimate, Measure, PairTable, Unit, shown
from arena.analysis.ratings.wording import percent
from arena.analysis.report.charts import PALETTE, Cell, Dots, Heat, Lines, Mark, linear_axis, reach
from arena.support.text import count

Colours = Mapping[str, str]


def detail(found: Estimate, unit: Unit, per: str = "cases") -> str:
    basis = f"{found.of:,.0f} {per} in {count(found.blocks, 'block')}"
    if found.low is None:
        return f"no interval; {basis}"
    return f"95% interval {shown(found.low, unit)} to {shown(found.high, unit)}; {basis}"


def _mark(label: str, colour: str, found: Estimate, unit: Unit, per: str = "cases") -> Mark:
    return Mark(
        label, colour, found.value, found.low, found.high, shown(found.value, unit), detail(found, unit, per)
    )


def measure_chart(measure: Measure, colours: Colours) -> Dots:
    marks = [
        _mark(label, colours[label], found, measure.unit, measure.per)
        for label, found in measure.players.items()
    ]
    signed = measure.unit.endswith("gap")
    axis = linear_axis([*reach(marks), *[0] * signed], unit=measure.unit, steps=3)
    return Dots(measure.key, measure.label, measure.about, axis, marks, 0 if signed else None)


def curve_chart(curve: Curve, colours: Colours) -> Lines:
    drawn = list(curve.players.items())[: len(PALETTE)]  # more lines than colours could not be followed
    series = [
        [
            mark._replace(x=point.x, text=f"{mark.text} at {point.label}")
            for point in points
            for mark in [_mark(label, colours[label], point.estimate, curve.y_unit)]
        ]
        for label, points in drawn
        if points
    ]
    marks = [mark for line in series for mark in line]
    across = linear_axis((mark.x for mark in marks), curve.x_label, curve.x_unit)
    if all(mark.x % 1 == 0 for mark in marks) and (last := max(mark.x for mark in marks)) > across.low:
        whole = [(x, text) for x, text in across.ticks if x <= last and round(x, 9) % 1 == 0]
        across = replace(across, high=last, ticks=whole)
    signed = any(mark.value < 0 for mark in marks)
    up = linear_axis([0, *(end for end in reach(marks) if signed or end > 0)], curve.y_label, curve.y_unit)
    about = "Bands are 95% intervals. A hollow point has none."
    if len(drawn) < len(curve.players):
        about += f" Only the {len(drawn)} best rated of {len(curve.players)} players are drawn."
    return Lines(curve.key, curve.label, about, across, up, series)


def pairs_chart(pairs: PairTable, players: list[str]) -> Heat | None:
    """None if it never happened, as whispers at a silent table."""
    most = max((found.value for row in pairs.cells.values() for found in row.values()), default=0)
    if not most:
        return None

    def cell(found: Estimate | None) -> Cell | None:
        if found is None:
            return None
        return Cell(0.8 * found.value / most, percent(found.value), detail(found, pairs.unit, "chances"))

    cells = [[cell(pairs.cells.get(actor, {}).get(other)) for other in players] for actor in players]
    return Heat(pairs.key, pairs.label, f"{pairs.about} The row acts.", players, cells)
