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
from arena.analysis.planned import planned_in
from arena.analysis.pooling import Pooling
from arena.analysis.standings import Scores, Standings, standings
from arena.analysis.summary import Summary, TableKey
from arena.engine.errors import InputError
from arena.record.transcript import Transcript


@dataclass(frozen=True)
class Study:
    standings: Standings
    summaries: list[Summary]
    findings: dict[TableKey, Findings] = field(default_factory=dict)
    differences: list[list[Measure]] = field(default_factory=list)  # for each experiment, every metric's
    unmeasured: list[str] = field(
        default_factory=list
    )  # why some finished matches, though rated, have no metrics
    losses: dict[TableKey, Losses] = field(default_factory=dict)  # of the tables with graded matches

    def as_json(self) -> Scores:
        data = self.standings.as_json()
        for table, shown in zip(self.standings.tables, data["tables"], strict=True):
            if table.key in self.findings:
                shown["metrics"] = self.findings[table.key].as_json()
            if table.key in self.losses:
                shown["grades"] = self.losses[table.key]
        for measures, experiment in zip(self.differences, data["experiments"], strict=False):
            experiment["metrics"] = list(map(asdict, measures))
        return {**data, "unmeasured": self.unmeasured} if self.findings or self.unmeasured else data


def study(
    paths: Iterable[Path | str],
    metrics: bool = False,
    forks: bool = False,
    parallel: bool = False,
    pooling: Pooling | None = None,
) -> Study:
    """See `Matches` for `parallel`."""
    places, pooling = [Path(path) for path in paths], pooling or Pooling()
    matches = Matches(places, forks, parallel)

    def rated(summaries: list[Summary]) -> Standings:
        return standings(summaries, planned_in(places, matches.left_out), matches.left_out, pooling)

    if metrics:
        return _with_metrics(matches, pooling, rated)
    summaries = list(map(pooling.apply, matches.summaries()))
    return Study(rated(summaries), summaries)


def _with_metrics(matches: Matches, pooling: Pooling, rated: Callable[[list[Summary]], Standings]) -> Study:
    from arena.analysis.metrics.paired import paired_measures
    from arena.analysis.metrics.totals import Pool

    summaries, unmeasured, to_pair = [], [], {}
    pools: dict[TableKey, Pool] = defaultdict(Pool)
    graded: dict[TableKey, LossPool] = defaultdict(LossPool)
    for stored, (measures, lost) in matches.read(_measure_with_losses):
        summaries.append(summary := pooling.apply(stored))
        if isinstance(lost, str):
            matches.left_out.grades.append(lost)
        elif lost:
            graded[summary.table].add(lost, summary)
        if isinstance(measures, str):
            unmeasured.append(measures)
        elif measures is not None:
            pools[summary.table].add(measures, summary.players, summary.seed)
            if summary.block and summary.table.condition:
                to_pair[summary.match_id] = measures.sums
    found, findings = rated(summaries), {}
    for table in found.tables:
        if table.key in pools:
            players = {label: who for who, label in table.labels.items()}
            best_first = {players[row.name]: row.name for row in table.rows}
            findings[table.key] = pools[table.key].findings(best_first)
    differences = [paired_measures(experiment, to_pair) for experiment in found.experiments]
    losses = {each.key: graded[each.key].losses(each.labels) for each in found.tables if each.key in graded}
    return Study(found, summaries, findings, differences, unmeasured, losses)


def _measure_with_losses(transcript: Transcript) -> tuple[Any, MatchLosses | str | None]:
    return _measure(transcript), match_losses(transcript) if transcript.result else None


def _measure(transcript: Transcript) -> Any:
    """A match that cannot be measured keeps its result, so that asking for metrics never moves a rating."""
    from arena.analysis.metrics.measure import measure

    try:
        return measure(transcript) if transcript.result else None
    except InputError as error:
        return str(error)
