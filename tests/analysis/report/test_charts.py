from itertools import pairwise

from arena.analysis.metrics.findings import Curve, Observed, Point
from arena.analysis.report import rating_charts
from arena.analysis.report.charts import Axis, Mark, Scatter
from arena.analysis.report.metric_charts import curve_chart
from arena.analysis.standings import standings
from tests.support.results import in_blocks

COLOURS = dict.fromkeys("abcd", "red")


def table_of(skills, blocks, **more):
    return standings(in_blocks(skills, blocks, **more)).tables[0]


def test_a_gap_that_went_all_one_way_is_drawn_with_its_star_and_the_legend_explains_it():
    chart = rating_charts.gaps_chart(table_of({"a": 0, "b": 0, "c": -99}, 12), COLOURS)
    assert [(mark.unbounded, mark.n) for mark in chart.marks] == [("", 12), ("one-sided*", 12)]
    assert chart.legend == (
        "Bars are 95% intervals. An arrow has no bound: results went all one way. n counts blocks."
    )


def test_a_head_to_head_cell_is_bold_exactly_if_the_two_share_no_tier():
    seen = set()
    for seed in range(8):
        table = table_of({"a": 6, "b": 3, "c": 2, "d": 0}, 3 + seed, seed=seed)
        chart = rating_charts.head_to_head_chart(table)
        for one, cells in zip(table.rows, chart.cells, strict=True):
            for other, cell in zip(table.rows, cells, strict=True):
                assert not cell or cell.clear == set(one.tiers).isdisjoint(other.tiers)
                seen.add(cell and cell.clear)
    assert seen == {None, False, True}


def test_a_curve_names_its_bands_so_an_open_one_stands_at_no_false_value():
    points = [Point(0.5, "50%+", Observed(1, None, None, 2, 2, 1))]
    chart = curve_chart(Curve("k", "", "", "", "share", "share", {"a": points}, ["0-49%", "50%+"]), COLOURS)
    assert dict(chart.x.ticks)[chart.series[0][0].x] == "50%+"
    assert chart.legend == "A hollow point has no interval. A point rests on n = 2 chances."


def test_the_labels_of_players_with_one_rating_neither_touch_nor_leave_the_plot():
    axis = Axis(0, 1, [])
    for players, rating in ((3, 0), (3, 1), (30, 0.5)):
        chart = Scatter("k", "", "", axis, axis, [Mark("a", "red", rating, None, None, "", "")] * players)
        heights = sorted(chart.label_heights())
        assert heights[0] >= 0 and heights[-1] <= 100
        assert min(b - a for a, b in pairwise(heights)) * chart.tall > 8.9
