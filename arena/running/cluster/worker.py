"""A worker's side: do the work that it is handed, and ask the coordinator before every call."""

import asyncio
from collections.abc import Sequence
from itertools import count

from arena.agents.services import Services
from arena.agents.settings import PlayerSettings
from arena.errors import Stopped
from arena.providers.gate import Gate
from arena.providers.limits.admission import CallClaim
from arena.providers.limits.waiting import Wait
from arena.record.format import Record
from arena.running.cluster.channel import Channel, Queue, queues
from arena.running.executors import InLoop
from arena.support.workers import ProcessPool


def serve(up: str, down: str) -> None:
    """The Dask task. It lasts as long as the run, on an event loop of its own."""
    import distributed

    worker = distributed.get_worker()
    distributed.secede()  # it mostly waits, so the worker keeps its thread for other users

    async def connected() -> None:
        client = distributed.Client(
            worker.scheduler.address, asynchronous=True, set_as_default=False, security=worker.security
        )
        async with client, queues(client, up, down) as (outgoing, incoming):
            await Worker(outgoing, incoming, worker.state.nthreads).run()

    asyncio.run(connected())


class Worker:
    """Plays matches for the coordinator, which can call its public methods."""

    def __init__(self, up: Queue, down: Queue, bot_workers: int) -> None:
        self._channel = Channel(up, down, self)
        self._bot_workers = ProcessPool(bot_workers)
        self._here = InLoop(Services(Gate(admission=_RemoteAdmission(self._channel)), self._bot_workers))

    async def run(self) -> None:
        with self._bot_workers:
            async with self._here.services:
                await self._channel.run()

    async def check(self, players: Sequence[tuple[PlayerSettings, str]]) -> None:
        for player, game in players:
            await self._here.check(player, game)

    async def do(self, lease: int, method: str, *arguments: object) -> None:
        """Call `ask` or `play` of an executor here, and send the records that it writes to the lease."""
        await getattr(self._here, method)(_Stream(self._channel, lease), *arguments)

    async def waits(self) -> list[Wait]:
        return self._here.waits()

    def stop(self, stop: Stopped) -> None:
        self._here.stop(stop)


class _Stream:
    def __init__(self, channel: Channel, lease: int) -> None:
        self._channel = channel
        self._lease = lease

    def write(self, records: Sequence[Record]) -> None:
        self._channel.tell("write", self._lease, records)


class _RemoteAdmission:
    """Tickets are numbered here, so that one can be handed back before it is known to be granted."""

    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._grants = count()

    async def reserve(self, claim: CallClaim) -> int:
        grant = next(self._grants)
        try:
            await self._channel.call("reserve", grant, claim)
        except asyncio.CancelledError:
            await self.settle(grant, 0.0)
            raise
        return grant

    async def stored(self, grant: int) -> None:
        await self._channel.call("stored", grant)

    async def settle(self, grant: int, dollars: float | None, answered: bool = False) -> None:
        self._channel.tell("settle", grant, dollars, answered)

    async def slow_down(self, grant: int, seconds: float) -> None:
        self._channel.tell("slow_down", grant, seconds)

    def why(self, claim: CallClaim) -> str:
        return ""
