"""The calls that a gate has open: what each waits for, and waking those that must stop."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from time import monotonic
from typing import Literal, TypeVar

from arena.errors import Stopped
from arena.providers.limits.admission import CallClaim

Phase = Literal["queued", "answering", "retrying"]
T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Wait:
    """One open call, as a dashboard shows it. At a live table, who is being asked can be a secret."""

    who: str
    model: str  # its spec
    phase: Phase
    why: str
    seconds: float  # since the call was first wanted
    faults: int  # so far
    retry_in: float | None = None


class OpenCall:
    def __init__(self, who: str, claim: CallClaim) -> None:
        self.who = who
        self.claim = claim
        self.phase: Phase = "queued"
        self.faults = 0
        self.last_fault = ""
        self.retry_at = 0.0
        self.stop: Stopped | None = None
        self._began = monotonic()
        self._loop = asyncio.get_running_loop()
        self._alarm: asyncio.Timeout | None = None

    def interrupt(self, stop: Stopped) -> None:
        """End any wait, now or later, with `stop`. A request in flight goes on. Safe from any thread."""
        self.stop = self.stop or Stopped(stop.reason, stop.message)
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(self._ring)

    def _ring(self) -> None:
        if self._alarm and not self._alarm.expired():
            self._alarm.reschedule(0)

    async def wait(self, phase: Phase, start: Callable[[], Awaitable[T]]) -> T:
        if self.stop:
            raise self.stop
        self.phase = phase
        try:
            # A time-out with no time is a way to be cancelled that costs no task of its own.
            async with asyncio.timeout(None) as self._alarm:
                return await start()
        except TimeoutError:
            if self.stop is None:
                raise
            raise self.stop from None
        finally:
            self._alarm = None

    async def back_off(self, seconds: float) -> None:
        self.retry_at = monotonic() + seconds
        await self.wait("retrying", lambda: asyncio.sleep(seconds))

    def shown(self, why_queued: Callable[[CallClaim], str]) -> Wait:
        now, phase = monotonic(), self.phase
        why = why_queued(self.claim) if phase == "queued" else self.last_fault
        retry_in = max(0.0, self.retry_at - now) if phase == "retrying" else None
        return Wait(self.who, self.claim["model"], phase, why, now - self._began, self.faults, retry_in)


def duration(seconds: float) -> str:
    whole = round(seconds)
    if whole < 100:
        return f"{whole} s" if whole or not seconds else "under 1 s"
    return f"{whole / 60:.0f} min" if whole < 6000 else f"{whole / 3600:,.0f} h"
