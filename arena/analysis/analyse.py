"""One pass over some transcripts, for `score` and `report`: the standings, and each table's metrics."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from arena.analysis.grades.losses import LossPool, MatchLosses, match_losses
from arena.analysis.grades.results import Losses
from arena.analysis.loading import Matches
from arena.analysis.metrics.findings import Findings, Measure
from arena.analysis.planned import planned_matches, plans_in
from arena.analysis.pooling import Pooling
from arena.analysis.standings import Scores, Standings, standings
from arena.analysis.summary import Summary, TableKey
from arena.engine.errors import InputError
from arena.record.ledger import Ledger
from arena.record.transcript import Transcript


@dataclass
class Analysis:
    """The standings of some matches, and with `metrics` all else that was measured in them."""

    standings: Standings
    summaries: list[Summary]
    seeds: dict[str, int]  # of the tournaments whose plans were found, by their ids
    findings: dict[TableKey, Findings] = field(default_factory=dict)
    differences: list[list[Measure]] = field(default_factory=list)  # for each experiment, every metric's
    losses: dict[TableKey, Losses] = field(default_factory=dict)  # of the tables with graded matches

    def as_json(self) -> Scores:
        data = self.standings.as_json()
        for table, shown in zip(self.standings.tables, data["tables"], strict=True):
            if table.key in self.findings:
                shown["metrics"] = asdict(self.findings[table.key])
            if table.key in self.losses:
                shown["grades"] = self.losses[table.key]
        for measures, experiment in zip(self.differences, data["experiments"], strict=False):
            experiment["metrics"] = list(map(asdict, measures))
        unmeasured = self.standings.left_out.unmeasured
        return {**data, "unmeasured": unmeasured} if self.findings or unmeasured else data


def analyse(
    paths: Iterable[Path | str],
    metrics: bool = False,
    forks: bool = False,
    parallel: bool = False,
    pooling: Pooling | None = None,
) -> Analysis:
    """Read and rate the matches in these files and folders. `parallel` uses all cores if there are many."""
    places, pooling = [Path(path) for path in paths], pooling or Pooling()
    matches = Matches(places, forks, parallel)

    def rated(summaries: list[Summary]) -> Analysis:
        plans = plans_in(places, matches.left_out)
        planned = [match for folder, plan in plans.items() for match in planned_matches(plan, folder)]
        matches.left_out.lost = sum(sum(Ledger(folder).lost().values()) for folder in plans)
        seeds = {plan.tournament: plan.seed for plan in plans.values()}
        return Analysis(standings(summaries, planned, matches.left_out, pooling), summaries, seeds)

    if metrics:
        return _with_metrics(matches, pooling, rated)
    return rated([*map(pooling.apply, matches.summaries())])


def _with_metrics(matches: Matches, pooling: Pooling, rated: Callable[[list[Summary]], Analysis]) -> Analysis:
    from arena.analysis.metrics.paired import paired_measures
    from arena.analysis.metrics.totals import Pool

    summaries, to_pair = [], {}
    pools: dict[TableKey, Pool] = defaultdict(Pool)
    graded: dict[TableKey, LossPool] = defaultdict(LossPool)
    for stored, (measures, lost) in matches.read(_measure):
        summaries.append(summary := pooling.apply(stored))
        if isinstance(lost, str):
            matches.left_out.grades.append(lost)
        elif lost:
            graded[summary.table].add(lost, summary)
        if isinstance(measures, str):
            matches.left_out.unmeasured.append(measures)
        elif measures is not None:
            pools[summary.table].add(measures, summary.players, summary.seed)
            if summary.block and summary.table.condition:
                to_pair[summary.match_id] = measures.sums
    found = rated(summaries)
    for table in found.standings.tables:
        if table.key in pools:
            players = {label: who for who, label in table.labels.items()}
            best_first = {players[row.name]: row.name for row in table.rows}
            found.findings[table.key] = pools[table.key].findings(best_first)
        if table.key in graded:
            found.losses[table.key] = graded[table.key].losses(table.labels)
    found.differences = [paired_measures(each, to_pair) for each in found.standings.experiments]
    return found


def _measure(transcript: Transcript) -> tuple[Any, MatchLosses | str | None]:
    """Return a finished match's measures and losses. Either may be the reason why it has none.

    Such a match keeps its result, so that asking for metrics never moves a rating.
    """
    from arena.analysis.metrics.measure import measure

    if not transcript.result:
        return None, None
    try:
        return measure(transcript), match_losses(transcript)
    except InputError as error:
        return str(error), match_losses(transcript)
