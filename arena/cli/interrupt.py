"""Ctrl-C that loses no paid call: the first asks the run to wind down, the second ends it at once."""

import asyncio
import os
import signal
import sys
import threading
from collections.abc import Awaitable, Callable
from typing import TypeVar

from arena.cli.output import discard
from arena.errors import Stopped

T = TypeVar("T")


def run_interruptible(main: Callable[[], Awaitable[T]], on_first_interrupt: Callable[[], None]) -> T:
    """Run `main` in a new loop. `on_first_interrupt` is called in that loop.

    SIGTERM counts as Ctrl-C, and a terminal that closes as a first one.
    """

    async def supervised() -> T:
        loop, task = asyncio.get_running_loop(), asyncio.current_task()
        assert task is not None
        reactions = iter([on_first_interrupt])

        def on_signal(*_: object) -> None:
            loop.call_soon_threadsafe(next(reactions, task.cancel))

        def on_hangup(*_: object) -> None:
            for descriptor in terminals:
                discard(descriptor)
            if wind_down := next(reactions, None):  # the shell and the system may each send one
                loop.call_soon_threadsafe(wind_down)

        terminals = [descriptor for descriptor in (1, 2) if os.isatty(descriptor)]
        handlers = {signal.SIGINT: on_signal, signal.SIGTERM: on_signal}
        if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as under nohup
            handlers[signal.SIGHUP] = on_hangup
        if threading.current_thread() is not threading.main_thread():
            handlers = {}
        previous = {number: signal.signal(number, handler) for number, handler in handlers.items()}
        try:
            return await main()
        except asyncio.CancelledError:
            raise Stopped("interrupted", "interrupted") from None
        finally:
            for number, handler in previous.items():
                signal.signal(number, handler)

    return asyncio.run(supervised())
