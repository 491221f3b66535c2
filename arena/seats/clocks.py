"""How long each outside seat has had its decision, and the time-out of those that take too long."""

import asyncio
from collections.abc import Callable


class Clocks:
    """The seats' clocks. `limit` gives a seat's seconds for a move; with None its clock only counts."""

    def __init__(self, limit: Callable[[int], float | None], on_time_out: Callable[[int], None]) -> None:
        self._limit = limit
        self._on_time_out = on_time_out
        self._started: dict[int, float] = {}
        self._alarms: dict[int, asyncio.TimerHandle] = {}

    def run(self, seat: int) -> None:
        """Start the seat's clock, unless it is running."""
        if seat not in self._started:
            loop = asyncio.get_running_loop()
            self._started[seat] = loop.time()
            if (limit := self._limit(seat)) is not None:
                self._alarms[seat] = loop.call_later(limit, self._on_time_out, seat)

    def reset(self, seat: int) -> None:
        self._started.pop(seat, None)
        if alarm := self._alarms.pop(seat, None):
            alarm.cancel()

    def used(self, seat: int) -> float | None:
        return asyncio.get_running_loop().time() - self._started[seat] if seat in self._started else None

    def left(self, seat: int) -> float | None:
        used, limit = self.used(seat), self._limit(seat)
        return None if used is None or limit is None else round(max(0.0, limit - used), 1)
