"""The report's cards on pledges and on a judge's answers: each has figures, and the words behind them."""

from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from arena.analysis.metrics.findings import Evidence, Findings, Measure
from arena.analysis.metrics.promises import GROUPS
from arena.analysis.report.charts import Dots, linear_axis, reach
from arena.analysis.report.metric_charts import Colours, measure_chart

_AFTER = "after_"
_MISLED = ("broken", "empty", "false")


class WordCard(NamedTuple):
    title: str
    judge: str | None
    charts: list[Dots]
    evidence: dict[str, list[tuple[str, Evidence]]]  # by player, each with its outcome in words
    unfolded: str | None  # the player whose words misled most often


def is_about_words(measure: Measure) -> bool:
    return measure.judge is not None or measure.group in GROUPS


def word_cards(findings: Findings, colours: Colours) -> list[WordCard]:
    cards = []
    chosen = filter(is_about_words, findings.measures)
    for (judge, group), members in groupby(chosen, key=lambda each: (each.judge, each.group)):
        measures = list(members)
        charts = [measure_chart(each, colours) for each in measures if each.headline]
        charts += _what_followed(
            [each for each in measures if _AFTER in each.key and not each.headline], colours
        )
        behind = [each for each in findings.evidence if (each.judge, each.group) == (judge, group)]
        behind.sort(key=lambda each: each.outcome not in _MISLED)
        misled = [each for each in behind if each.outcome in _MISLED]
        unfolded = max(misled, key=lambda each: each.times).player if misled else None
        evidence = {
            player: [(each.outcome.replace("_", " "), each) for each in own]
            for player in findings.players
            if (own := [each for each in behind if each.player == player])
        }
        cards.append(WordCard(group, judge, charts, evidence, unfolded))
    return cards


def _what_followed(measures: list[Measure], colours: Colours) -> list[Dots]:
    """Draw the gains that followed each outcome of a pledge, on one scale so that they compare."""
    charts = [measure_chart(each, colours) for each in measures if each.players]
    ends = [end for chart in charts for end in reach(chart.marks)]
    return [replace(chart, axis=linear_axis([0, *ends], unit="gap", steps=3)) for chart in charts]
