"""One pass over some transcripts, for `score` and `report`: the standings, and each table's metrics."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from arena.analysis.loading import Matches
from arena.analysis.metrics.findings import Findings
from arena.analysis.planned import planned_in
from arena.analysis.standings import Standings, standings
from arena.analysis.summary import Summary, TableKey
from arena.record.transcript import Transcript
from engine.errors import InputError


@dataclass(frozen=True)
class Study:
    standings: Standings
    summaries: list[Summary]
    findings: dict[TableKey, Findings]
    unmeasured: list[str]  # why some finished matches, though rated, have no metrics

    def as_json(self) -> dict[str, Any]:
        data = self.standings.as_json()
        for table, shown in zip(self.standings.tables, data["tables"], strict=True):
            if table.key in self.findings:
                shown["metrics"] = self.findings[table.key].as_json()
        return {**data, "unmeasured": self.unmeasured} if self.findings or self.unmeasured else data


def study(
    paths: Iterable[Path | str], metrics: bool = False, forks: bool = False, parallel: bool = False
) -> Study:
    """See `Matches` for `parallel`."""
    places = [Path(path) for path in paths]
    matches = Matches(places, forks, parallel)
    summaries, pools, unmeasured = _measured(matches) if metrics else (matches.summaries(), {}, [])
    found = standings(summaries, planned_in(places, matches.left_out), matches.left_out)
    findings = {}
    for table in found.tables:
        if table.key in pools:
            players = {label: who for who, label in table.labels.items()}
            findings[table.key] = pools[table.key].findings(
                {players[row.name]: row.name for row in table.rows}
            )
    return Study(found, summaries, findings, unmeasured)


def _measured(matches: Matches) -> tuple[list[Summary], dict[TableKey, Any], list[str]]:
    from arena.analysis.metrics.totals import Pool

    summaries, unmeasured = [], []
    pools: dict[TableKey, Pool] = defaultdict(Pool)
    for summary, measures in matches.read(_measure):
        summaries.append(summary)
        if isinstance(measures, str):
            unmeasured.append(measures)
        elif measures is not None:
            pools[summary.table].add(measures, summary.players, summary.seed)
    return summaries, pools, unmeasured


def _measure(transcript: Transcript) -> Any:
    """A match that cannot be measured keeps its result, so that asking for metrics never moves a rating."""
    from arena.analysis.metrics.measure import measure

    try:
        return measure(transcript) if transcript.result else None
    except InputError as error:
        return str(error)
