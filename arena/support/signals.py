"""The ways in which a run is told to stop, all turned into one orderly wind-down."""

import asyncio
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path


def discard(descriptor: int) -> None:
    """From now on, what is written there goes nowhere and cannot fail."""
    with Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), descriptor)


@contextmanager
def on_interrupts(first: Callable[[], object], again: Callable[[], object]) -> Iterator[None]:
    """Call `first` at Ctrl-C, SIGTERM or a closed terminal, and `again` at a later signal, in the loop."""
    loop, reactions = asyncio.get_running_loop(), iter([first])
    terminals = [descriptor for descriptor in (1, 2) if os.isatty(descriptor)]

    def on_signal(*_: object) -> None:
        loop.call_soon_threadsafe(next(reactions, again))

    def on_hangup(*_: object) -> None:
        for descriptor in terminals:
            discard(descriptor)
        if wind_down := next(reactions, None):  # the shell and the system may each send one
            loop.call_soon_threadsafe(wind_down)

    handlers = {signal.SIGINT: on_signal, signal.SIGTERM: on_signal}
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as under nohup
        handlers[signal.SIGHUP] = on_hangup
    if threading.current_thread() is not threading.main_thread():
        handlers = {}
    previous = {number: signal.signal(number, handler) for number, handler in handlers.items()}
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
