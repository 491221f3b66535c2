"""The plots of a table's ratings, and of an experiment."""

from collections.abc import Iterator, Sequence
from functools import partial

from arena.analysis.ratings import wording
from arena.analysis.ratings.experiments import WHOLE_TABLE, Experiment
from arena.analysis.ratings.rate import CENTRE, RatingGap
from arena.analysis.ratings.rated_table import RatedTable
from arena.analysis.ratings.rows import Standing
from arena.analysis.report import charts
from arena.analysis.report.charts import (
    NEUTRAL,
    Axis,
    Cell,
    Colours,
    Dots,
    Heat,
    Mark,
    Scatter,
    linear_axis,
    reach,
)
from arena.analysis.units import GAPS, percent, points, shown
from arena.engine.words import listed
from arena.record.spend import dollars
from arena.support.text import count


def _rating_mark(row: Standing, colours: Colours) -> Mark:
    mark = charts.mark_of(row.name, colours[row.name], row.rating, points)
    detail = "the anchor" if row.pinned else row.extreme.replace("_", "-") if row.extreme else mark.detail
    return mark._replace(detail=detail, unbounded=detail if row.extreme else "")


def _rating_axis(marks: Sequence[Mark]) -> Axis:
    """Make an axis on which an unbeaten player's arbitrary rating does not squeeze the others."""
    bounded = [mark for mark in marks if not mark.unbounded]
    ends = [CENTRE - 20, CENTRE + 20, *reach(bounded or marks)]
    spare = (max(ends) - min(ends)) / 10
    beyond = [
        max(ends) + spare if mark.value > CENTRE else min(ends) - spare for mark in marks if mark.unbounded
    ]
    return linear_axis(ends + beyond if bounded else ends, "Rating")


def ratings_chart(rows: Sequence[Standing], colours: Colours, key: str, counted: str) -> Dots:
    marks = [_rating_mark(row, colours) for row in rows]
    about = "Bradley-Terry ratings. A lead of 100 means finishing above the other 64% of the time."
    return Dots(key, "Ratings", about, _rating_axis(marks), marks, CENTRE, counted=counted)


def gaps_chart(table: RatedTable, colours: Colours) -> Dots | None:
    if not (table.neighbours and any(row.tiers for row in table.rows)):
        return None
    marks = [_gap_mark(gap, colours) for gap in table.neighbours]
    ends = [0, *reach(mark for mark in marks if not mark.unbounded)]
    beyond = [1.2 * max(*ends, 100)] * any(mark.unbounded for mark in marks)
    axis = linear_axis(ends + beyond, "Rating points", "gap", steps=4)
    marks = [mark._replace(value=axis.high) if mark.unbounded else mark for mark in marks]
    about = "Each player's lead over the next. A star: the two share no tier."
    return Dots("gaps", "Gaps", about, axis, marks, 0, counted=f"{table.unit}s")


def _gap_mark(gap: RatingGap, colours: Colours) -> Mark:
    colour, star = (colours[gap.better], "*") if gap.told_apart else (NEUTRAL, "")
    label = charts.in_order(f"{gap.better} over {gap.worse}")
    mark = charts.mark_of(label, colour, gap.estimate, partial(points, sign=True))
    mark = mark._replace(text=("one-sided" if gap.one_sided else mark.text) + star)
    return mark._replace(detail="results went all one way", unbounded=mark.text) if gap.one_sided else mark


def head_to_head_chart(table: RatedTable) -> Heat | None:
    apart = {frozenset((gap.better, gap.worse)) for gap in table.gaps if gap.told_apart}

    def cell(name: str, other: str) -> Cell | None:
        found = table.head_to_head.get((name, other))
        if found is None or found.value is None:
            return None
        mark, clear = charts.mark_of(name, NEUTRAL, found, percent), frozenset((name, other)) in apart
        detail = f"{mark.detail}, {count(found.blocks, table.unit)}"
        return Cell(2 * mark.value - 1, mark.text, detail, found.blocks, clear)

    names = [row.name for row in table.rows if row.group]
    cells = [[cell(name, other) for other in names] for name in names]
    about = "How often the row finished above the column. Bold: the two share no tier."
    chart = Heat("head-to-head", "Head to head", about, names, cells, counted=f"{table.unit}s")
    return chart if names else None


def cost_chart(rows: Sequence[Standing], colours: Colours, key: str) -> Scatter | None:
    costs = [(row, row.cost_per_match) for row in rows if row.cost_per_match is not None]
    if not any(cost for _, cost in costs):
        return None
    marks = [
        mark._replace(x=cost, detail=f"{mark.detail}; {dollars(cost)} a match")
        for row, cost in costs
        for mark in [_rating_mark(row, colours)]
    ]
    about = "Dollars for one seat in one match. Up and to the left is better."
    if unknown := [row.name for row in rows if row.cost_per_match is None]:
        about += f" Not shown, as the cost is unknown: {listed(unknown)}."
    across = charts.dollar_axis((mark.x for mark in marks), "Cost of a match (log scale)")
    ends = [CENTRE - 20, CENTRE + 20, *reach(marks)]
    return Scatter(key, "Rating against cost", about, across, linear_axis(ends, "Rating"), marks)


def experiment_charts(experiment: Experiment, colours: Colours) -> Iterator[Dots]:
    about = f"{experiment.condition} minus {experiment.baseline}, on the same seeds and seats."
    for measure, (title, unit) in wording.OUTCOMES.items():
        show = partial(shown, unit=GAPS[unit])
        found = {
            each.player or WHOLE_TABLE: each.difference
            for each in experiment.shifts
            if each.measure == measure
        }
        if marks := [charts.mark_of(name, colours.get(name, NEUTRAL), found[name], show) for name in found]:
            yield charts.small_dots(measure, title, about, marks, GAPS[unit], "blocks")
