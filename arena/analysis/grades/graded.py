"""One pass over some graded transcripts, for `arena grade`."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from arena.analysis.grades.losses import LossPool, MatchLosses, match_losses
from arena.analysis.grades.results import Graded
from arena.analysis.loading import Matches
from arena.analysis.ratings.titles import title
from arena.analysis.summary import TableKey, rated_labels


def graded(files: Sequence[Path], kept: int = 0, problems: Sequence[str] = ()) -> Graded:
    """Add up the grades of `files`, of which `kept` had theirs before this run."""
    overall = LossPool()
    pools: dict[TableKey, LossPool] = defaultdict(LossPool)
    for summary, match in Matches(files, forks=True, parallel=True).read(match_losses):
        if isinstance(match, MatchLosses):
            overall.add(match, summary)
            pools[summary.table].add(match, summary)
    labels = rated_labels(overall.players)
    return {
        **overall.losses(labels),
        "tables": [{"title": title(key, pools), **pools[key].losses(labels)} for key in sorted(pools)],
        "graded": len(files) - kept,
        "kept": kept,
        "problems": list(problems),
    }
