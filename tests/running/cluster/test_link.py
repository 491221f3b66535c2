"""Leases, over plain queues: what a worker can no longer do once it has been given up on."""

import asyncio
import pickle

import pytest

from arena.errors import Stopped
from arena.providers.limits.admission import LocalAdmission
from arena.providers.limits.budget import Budget
from arena.record.write import MemorySink
from arena.running.cluster.link import WorkerLink

CLAIM = {
    "provider": "p",
    "model": "m",
    "dollars": 1.0,
    "max_in_flight": None,
    "usual_in_flight": 8,
    "calls_per_minute": None,
}


class Scene:
    """A link, with the test in the worker's place."""

    def __init__(self, cap=10.0, lease=60.0, sink=None):
        self.budget, self.sink = Budget(cap), sink or MemorySink()
        self.down, self.up = asyncio.Queue(), asyncio.Queue()
        self.link = WorkerLink(self.down, self.up, LocalAdmission(self.budget), lease)
        self.running = asyncio.create_task(self.link.run())
        self.lent = asyncio.create_task(self.link.lend(self.sink, "play"))
        self.serial = 0

    def send(self, *messages):
        self.up.put_nowait(pickle.dumps((self.serial, list(messages))))
        self.serial += 1

    async def reply_to(self, number):
        while True:
            for _, method, arguments in pickle.loads(await self.down.get())[1]:
                if method == "reply" and arguments[0] == number:
                    return arguments[2]

    async def ended(self):
        await self.running
        with pytest.raises(Stopped, match="was lost"):
            await self.lent
        for _ in range(10):
            await asyncio.sleep(0)


def write(text):
    return (None, "write", (0, [{"record": text}]))


async def test_a_silent_worker_loses_its_lease_and_can_write_and_reserve_no_more():
    scene = Scene(lease=0.05)
    scene.send(write("in time"))
    await scene.ended()
    scene.send(write("too late"), (1, "reserve", (0, CLAIM)))
    await asyncio.sleep(0.05)
    assert scene.sink.records == [{"record": "in time"}]
    assert scene.budget.reserved == 0


async def test_a_task_that_dask_runs_again_does_not_take_over_the_old_leases():
    scene = Scene()
    scene.send(write("first life"))
    scene.serial = 0
    scene.send(write("second life"))
    await scene.ended()
    assert scene.sink.records == [{"record": "first life"}]


async def test_a_lost_workers_reservations_are_charged_only_if_it_was_cleared_to_send():
    scene = Scene()
    scene.send((1, "reserve", (0, CLAIM)), (2, "reserve", (1, CLAIM)), (3, "stored", (0,)))
    await scene.reply_to(3)
    assert scene.budget.reserved == 2
    scene.send((None, "goodbye", ()))
    await scene.ended()
    assert (scene.budget.spent, scene.budget.reserved) == (1, 0)


async def test_a_reservation_withdrawn_while_it_waits_is_never_granted():
    scene = Scene(cap=1.5)
    scene.send((1, "reserve", (0, CLAIM)), (2, "reserve", (1, CLAIM)))
    scene.send((None, "settle", (1, 0.0, False)), (3, "settle", (0, 0.25, True)))
    await scene.reply_to(3)
    assert (scene.budget.spent, scene.budget.reserved) == (0.25, 0)
    scene.send((None, "goodbye", ()))
    await scene.ended()


async def test_a_request_that_could_not_be_stored_is_not_cleared_to_be_sent():
    class FullDisk:
        def write(self, records):
            raise Stopped("disk", "no room")

    scene = Scene(sink=FullDisk())
    scene.send((1, "reserve", (0, CLAIM)), write("request"), (2, "stored", (0,)))
    assert (await scene.reply_to(2)).reason == "disk"
    scene.send((None, "goodbye", ()))
    await scene.ended()
