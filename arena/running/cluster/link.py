"""The coordinator's side of one worker: the leases that it holds, and the money that it has reserved."""

import asyncio
from itertools import count
from typing import Any

from arena.errors import Stopped
from arena.providers.limits.admission import Admission, CallClaim
from arena.providers.limits.waiting import Wait
from arena.record.format import Record
from arena.record.write import Sink
from arena.running.cluster.channel import LEASE_SECONDS, Channel, Queue


class WorkerLink:
    """The coordinator's tie to one worker. When it ends, so do its leases, and nothing more is read.

    The worker calls the methods from `write` on.
    """

    def __init__(self, down: Queue, up: Queue, admission: Admission, lease: float = LEASE_SECONDS) -> None:
        self.channel = Channel(down, up, self, lease)
        self.sinks: dict[int, Sink] = {}  # by lease
        self.waits: list[Wait] = []  # as the worker last told them
        self._leases = count()
        self._admission = admission
        self._asking: dict[int, asyncio.Task[Any] | None] = {}
        self._granted: dict[int, int] = {}  # our tickets, by the worker's
        self._cleared: set[int] = set()  # those that it was told it may send
        self._full: Stopped | None = None

    async def run(self) -> None:
        try:
            await self.channel.run()
        finally:  # a call that may have been sent counts as spent, as it does in its transcript
            for grant in list(self._granted):
                await self.settle(grant, None if grant in self._cleared else 0.0, answered=False)

    async def lend(self, sink: Sink, method: str, *arguments: object) -> None:
        """Call the worker, and let it write to `sink` until it answers."""
        lease = next(self._leases)
        self.sinks[lease] = sink
        try:
            await self.channel.call("do", lease, method, *arguments)
        finally:
            del self.sinks[lease]

    def write(self, lease: int, records: list[Record]) -> None:
        try:
            if sink := self.sinks.get(lease):
                sink.write(records)
        except Stopped as stop:
            self._full = stop

    async def reserve(self, grant: int, claim: CallClaim) -> None:
        self._asking[grant] = asyncio.current_task()
        try:
            self._granted[grant] = await self._admission.reserve(claim)
        finally:
            del self._asking[grant]

    async def stored(self, grant: int) -> None:
        """Messages keep their order, so the request's record has been through `write` by now."""
        if self._full:
            raise self._full
        self._cleared.add(grant)

    async def settle(self, grant: int, dollars: float | None, answered: bool) -> None:
        self._cleared.discard(grant)
        if asking := self._asking.get(grant):
            asking.cancel()
        elif grant in self._granted:
            await self._admission.settle(self._granted.pop(grant), dollars, answered)

    async def slow_down(self, grant: int, seconds: float) -> None:
        await self._admission.slow_down(self._granted[grant], seconds)
