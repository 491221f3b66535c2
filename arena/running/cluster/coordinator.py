"""Keeping a link to every worker of a Dask cluster, as they come and go, and handing out work."""

import asyncio
import logging
import secrets
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, suppress
from functools import partial
from time import monotonic
from typing import Any

import distributed

from arena.agents.settings import PlayerSettings
from arena.engine.errors import InputError
from arena.errors import Stopped
from arena.providers.limits.admission import Admission
from arena.providers.limits.waiting import Wait
from arena.providers.types import Question
from arena.record.format import Record
from arena.record.transcript import Transcript
from arena.record.write import Sink
from arena.running.cluster.channel import queues
from arena.running.cluster.link import WorkerLink
from arena.running.cluster.worker import serve
from arena.running.job import Job
from arena.support.text import count, one_line

CONNECT_SECONDS = 10.0
WORKERLESS_SECONDS = 600.0  # a batch system can take minutes to start a worker
_CONNECTING_SECONDS = 30.0
_POLL_SECONDS = 0.5
_GOODBYE_SECONDS = 3.0
_NO_SCHEDULER = ("cluster", "the Dask scheduler is gone; start it again")


@asynccontextmanager
async def cluster_at(
    address: str, admission: Admission, note: Callable[[str], None]
) -> AsyncIterator["Cluster"]:
    if not address.strip():  # Dask would start a cluster of its own, open to the network
        raise InputError("--dask needs the scheduler's address, such as tcp://127.0.0.1:8786")
    try:
        client = await distributed.Client(
            address, asynchronous=True, set_as_default=False, timeout=CONNECT_SECONDS
        )
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {address} ({error}); check the address") from None
    async with AsyncExitStack() as stack:
        for log in map(logging.getLogger, ("distributed.client", "distributed.batched")):
            log.addFilter(_is_no_traceback)
            stack.callback(log.removeFilter, _is_no_traceback)
        stack.push_async_callback(client.close)
        yield await stack.enter_async_context(aclosing(Cluster(client, admission, note)))


def _is_no_traceback(record: logging.LogRecord) -> bool:
    """Dask logs a traceback for a lost scheduler, which we report in one line."""
    return record.levelno < logging.ERROR and not record.exc_info


class Cluster:
    def __init__(self, client: Any, admission: Admission, note: Callable[[str], None]) -> None:
        self._client = client
        self._admission = admission
        self._note = note
        self._link_tasks: dict[str, asyncio.Task[None]] = {}  # by the worker's address
        self._ready: dict[str, WorkerLink] = {}
        self._rejected: dict[str, str] = {}  # with the reason
        self._checks: list[tuple[PlayerSettings, str]] = []  # which a worker that joins later must pass too
        self._stop: Stopped | None = None
        self._connecting_ends = monotonic() + _CONNECTING_SECONDS
        self._polling = asyncio.create_task(self._poll())

    async def check(self, player: PlayerSettings, game: str) -> None:
        """A worker that cannot seat the player is left out. That is an error only if all are."""
        self._checks.append((player, game))
        for address, link in list(self._ready.items()):
            try:
                with suppress(Stopped):  # it has just been lost
                    await link.channel.call("check", [(player, game)])
            except InputError as error:
                self._leave_out(address, error)
                link.channel.say_goodbye()
        await self._least_loaded()

    async def ask(self, sink: Sink, player: PlayerSettings, question: Question, place: Record) -> None:
        await self._lend(sink, "ask", player, question, place)

    async def play(self, sink: Sink, job: Job, so_far: Transcript) -> None:
        await self._lend(sink, "play", job, so_far)

    async def _lend(self, sink: Sink, method: str, *arguments: object) -> None:
        try:
            link = await self._least_loaded()
        except InputError as error:
            raise Stopped("cluster", str(error)) from None
        try:
            await link.lend(sink, method, *arguments)
        except Stopped:
            if link.channel.ended:  # every link runs through the scheduler, so that may be what was lost
                await asyncio.sleep(_POLL_SECONDS)
                if self._scheduler_is_gone():
                    raise Stopped(*_NO_SCHEDULER) from None
            raise

    def _scheduler_is_gone(self) -> bool:
        if gone := self._client.status != "running":
            self.stop(Stopped(*_NO_SCHEDULER))
        return bool(gone)

    def stop(self, stop: Stopped) -> None:
        self._stop = self._stop or stop
        for link in self._ready.values():
            link.channel.tell("stop", stop)

    def waits(self) -> list[Wait]:
        return [wait for link in self._ready.values() for wait in link.waits]

    async def aclose(self) -> None:
        self._polling.cancel()
        self._stop = self._stop or Stopped("cluster", "the run has ended")
        for link in self._ready.values():
            link.channel.say_goodbye()
        tasks = list(self._link_tasks.values())
        if tasks:
            await asyncio.wait(tasks, timeout=_GOODBYE_SECONDS)
        for task in tasks:
            task.cancel()
        await asyncio.gather(self._polling, *tasks, return_exceptions=True)

    async def _least_loaded(self) -> WorkerLink:
        try:
            async with asyncio.timeout(WORKERLESS_SECONDS):
                while not self._stop and (not self._links() or self._still_connecting()):
                    if self._rejected and not self._link_tasks:
                        raise InputError(next(iter(self._rejected.values())))
                    await asyncio.sleep(0.05)
        except TimeoutError:
            raise Stopped("cluster", "the cluster has no workers; start some") from None
        if self._stop:
            raise Stopped(self._stop.reason, self._stop.message)
        return min(self._links(), key=lambda link: len(link.sinks))

    def _links(self) -> list[WorkerLink]:
        """One that has just ended is the idlest of all, and would be handed its own matches again."""
        return [link for link in self._ready.values() if not link.channel.ended]

    def _still_connecting(self) -> bool:
        """Work waits while workers connect, or the first to answer would get all the matches."""
        return len(self._ready) < len(self._link_tasks) and monotonic() < self._connecting_ends

    async def _poll(self) -> None:
        known = None
        while True:
            try:
                workers = set(() if self._scheduler_is_gone() else await self._client.nthreads())
            except Exception:  # Dask has many ways to say that its connection has closed
                self.stop(Stopped(*_NO_SCHEDULER))
                workers = set()
            if len(workers) != known and not self._stop:
                known = len(workers)
                self._note(
                    f"The cluster has {count(known, 'worker')}." + ("" if known else " Waiting for one.")
                )
            for address in self._link_tasks.keys() - workers:
                if not self._link_tasks[address].cancelling():
                    self._link_tasks[address].cancel()
            for address in () if self._stop else workers - self._link_tasks.keys() - self._rejected.keys():
                task = self._link_tasks[address] = asyncio.create_task(self._connect(address))
                task.add_done_callback(partial(self._link_tasks.pop, address))
            await asyncio.sleep(_POLL_SECONDS)

    async def _connect(self, address: str) -> None:
        """One worker's link, from start to end."""
        up, down = (f"arena-{secrets.token_hex(8)}" for _ in range(2))
        async with queues(self._client, down, up) as (outgoing, incoming):
            task = self._client.submit(serve, up, down, workers=[address], pure=False)
            try:
                await self._run_link(address, WorkerLink(outgoing, incoming, self._admission), task)
            finally:
                with suppress(Exception):  # the scheduler may be gone
                    task.release()

    async def _run_link(self, address: str, link: WorkerLink, task: Any) -> None:
        parts = [asyncio.ensure_future(part) for part in (link.run(), self._use(address, link), task)]
        try:
            done, _ = await asyncio.wait(parts, return_when=asyncio.FIRST_COMPLETED)
            for error in filter(None, (part.exception() for part in done)):
                lost = isinstance(error, Stopped | distributed.KilledWorker) or self._scheduler_is_gone()
                if not (lost or self._stop):
                    self._leave_out(address, error)
        finally:
            self._ready.pop(address, None)
            link.channel.say_goodbye()
            try:
                await asyncio.wait(parts[:1], timeout=_GOODBYE_SECONDS)
            finally:
                for part in parts:
                    part.cancel()
            await asyncio.gather(*parts, return_exceptions=True)

    def _leave_out(self, address: str, error: BaseException) -> None:
        self._ready.pop(address, None)
        self._rejected[address] = one_line(f"the worker at {address} cannot play: {error}")
        self._note(f"Left out, {self._rejected[address]}")

    async def _use(self, address: str, link: WorkerLink) -> None:
        passed = None
        while passed != len(self._checks):
            passed = len(self._checks)
            await link.channel.call("check", self._checks.copy())
        self._ready[address] = link
        if self._stop:
            link.channel.say_goodbye()
        while True:
            link.waits = await link.channel.call("waits")
            await asyncio.sleep(_POLL_SECONDS)
