"""Holding a request until something that it may know has happened."""

import asyncio
from collections.abc import Callable


class LongPoll:
    """A waiter returns only when its own condition holds, so another seat's secret never ends its wait."""

    def __init__(self) -> None:
        self._waiters: dict[asyncio.Future[None], Callable[[], bool]] = {}

    def announce(self, to_all: bool = False) -> None:
        for waiter, ready in self._waiters.items():
            if not waiter.done() and (to_all or ready()):
                waiter.set_result(None)

    async def wait_for(self, ready: Callable[[], bool], seconds: float | None = None) -> None:
        if ready():
            return
        waiter = asyncio.get_running_loop().create_future()
        self._waiters[waiter] = ready
        try:
            await asyncio.wait([waiter], timeout=seconds)
        finally:
            del self._waiters[waiter]
