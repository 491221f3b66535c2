"""Calls between the coordinator and one worker, in order, over two of the scheduler's queues.

Going through the scheduler means that neither side opens a port, and that the cluster's TLS covers it.
"""

import asyncio
import inspect
import pickle
from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager, suppress
from itertools import count
from typing import Any, Protocol

from arena.errors import Stopped

LEASE_SECONDS = 60.0  # of silence, after which each side takes the other for dead
_HEARTBEAT_SECONDS = 1.0

Message = tuple[int | None, str, tuple[Any, ...]]  # a number if a reply is wanted, a method, its arguments


class Queue(Protocol):
    async def put(self, value: bytes) -> None: ...

    async def get(self) -> bytes: ...


@asynccontextmanager
async def queues(client: Any, outgoing: str, incoming: str) -> AsyncIterator[tuple[Queue, Queue]]:
    import distributed

    pair = await distributed.Queue(outgoing, client=client), await distributed.Queue(incoming, client=client)
    try:
        yield pair
    finally:
        with suppress(Exception):  # the scheduler may be gone
            for queue in pair * 2:  # Dask counts one use for making a queue, and one for awaiting it
                queue.close()


def lost_worker() -> Stopped:
    return Stopped("worker", "a worker of the cluster was lost; look at its log")


class Channel:
    """One end of the connection between the coordinator and a worker.

    The other side calls the methods of `handler`. Once `run` has ended, nothing more is heard from it.
    """

    def __init__(
        self, outgoing: Queue, incoming: Queue, handler: object, lease: float = LEASE_SECONDS
    ) -> None:
        self._outgoing = outgoing
        self._incoming = incoming
        self._handler = handler
        self._lease = lease
        self._unsent: list[Message] = []
        self._changed = asyncio.Event()
        self._numbers = count()
        self._replies: dict[int, asyncio.Future[Any]] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self.ended = False

    def tell(self, method: str, *arguments: object, number: int | None = None) -> None:
        if not self.ended:
            self._unsent.append((number, method, arguments))
            self._changed.set()

    async def call(self, method: str, *arguments: object) -> Any:
        if self.ended:
            raise lost_worker()
        number = next(self._numbers)
        reply = self._replies[number] = asyncio.get_running_loop().create_future()
        self.tell(method, *arguments, number=number)
        try:
            return await reply
        finally:
            del self._replies[number]

    async def run(self) -> None:
        """Until the other side says goodbye, falls silent or turns out to have started over."""
        pumps = [asyncio.create_task(self._send()), asyncio.create_task(self._receive())]
        try:
            await asyncio.wait(pumps, return_when=asyncio.FIRST_COMPLETED)
        finally:
            self.ended = True
            for reply in self._replies.values():
                if not reply.done():
                    reply.set_exception(lost_worker())
            for task in (*pumps, *self._tasks):
                task.cancel()
            await asyncio.gather(*pumps, *self._tasks, return_exceptions=True)

    def say_goodbye(self) -> None:
        """Both sides' `run` ends, once all that was told before has been sent."""
        self.tell("goodbye")

    async def _send(self) -> None:
        for serial in count():
            with suppress(TimeoutError):
                async with asyncio.timeout(_HEARTBEAT_SECONDS):
                    await self._changed.wait()
            self._changed.clear()
            batch, self._unsent = self._unsent, []
            await self._outgoing.put(pickle.dumps((serial, batch)))
            if any(method == "goodbye" for _, method, _ in batch):
                return

    async def _receive(self) -> None:
        for expected in count():
            async with asyncio.timeout(self._lease):
                serial, batch = pickle.loads(await self._incoming.get())
            if serial != expected:  # a batch was lost, or Dask ran the worker's task again
                return
            for number, method, arguments in batch:
                if method == "goodbye":
                    return
                self._handle(number, method, arguments)

    def _handle(self, number: int | None, method: str, arguments: tuple[Any, ...]) -> None:
        if method == "reply":
            call, result, error = arguments
            if (reply := self._replies.get(call)) and not reply.done():
                reply.set_exception(error) if error else reply.set_result(result)
        elif inspect.isawaitable(work := getattr(self._handler, method)(*arguments)):
            task = asyncio.create_task(self._answer(number, work))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)

    async def _answer(self, number: int | None, work: Awaitable[object]) -> None:
        try:
            result, error = await work, None
        except Exception as failure:
            result, error = None, failure
        if number is not None:
            self.tell("reply", number, result, error)
