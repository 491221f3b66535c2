"""The functions that bench players and rank them."""

import asyncio
from collections.abc import Sequence
from typing import TYPE_CHECKING

from arena.api.calling import PathLike, PlayerLike, Seating, as_path, as_paths, blocking, saving_calls

if TYPE_CHECKING:
    from arena.benching.entering import Enrolment
    from arena.benching.estimate import BenchEstimate
    from arena.benching.leaderboard.write import Leaderboard
    from arena.benching.ranking import Ranking


async def bench_async(
    *players: PlayerLike,
    out: PathLike,
    suite: str | None = None,
    size: str = "standard",
    listeners: Sequence[PlayerLike] = (),
    judge: PlayerLike | None = None,
    budget: float | None = None,
    dry_run: bool = False,
) -> "Ranking | BenchEstimate":
    """`bench`, in your own event loop."""
    from arena.benching.estimate import estimate
    from arena.benching.positions.suite import Suite, size_named
    from arena.benching.run import BenchRun

    seating, hearers = Seating(), [listeners] if isinstance(listeners, str) else listeners
    entrants: list[Enrolment] = [("player", seating.settings(each)) for each in players]
    entrants += [("listener", seating.settings(each)) for each in hearers]
    entrants += [("judge", seating.settings(judge))] if judge else []
    run = BenchRun(entrants, as_path(out), Suite.named(suite), size_named(size), budget)
    if dry_run:
        return await asyncio.to_thread(estimate, run)
    ranking = await saving_calls(run.run(outside=seating.seat), run.runner.interrupt)
    if run.runner.stopped:
        raise run.runner.stopped
    return ranking


bench = blocking(
    bench_async,
    "bench",
    """Score players on a suite, or go on with that. Returns what `arena bench --json` prints.""",
)


def leaderboard(*paths: PathLike, out: PathLike, replay_mb: float | None = None) -> "Leaderboard":
    """Write one page from bench folders, and return what `arena leaderboard --json` prints."""
    from arena.benching.leaderboard.write import write_leaderboard

    return write_leaderboard(as_paths(paths), as_path(out), replay_mb)
