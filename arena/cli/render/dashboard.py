"""A tournament's progress, with the standings so far below it."""

from collections.abc import Mapping
from pathlib import Path
from time import monotonic
from typing import Any

from rich.console import RenderableType
from rich.text import Text

from arena.analysis.ratings.wording import ratings_grid
from arena.analysis.standings import Standings
from arena.cli.render.output import drawn_grid
from arena.cli.render.progress import run_in_view
from arena.tournament.run import Address, TournamentEnd, TournamentRun

_SECONDS_BETWEEN_RATINGS = 2.0
_RATING_SHARE = 0.02  # of the time at most, since calls wait while ratings are fitted


def run_with_dashboard(
    file: Path | Mapping[str, Any], out: Path, dask: str | None = None, address: Address | None = None
) -> TournamentEnd:
    run = TournamentRun(file, out)
    return run_in_view(run.runner, lambda: run.play(dask, address), StandingsSoFar(run))


class StandingsSoFar:
    def __init__(self, run: TournamentRun) -> None:
        self._run = run
        self._next_rating = 0.0
        self._standings: Standings | None = None

    def __call__(self, room: int, width: int) -> list[RenderableType]:
        """As many of the tables as fit in so many rows."""
        if (began := monotonic()) >= self._next_rating and self._run.runner.finished:
            self._standings = self._run.standings(with_plan=False)
            self._next_rating = began + max(_SECONDS_BETWEEN_RATINGS, (monotonic() - began) / _RATING_SHARE)
        shown: list[RenderableType] = []
        for table in self._standings.tables if self._standings else ():
            if table.finished and (room > len(table.rows) + 4 or not shown):
                room -= len(table.rows) + 4
                title = Text.assemble(
                    (f"\n{table.title}", "bold cyan"), (f"  {table.finished:,} so far", "dim")
                )
                shown += [title, drawn_grid(width, *ratings_grid(table))]
        return shown
