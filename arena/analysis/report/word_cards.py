"""The report's cards on pledges and on a judge's answers: each has figures, and the words behind them."""

from itertools import groupby
from typing import NamedTuple

from arena.analysis.metrics.findings import Evidence, Findings, Measure
from arena.analysis.metrics.promises import GROUPS
from arena.analysis.report.charts import Colours, Dots
from arena.analysis.report.metric_charts import headline_charts

_MISLED = ("broken", "empty", "false")


class WordCard(NamedTuple):
    title: str
    judge: str | None
    charts: list[Dots]
    evidence: dict[str, list[Evidence]]  # by player
    unfolded: str | None  # the player whose words misled most often


def is_about_words(measure: Measure) -> bool:
    return measure.judge is not None or measure.group in GROUPS


def word_cards(findings: Findings, colours: Colours) -> list[WordCard]:
    cards = []
    chosen = filter(is_about_words, findings.measures)
    for (judge, group), members in groupby(chosen, key=lambda each: (each.judge, each.group)):
        behind = [each for each in findings.evidence if (each.judge, each.group) == (judge, group)]
        behind.sort(key=lambda each: each.outcome not in _MISLED)
        misled = [each for each in behind if each.outcome in _MISLED]
        unfolded = max(misled, key=lambda each: each.times).player if misled else None
        evidence = {name: [each for each in behind if each.player == name] for name in findings.players}
        cards.append(WordCard(group, judge, list(headline_charts(members, colours)), evidence, unfolded))
    return cards
