"""What the report says and draws of each table and experiment."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from arena.analysis.grades.results import Losses
from arena.analysis.metrics.findings import Findings, Measure
from arena.analysis.ratings.experiments import Experiment
from arena.analysis.ratings.notes import unit
from arena.analysis.ratings.rated_table import Table
from arena.analysis.report import metric_charts, rating_charts
from arena.analysis.report.charts import PALETTE, Chart, Dots, Heat, Lines, Scatter
from arena.analysis.report.grade_charts import LossPlot, loss_plots
from arena.analysis.report.word_cards import WordCard, is_about_words, word_cards
from arena.analysis.study import Study
from arena.engine.words import listed
from arena.registry import installed_game
from arena.support.text import count


@dataclass
class Section:
    key: str  # its anchor in the page, and the start of its figures' file names
    table: Table
    findings: Findings | None
    colours: dict[str, str]
    losses: Losses | None = None
    loss_plots: list[LossPlot] = field(default_factory=list)
    ratings: list[Dots] = field(default_factory=list)  # one for each connected group
    comparisons: list[Dots | Heat] = field(default_factory=list)
    costs: list[Scatter] = field(default_factory=list)
    profile: list[Dots] = field(default_factory=list)
    words: list[WordCard] = field(default_factory=list)
    curves: list[Lines] = field(default_factory=list)
    pairs: list[Heat] = field(default_factory=list)

    def charts(self, every: bool) -> list[Chart]:
        """The plots of who is best and at what cost, or else every plot."""
        main: list[Chart] = [*self.ratings, *self.comparisons[:1], *self.costs]
        graded = [plot.chart for plot in self.loss_plots]
        worded = [chart for card in self.words for chart in card.charts]
        rest = [*self.comparisons[1:], *graded, *self.profile, *worded, *self.curves, *self.pairs]
        return main + rest if every else main

    @property
    def game_title(self) -> str:
        game = installed_game(self.table.key.game)
        return game.title if game else self.table.key.game

    @property
    def terms(self) -> str:
        return self.table.title.removeprefix(f"{self.table.key.game} · ")

    @property
    def verdict(self) -> str:
        """The one thing to take away, and no more than the matches show."""
        if len(self.table.groups) != 1:
            return ""
        (rows,) = self.table.groups
        if not rows[0].tiers:
            return f"Too little to rank anyone after {count(self.table.blocks, unit(self.table))}."
        beaten = {gap.worse for gap in self.table.gaps if gap.told_apart}
        top = [row.name for row in rows if row.name not in beaten]
        if len(top) == 1:
            return f"{top[0]} leads, and is told apart from every other player."
        if len(top) == len(rows):
            return "No clear leader yet: the whole field is in one tier."
        named = top if len(top) <= 4 else [*top[:3], f"{len(top) - 3} others"]
        return f"No clear leader yet: {listed(named)} could each be the best."


@dataclass(frozen=True)
class ExperimentSection:
    key: str
    experiment: Experiment
    outcomes: Sequence[Dots]
    measures: Sequence[Measure]  # each metric's paired difference
    profile: Sequence[Dots]  # the main ones of those
    colours: dict[str, str]

    def charts(self, every: bool) -> list[Chart]:
        return [*self.outcomes, *(self.profile if every else ())]


def build_sections(study: Study) -> tuple[list[Section], list[ExperimentSection]]:
    tables, keys = study.standings.tables, set[str]()
    everyone = list(dict.fromkeys(row.name for table in tables for row in table.rows))
    sections = []
    for table in tables:
        # A player keeps its colour throughout, if there are colours enough.
        names = everyone if len(everyone) <= len(PALETTE) else [row.name for row in table.rows]
        key = _unique_key(keys, table.key.game, table.key.condition)
        findings, losses = study.findings.get(table.key), study.losses.get(table.key)
        sections.append(_filled(Section(key, table, findings, _colours(names), losses)))
    colours = _colours(everyone)
    experiments = [
        ExperimentSection(
            _unique_key(keys, each.game, each.condition, "less", each.baseline),
            each,
            rating_charts.experiment_charts(each, colours),
            measures,
            [metric_charts.measure_chart(one, colours) for one in measures if one.headline and one.players],
            colours,
        )
        for each, measures in zip(study.standings.experiments, study.differences, strict=True)
    ]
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


def _filled(section: Section) -> Section:
    table, findings, colours = section.table, section.findings, section.colours
    for number, rows in enumerate(table.groups, 1):
        group = f"-group-{number}" if len(table.groups) > 1 else ""
        section.ratings.append(
            rating_charts.ratings_chart(rows, colours, f"ratings{group}", f"{unit(table)}s")
        )
        section.costs += filter(None, [rating_charts.cost_chart(rows, colours, f"cost{group}")])
    compared = rating_charts.head_to_head_chart(table), rating_charts.gaps_chart(table, colours)
    section.comparisons += filter(None, compared)
    if section.losses and section.losses["players"]:
        section.loss_plots += loss_plots(section.losses, colours)
    if findings:
        section.profile += (
            metric_charts.measure_chart(each, colours)
            for each in findings.measures
            if each.headline and each.players and not is_about_words(each)
        )
        section.words += word_cards(findings, colours)
        section.curves += _curves(findings, colours)
        section.pairs += filter(
            None, (metric_charts.pairs_chart(each, findings.players) for each in findings.pairs)
        )
    return section


def _curves(findings: Findings, colours: dict[str, str]) -> Iterator[Lines]:
    for curve in [*findings.curves, findings.timeline]:
        if curve and any(curve.players.values()):
            yield metric_charts.curve_chart(curve, colours)
