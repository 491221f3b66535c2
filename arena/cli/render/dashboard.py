"""A tournament's progress: a live dashboard on a terminal, and plain lines anywhere else."""

from collections.abc import Mapping
from pathlib import Path
from time import monotonic
from typing import Any, Self

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from arena.analysis.standings import Standings
from arena.cli.interrupt import run_interruptible
from arena.cli.render.standings import ratings_table
from arena.cli.render.waits import wait_lines
from arena.engine.words import listed
from arena.providers.limits.waiting import Wait, duration
from arena.record.spend import dollars
from arena.support.text import count, one_line
from arena.tournament.run import Outcome, Run, run_tournament

_SECONDS_BETWEEN_LINES = 15.0
_SECONDS_BETWEEN_RATINGS = 2.0
_RATING_SHARE = 0.02  # of the time at most, since calls wait while ratings are fitted
_WIDEST = 100


class Dashboard:
    """Give `show` to `run_tournament` as its `watch`."""

    def __init__(self, console: Console) -> None:
        self._console = console
        redraws = console.is_terminal and not console.is_dumb_terminal
        self._live = Live(console=console, auto_refresh=False, transient=True) if redraws else None
        self._began = monotonic()
        self._notes_said = self._links_said = 0
        self._next_line = self._next_rating = 0.0
        self._last_line = ""
        self._standings: Standings | None = None

    def __enter__(self) -> Self:
        if self._live:
            self._live.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._live:
            self._live.stop()

    def show(self, run: Run) -> None:
        self._say_news(run)
        if self._live:
            self._live.update(self.drawn(run), refresh=True)
        elif run.playing and monotonic() >= self._next_line:
            self._next_line = monotonic() + _SECONDS_BETWEEN_LINES
            line = ", ".join([_done(run), *_activity(run), *_money(run)])
            if line != self._last_line:
                self.say(line)
            self._last_line = line
            for line in wait_lines([wait for wait in _waits(run) if wait.faults]):
                self.say(f"  {line}")

    def say(self, line: str, style: str = "") -> None:
        self._console.print(Text(one_line(line), style), soft_wrap=True)

    def _say_news(self, run: Run) -> None:
        for note in run.notes[self._notes_said :]:
            self.say(note)
        self._notes_said = len(run.notes)
        for each in run.invitations[self._links_said :]:
            seat_api = f" or at {each.url}/api/seats with the token {each.token}" * (each.kind == "remote")
            self.say(f"{each.name} plays at {each.link}{seat_api}", "bold")
        self._links_said = len(run.invitations)

    def drawn(self, run: Run) -> RenderableType:
        width = min(self._console.width, _WIDEST)
        bar = Table.grid(padding=(0, 2))
        label = Text(_done(run), "bold")
        length = max(10, width - len(label) - 3)
        bar.add_row(ProgressBar(run.total or 1, run.finished, length, complete_style="cyan"), label)
        state = _activity(run) if run.playing else ["checking the players"]
        lines = [Text(" · ".join([*state, f"{duration(monotonic() - self._began)} so far"]))]
        if money := _money(run):
            lines.append(Text(" · ".join(money)))
        waits = _waits(run)
        for style, failing in (("yellow", True), ("dim", False)):
            some = wait_lines([wait for wait in waits if bool(wait.faults) == failing], limit=4)
            lines += [Text(line, style, no_wrap=True, overflow="ellipsis") for line in some]
        return Group(Text(), bar, *lines, *self._tables(run, self._console.height - len(lines) - 4, width))

    def _tables(self, run: Run, room: int, width: int) -> list[RenderableType]:
        """As many of the standings so far as fit on the screen."""
        if (began := monotonic()) >= self._next_rating and run.finished:
            self._standings = run.standings(with_plan=False)
            self._next_rating = began + max(_SECONDS_BETWEEN_RATINGS, (monotonic() - began) / _RATING_SHARE)
        shown: list[RenderableType] = []
        for table in self._standings.tables if self._standings else ():
            if table.finished and (room > len(table.rows) + 4 or not shown):
                room -= len(table.rows) + 4
                title = Text.assemble(
                    (f"\n{table.title}", "bold cyan"), (f"  {table.finished:,} so far", "dim")
                )
                shown += [title, ratings_table(table, width)]
        return shown


def _a_person_may_look(run: Run) -> bool:
    """Calls and spend would tell a person at the table who is being asked, which can be a secret."""
    return any(each.kind == "human" for each in run.invitations)


def _waits(run: Run) -> list[Wait]:
    return [] if _a_person_may_look(run) else run.waits()


def _done(run: Run) -> str:
    return f"{run.finished:,} of {count(run.total, 'match', 'matches')}"


def _activity(run: Run) -> list[str]:
    parts = [f"{run.running:,} {'stopping' if run.dispatcher.halted else 'playing'}"]
    if stopped := len(run.dispatcher.stops):
        parts.append(f"{stopped:,} stopped")
    if missing := run.remote_seats and run.remote_seats.not_joined():
        parts.append(f"{listed(missing)} not joined")
    if seconds := run.dispatcher.seconds_left():
        parts.append(f"about {duration(seconds)} left")
    return parts


def _money(run: Run) -> list[str]:
    counts, budget = run.dispatcher.counts, run.budget
    if _a_person_may_look(run) or not (counts or budget.spent):
        return []
    faults = [count(counts["faults"], "failed request")] if counts["faults"] else []
    if budget.cap is not None:
        spent = f"{dollars(budget.spent)} of {dollars(budget.cap)}"
    elif run.spent is None:
        spent = f"{dollars(budget.spent)} and more at unknown prices" if budget.spent else "cost unknown"
    else:
        spent = f"{dollars(run.spent)} spent"
    # The dollars are over all runs of the folder.
    calls = count(counts["calls"], "call") + " in this run" * bool(run.status.charged)
    return [calls, *faults, spent]


def run_with_dashboard(
    console: Console, file: Path | Mapping[str, Any], out: Path, **keywords: Any
) -> Outcome:
    """Run a tournament as a command does: showing its progress, and winding down at Ctrl-C."""
    runs: list[Run] = []
    with Dashboard(console) as dashboard:

        def watch(run: Run) -> None:
            runs[:] = [run]
            dashboard.show(run)

        def wind_down() -> None:
            dashboard.say(
                "Stopping once the calls in flight are written. Ctrl-C again gives them up.", "yellow"
            )
            for run in runs:
                run.stop("interrupted", "interrupted")

        return run_interruptible(lambda: run_tournament(file, out, watch=watch, **keywords), wind_down)
