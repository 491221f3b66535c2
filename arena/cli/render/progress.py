"""The progress of any run: a live display on a terminal, and plain lines anywhere else."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import nullcontext
from time import monotonic
from typing import TypeVar

from rich.console import Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from arena.cli.interrupt import run_interruptible
from arena.cli.render.output import Output, progress
from arena.cli.render.waits import wait_lines
from arena.engine.words import listed
from arena.providers.limits.waiting import Wait, duration
from arena.record.spend import dollars
from arena.running.runner import Runner
from arena.support.text import count

T = TypeVar("T")
Below = Callable[[int, int], list[RenderableType]]  # gets the rows and the columns that it may fill

_SECONDS_BETWEEN_DRAWINGS = 0.25
_SECONDS_BETWEEN_LINES = 15.0
_WORTH_A_LINE = {"retrying": 0.0, "queued": 10.0, "answering": 60.0}  # seconds, where lines cannot be redrawn
_WIDEST = 100


def run_in_view(
    runner: Runner, main: Callable[[], Awaitable[T]], below: Below | None = None, on: Output | None = None
) -> T:
    """Run `main` as a command does: showing the runner's progress, and winding down at Ctrl-C."""
    console = on or progress()
    view = RunView(console, runner, below)

    async def keep_showing() -> None:
        while True:
            await asyncio.sleep(_SECONDS_BETWEEN_DRAWINGS)
            view.show()

    async def shown() -> T:
        showing = asyncio.create_task(keep_showing())
        try:
            return await main()
        finally:
            if not showing.cancel():
                showing.result()
            view.show()

    def wind_down() -> None:
        warning = "Stopping once the calls in flight are written. Ctrl-C again gives them up."
        console.say(warning, style="yellow")
        runner.interrupt()

    with view.live or nullcontext():
        return run_interruptible(shown, wind_down)


class RunView:
    def __init__(self, console: Output, runner: Runner, below: Below | None = None) -> None:
        self._console, self._runner, self._below = console, runner, below
        # Nothing is redrawn where a person types on the same screen.
        redraws = console.is_terminal and not console.is_dumb_terminal and not runner.people_watch
        self.live = Live(console=console, auto_refresh=False, transient=True) if redraws else None
        self._began = monotonic()
        self._notes_said = 0
        self._next_line = 0.0
        self._last_line = ""

    def show(self) -> None:
        self._console.say(*self._runner.notes[self._notes_said :])
        self._notes_said = len(self._runner.notes)
        if self.live:
            self.live.update(self._drawn(), refresh=True)
        elif monotonic() >= self._next_line:
            parts = [self._done(), *self._activity(), *self._money()] if self._runner.working else []
            waits = [wait for wait in self._waits() if wait.seconds >= _WORTH_A_LINE[wait.phase]]
            line, troubles = ", ".join(parts), wait_lines(waits)
            for each in [line] * (line != self._last_line) + troubles:
                self._console.say(each)
                self._next_line = monotonic() + _SECONDS_BETWEEN_LINES
            self._last_line = line

    def _drawn(self) -> RenderableType:
        runner, width, bar = self._runner, min(self._console.width, _WIDEST), Table.grid(padding=(0, 2))
        state = [f"{duration(monotonic() - self._began)} so far"]
        if runner.working:
            label, state = Text(self._done(), "bold"), [*self._activity(), *state]
            length = max(10, width - len(label) - 3)
            bar.add_row(ProgressBar(runner.total or 1, runner.finished, length, complete_style="cyan"), label)
        lines = [Text(" · ".join(state))]
        if money := self._money():
            lines.append(Text(" · ".join(money)))
        waits = self._waits()
        for style, failing in (("yellow", True), ("dim", False)):
            some = wait_lines([wait for wait in waits if bool(wait.faults) == failing], limit=4)
            lines += [Text(line, style, no_wrap=True, overflow="ellipsis") for line in some]
        below = self._below(self._console.height - len(lines) - 4, width) if self._below else ()
        return Group(Text(), bar, *lines, *below)

    def _waits(self) -> list[Wait]:
        return [] if self._runner.people_watch else self._runner.waits()

    def _done(self) -> str:
        return f"{self._runner.finished:,} of {count(self._runner.total, *self._runner.unit)}"

    def _activity(self) -> list[str]:
        runner = self._runner
        parts = [f"{runner.running:,} {'stopping' if runner.halted else 'under way'}"]
        if runner.stops:
            parts.append(f"{len(runner.stops):,} stopped")
        if missing := runner.not_joined():
            parts.append(f"{listed(missing)} not joined")
        if seconds := runner.seconds_left():
            parts.append(f"about {duration(seconds)} left")
        return parts

    def _money(self) -> list[str]:
        runner, counts, budget = self._runner, self._runner.counts, self._runner.budget
        if runner.people_watch or not (counts or budget.spent):
            return []
        faults = [count(counts["faults"], "failed request")] if counts["faults"] else []
        if budget.cap is not None:
            spent = f"{dollars(budget.spent)} of {dollars(budget.cap)}"
        elif runner.spent is None:
            spent = f"{dollars(budget.spent)} and more at unknown prices" if budget.spent else "cost unknown"
        else:
            spent = f"{dollars(runner.spent)} spent"
        # The dollars are over all runs.
        calls = count(counts["calls"], "call") + " in this run" * bool(runner.earlier.charged)
        return [calls, *faults, spent]
