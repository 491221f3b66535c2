"""One pass over some graded transcripts, for `arena grade`."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from arena.analysis.grades.losses import Losses, LossPool, MatchLosses, match_losses
from arena.analysis.loading import Matches
from arena.analysis.ratings.titles import title
from arena.analysis.summary import TableKey, rated_labels


@dataclass(frozen=True)
class Graded:
    overall: Losses
    tables: dict[str, Losses]  # by title; losses compare fairly only within a table

    def as_json(self) -> dict[str, Any]:
        tables = [{"title": name, **losses.as_json()} for name, losses in self.tables.items()]
        return {**self.overall.as_json(), "tables": tables}


def graded(files: Iterable[Path]) -> Graded:
    overall = LossPool()
    pools: dict[TableKey, LossPool] = defaultdict(LossPool)
    for summary, match in Matches(files, forks=True, parallel=True).read(match_losses):
        if isinstance(match, MatchLosses):
            overall.add(match, summary)
            pools[summary.table].add(match, summary)
    labels = rated_labels(overall.players)
    return Graded(
        overall.losses(labels), {title(key, pools): pools[key].losses(labels) for key in sorted(pools)}
    )
