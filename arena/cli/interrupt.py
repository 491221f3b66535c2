"""Ctrl-C that loses no paid call: the first asks the run to wind down, the second ends it at once."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

from arena.errors import Stopped
from arena.support.signals import on_interrupts

T = TypeVar("T")


def run_interruptible(main: Callable[[], Awaitable[T]], on_first_interrupt: Callable[[], None]) -> T:
    """Run `main` in a new loop. `on_first_interrupt` is called in that loop."""

    async def supervised() -> T:
        task = asyncio.current_task()
        assert task is not None
        try:
            with on_interrupts(on_first_interrupt, task.cancel):
                return await main()
        except asyncio.CancelledError:
            raise Stopped("interrupted", "interrupted") from None

    return asyncio.run(supervised())
