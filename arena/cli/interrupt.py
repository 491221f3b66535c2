"""Ctrl-C that loses no paid call: the first asks the run to wind down, the second ends it at once."""

import asyncio
import signal
import threading
from collections.abc import Awaitable, Callable
from typing import TypeVar

from arena.errors import Stopped

T = TypeVar("T")


def run_interruptible(main: Callable[[], Awaitable[T]], on_first_interrupt: Callable[[], None]) -> T:
    """Run `main` in a new loop. `on_first_interrupt` is called in that loop; SIGTERM counts as Ctrl-C."""

    async def supervised() -> T:
        loop, task = asyncio.get_running_loop(), asyncio.current_task()
        assert task is not None
        reactions = iter([on_first_interrupt])

        def on_signal(*_: object) -> None:
            loop.call_soon_threadsafe(next(reactions, task.cancel))

        in_main_thread = threading.current_thread() is threading.main_thread()
        signals = (signal.SIGINT, signal.SIGTERM) if in_main_thread else ()
        previous = {number: signal.signal(number, on_signal) for number in signals}
        try:
            return await main()
        except asyncio.CancelledError:
            raise Stopped("interrupted", "interrupted") from None
        finally:
            for number, handler in previous.items():
                signal.signal(number, handler)

    return asyncio.run(supervised())
