"""Showing who is waiting on a model, why, and for how long."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, nullcontext
from time import monotonic
from typing import Protocol

from rich.console import Console
from rich.live import Live
from rich.text import Text

from arena.engine.words import listed
from arena.providers.limits.waiting import Wait, duration
from arena.support.text import count, one_line

_STYLES = {"retrying": "yellow", "queued": "cyan", "answering": "dim"}  # the most worrying first
_WORTH_A_LINE = {"retrying": 0.0, "queued": 10.0, "answering": 60.0}  # seconds, where lines cannot be redrawn
_SECONDS_BETWEEN_LINES = 30.0
_MOST_NAMED = 3


def wait_lines(waits: Sequence[Wait], limit: int = 6) -> list[str]:
    """One line for each model and reason, so that hundreds of calls take a few."""
    return [line for line, _ in _styled_lines(waits, limit)]


def _styled_lines(waits: Sequence[Wait], limit: int) -> list[tuple[str, str]]:
    groups: defaultdict[tuple[str, str], list[Wait]] = defaultdict(list)
    for wait in waits:
        groups[wait.phase, wait.model].append(wait)
    order = sorted(groups, key=lambda key: (list(_STYLES).index(key[0]), key[1]))
    shown = order if len(order) <= limit else order[: limit - 1]
    lines = [(_line(groups[key]), _STYLES[key[0]]) for key in shown]
    if rest := sum(len(groups[key]) for key in order[len(shown) :]):
        lines.append((f"and {count(rest, 'more call')}", "dim"))
    return lines


def _line(waits: list[Wait]) -> str:
    oldest = max(waits, key=lambda wait: wait.seconds)
    names = sorted({wait.who for wait in waits})
    who = listed(names) if len(names) == len(waits) <= _MOST_NAMED else count(len(waits), "call")
    waited = duration(oldest.seconds)
    if oldest.phase == "retrying":
        soonest = duration(min(wait.retry_in or 0.0 for wait in waits))
        state = f"{oldest.why}, {count(oldest.faults, 'failure')} in {waited}, next try in {soonest}"
    elif oldest.phase == "queued":
        state = f"queued for {waited}" + (f", {oldest.why}" if oldest.why else "")
    else:
        state = f"answering for {waited}" + (f", try {oldest.faults + 1}" if oldest.faults else "")
    return one_line(f"{oldest.model} ({who}): {state}")


class HasWaits(Protocol):
    """A gate, or a run that has several."""

    def waits(self) -> list[Wait]: ...


class WaitsView:
    """A renderable that reads the gate afresh each time it is drawn."""

    def __init__(self, gate: HasWaits, hidden: Callable[[], bool] = lambda: False, limit: int = 6) -> None:
        self._gate = gate
        self._hidden = hidden
        self._limit = limit

    def __rich__(self) -> Text:
        lines = [] if self._hidden() else _styled_lines(self._gate.waits(), self._limit)
        return Text("\n", no_wrap=True, overflow="ellipsis").join(Text(*line) for line in lines)


@asynccontextmanager
async def showing_waits(
    gate: HasWaits, console: Console, hidden: Callable[[], bool] = lambda: False
) -> AsyncIterator[None]:
    """Keep the waits in view below whatever `console` prints. In a log, only troubles get a line."""
    live = console.is_terminal and not console.is_dumb_terminal
    logger = None if live else asyncio.create_task(_log_troubles(gate, console, hidden))
    try:
        with Live(WaitsView(gate, hidden), console=console, transient=True) if live else nullcontext():
            yield
    finally:
        if logger:
            logger.cancel()


async def _log_troubles(gate: HasWaits, console: Console, hidden: Callable[[], bool]) -> None:
    quiet_until = 0.0
    while True:
        await asyncio.sleep(0.25)
        if monotonic() >= quiet_until and not hidden():
            troubles = [wait for wait in gate.waits() if wait.seconds >= _WORTH_A_LINE[wait.phase]]
            for line in wait_lines(troubles):
                console.print(Text(line), soft_wrap=True)
                quiet_until = monotonic() + _SECONDS_BETWEEN_LINES
