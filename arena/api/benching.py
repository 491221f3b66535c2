"""The functions that bench players and rank them."""

import asyncio
from collections.abc import Sequence
from typing import TYPE_CHECKING

from arena.api.calling import (
    PathLike,
    PlayerLike,
    Seating,
    as_list,
    as_path,
    as_paths,
    blocking,
    finished,
)
from arena.benching.entering import Enrolment
from arena.benching.estimate import BenchEstimate, estimate
from arena.benching.positions.suite import Suite, size_named
from arena.benching.ranking import Ranking
from arena.benching.run import BenchRun

if TYPE_CHECKING:
    from arena.benching.leaderboard.write import Leaderboard


async def bench_async(
    *players: PlayerLike,
    out: PathLike,
    suite: str | None = None,
    size: str = "standard",
    listeners: Sequence[PlayerLike] = (),
    judge: PlayerLike | None = None,
    budget: float | None = None,
    dry_run: bool = False,
) -> Ranking | BenchEstimate:
    """Score players on a suite, or go on with that. Returns what `arena bench --json` prints."""
    seating = Seating()
    entrants: list[Enrolment] = [("player", seating.settings(each)) for each in players]
    entrants += [("listener", seating.settings(each)) for each in as_list(listeners)]
    entrants += [("judge", seating.settings(judge))] if judge else []
    run = BenchRun(entrants, as_path(out), Suite.named(suite), size_named(size), budget)
    if dry_run:
        return await asyncio.to_thread(estimate, run)
    return await finished(run.runner, run.run(outside=seating.seat))


bench = blocking(bench_async)


def leaderboard(*paths: PathLike, out: PathLike, replay_mb: float | None = None) -> "Leaderboard":
    """Write one page from bench folders, and return what `arena leaderboard --json` prints."""
    from arena.benching.leaderboard.write import write_leaderboard

    return write_leaderboard(as_paths(paths), as_path(out), replay_mb)
