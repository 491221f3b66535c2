"""What the report says and draws of each table and experiment."""

import re
from collections.abc import Sequence
from itertools import filterfalse

from arena.analysis.analyse import Analysis
from arena.analysis.metrics.findings import Findings, Measure
from arena.analysis.ratings.experiments import Experiment
from arena.analysis.ratings.rated_table import RatedTable
from arena.analysis.ratings.titles import game_title
from arena.analysis.report import rating_charts
from arena.analysis.report.charts import PALETTE, Chart, Colours, Dots
from arena.analysis.report.grade_charts import loss_plots
from arena.analysis.report.metric_charts import curve_chart, headline_charts, pairs_chart
from arena.analysis.report.word_cards import is_about_words, word_cards
from arena.engine.words import listed
from arena.support.text import count


class Section:
    """One table's part of the report. `key` is its anchor, and the start of its figures' file names."""

    def __init__(self, key: str, table: RatedTable, analysis: Analysis, colours: Colours) -> None:
        self.key, self.table, self.colours = key, table, colours
        self.terms = table.title.removeprefix(f"{table.key.game} · ")
        self.game_title = game_title(table.key.game)
        self.findings = findings = analysis.findings.get(table.key, Findings())
        self.losses = losses = analysis.losses.get(table.key)
        self.loss_plots = loss_plots(losses, colours) if losses and losses["players"] else []
        self.ratings: list[Dots] = []  # one for each connected group
        self.costs: list[Chart] = []
        counted = f"{table.unit}s"
        for number, rows in enumerate(table.groups, 1):
            group = f"-group-{number}" if len(table.groups) > 1 else ""
            self.ratings.append(rating_charts.ratings_chart(rows, colours, f"ratings{group}", counted))
            self.costs += filter(None, [rating_charts.cost_chart(rows, colours, f"cost{group}")])
        compared = rating_charts.head_to_head_chart(table), rating_charts.gaps_chart(table, colours)
        self.comparisons = [chart for chart in compared if chart]
        self.profile = list(headline_charts(filterfalse(is_about_words, findings.measures), colours))
        self.words = word_cards(findings, colours)
        curves = [*findings.curves, findings.timeline]
        self.curves = [curve_chart(each, colours) for each in curves if each and any(each.players.values())]
        self.pairs = [chart for each in findings.pairs if (chart := pairs_chart(each, findings.players))]

    def charts(self, every: bool) -> list[Chart]:
        """The plots of who is best and at what cost, or else every plot."""
        main: list[Chart] = [*self.ratings, *self.comparisons[:1], *self.costs]
        graded = [chart for chart, _ in self.loss_plots]
        worded = [chart for card in self.words for chart in card.charts]
        rest = [*self.comparisons[1:], *graded, *self.profile, *worded, *self.curves, *self.pairs]
        return main + rest if every else main

    @property
    def verdict(self) -> str:
        """The one thing to take away, and no more than the matches show."""
        if len(self.table.groups) != 1:
            return ""
        (rows,) = self.table.groups
        if not rows[0].tiers:
            return f"Too little to rank anyone after {count(self.table.blocks, self.table.unit)}."
        beaten = {gap.worse for gap in self.table.gaps if gap.told_apart}
        top = [row.name for row in rows if row.name not in beaten]
        if len(top) == 1:
            return f"{top[0]} leads, and is told apart from every other player."
        if len(top) == len(rows):
            return "No clear leader yet: the whole field is in one tier."
        named = top if len(top) <= 4 else [*top[:3], f"{len(top) - 3} others"]
        return f"No clear leader yet: {listed(named)} could each be the best."


class ExperimentSection:
    """One experiment's part of the report. `measures` holds each metric's paired difference."""

    def __init__(self, key: str, experiment: Experiment, measures: list[Measure], colours: Colours) -> None:
        self.key, self.experiment, self.measures, self.colours = key, experiment, measures, colours
        self.outcomes = list(rating_charts.experiment_charts(experiment, colours))
        self.profile = list(headline_charts(measures, colours))

    def charts(self, every: bool) -> list[Chart]:
        return [*self.outcomes, *(self.profile if every else ())]


def build_sections(analysis: Analysis) -> tuple[list[Section], list[ExperimentSection]]:
    tables, keys = analysis.standings.tables, set[str]()
    everyone = list(dict.fromkeys(row.name for table in tables for row in table.rows))
    sections = []
    for table in tables:
        # A player keeps its colour throughout, if there are colours enough.
        names = everyone if len(everyone) <= len(PALETTE) else [row.name for row in table.rows]
        key = _unique_key(keys, table.key.game, table.key.condition)
        sections.append(Section(key, table, analysis, _colours(names)))
    experiments = []
    for each, measures in zip(analysis.standings.experiments, analysis.differences, strict=True):
        key = _unique_key(keys, each.game, each.condition, "less", each.baseline)
        experiments.append(ExperimentSection(key, each, measures, _colours(everyone)))
    return sections, experiments


def _colours(names: Sequence[str]) -> dict[str, str]:
    return {name: PALETTE[place % len(PALETTE)] for place, name in enumerate(names)}


def slug(*parts: str) -> str:
    """Safe as a file name anywhere, whatever a transcript calls its game or condition."""
    return "-".join(re.findall("[a-z0-9]+", " ".join(parts).lower()))[:60] or "table"


def _unique_key(taken: set[str], *parts: str) -> str:
    key, number = slug(*parts), 1
    while key in taken:
        number += 1
        key = f"{slug(*parts)}-{number}"
    taken.add(key)
    return key
