"""The functions that bench players and rank them."""

from typing import Any

from arena.api.calling import PathLike, PlayerLike, blocking
from arena.engine.errors import InputError


async def bench_async(
    *players: PlayerLike,
    out: PathLike,
    suite: str | None = None,
    size: str = "standard",
    budget: float | None = None,
    dry_run: bool = False,
) -> dict[str, Any]:
    """`bench`, in your own event loop."""
    raise InputError("the bench is being moved to suite 2")


bench = blocking(
    bench_async,
    "bench",
    """Score players on a suite, or go on with that. Returns what `arena bench --json` prints.""",
)


def leaderboard(*paths: PathLike, out: PathLike, replay_mb: float | None = None) -> dict[str, Any]:
    """Write one page from bench folders, and return what `arena leaderboard --json` prints."""
    raise InputError("the bench is being moved to suite 2")
