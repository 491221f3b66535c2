"""Keeping every lane full until nothing is left that can be done, under one budget and one policy."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Callable, Iterable, Iterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import Protocol, TypeVar

from arena.agents.player import Player
from arena.agents.services import Services
from arena.agents.settings import PlayerSettings
from arena.errors import Stopped, require_extra
from arena.providers.gate import Gate
from arena.providers.limits.admission import LocalAdmission
from arena.providers.limits.budget import Budget
from arena.providers.limits.waiting import Wait
from arena.record.format import Record
from arena.record.ledger import Ledger
from arena.record.spend import Spend
from arena.record.transcript import Transcript
from arena.record.write import Sink
from arena.running.executors import INTERRUPTED, Executor, InLoop, play_in_worker
from arena.running.job import Job, MatchFile
from arena.running.lane import Lane, PlayerCooldowns, Work
from arena.running.open_files import files_allowed
from arena.support.machine import cores
from arena.support.text import count
from arena.support.workers import ProcessPool

__all__ = ["OUTSIDE", "Runner", "Work"]

T = TypeVar("T")

OUTSIDE = ("human", "remote")  # the kinds of player that are not run by the arena
_MAX_RESTARTS = 5  # work that loses more workers or requests than this is probably their cause
_LOOK_AGAIN_SECONDS = 0.5  # players start failing, and end their cooldown, with time alone
_FEW_MATCHES = 4  # so many matches of bots are over before worker processes have started


class Pacer(Protocol):
    """Holds back work that the money left is unlikely to finish."""

    refusal: Stopped | None  # set when even an idle run cannot afford the next piece

    def look_again(self, running: Iterable[Work]) -> None:
        """Called before each round of `admits`."""

    def admits(self, work: Work) -> bool: ...


class Runner:
    """Make it, `charge` it what was spent before, and while it is `opened`, `add` work and `run`.

    Its public fields are what a display shows. `unit` names one piece of work, and several.
    """

    def __init__(self, budget: float | None = None, unit: tuple[str, str] = ("match", "matches")) -> None:
        self.budget = Budget(budget)
        self.unit = unit
        self.finished = self.total = 0
        self.working = False  # not while the players are checked
        self.notes: list[str] = []  # only ever added to
        self.counts: Counter[str] = Counter()  # of this run's calls, faults and unpriced calls
        self.earlier = Spend()
        self.halted: Stopped | None = None
        self.stops: dict[str, Stopped] = {}  # why each piece that stopped in this run did, by its name
        self.pacer: Pacer | None = None
        self.not_joined: Callable[[], list[str]] = list  # the invited players that have yet to come
        self.people_watch = False  # calls and spend would tell a person at a table who is being asked
        self.stack = AsyncExitStack()  # closed when `opened` ends
        self.on_stop: list[Callable[[Stopped], None]] = []
        self._calling: list[Executor] = []  # each executor that has open calls of its own to show
        self._lanes: list[Lane] = []
        self._files = 0
        self.cooldowns = PlayerCooldowns()
        self._out_of_money: Stopped | None = None
        self._restarts: Counter[str] = Counter()
        self._noted: set[object] = set()
        self._error: Exception | None = None
        self._changed = asyncio.Event()
        self._workers = ProcessPool(cores())
        self._bot_tables = ProcessPool(cores())  # apart, so that no match waits behind a whole one of bots

    def charge(self, earlier: Spend) -> None:
        """Count the calls of earlier runs against the budget."""
        self.earlier += earlier
        self.budget.spent += earlier.charged

    @asynccontextmanager
    async def opened(
        self, dask: str | None = None, outside: Callable[[PlayerSettings], Player] | None = None
    ) -> AsyncIterator[None]:
        """A `Stopped` that ends the block ends the run. `outside` seats a program's own agents."""
        async with self.stack as stack:
            admission = LocalAdmission(self.budget)
            stack.enter_context(self._bot_tables)
            gate, workers = Gate(self.budget.cap, admission=admission), stack.enter_context(self._workers)
            self.services = await stack.enter_async_context(Services(gate, workers, outside))
            self.here = InLoop(self.services)
            self._anywhere = self._for_outsiders = self._opened(self.here)
            if dask is not None:
                require_extra("dask", "distributed", "--dask")
                from arena.running.cluster.coordinator import cluster_at

                cluster = await stack.enter_async_context(cluster_at(dask, admission, self.note))
                self._anywhere = self._opened(cluster)
            self._calling = list(dict.fromkeys([self.here, self._anywhere]))
            try:
                yield
            except Stopped as stop:
                self.stop(stop)

    def seat_outsiders_at(self, executor: Executor) -> None:
        """Have this executor do all work in which a person or a remote program takes part."""
        self._for_outsiders = self._opened(executor)

    def _opened(self, executor: Executor) -> Executor:
        self.on_stop.append(executor.stop)
        if self.halted:
            executor.stop(self.halted)
        return executor

    def executor_for(self, players: Iterable[PlayerSettings]) -> Executor:
        return self._for_outsiders if any(player.kind in OUTSIDE for player in players) else self._anywhere

    async def check(self, entrants: Iterable[tuple[str, PlayerSettings]], here: bool = False) -> None:
        """Raise `InputError` for a player that cannot be seated at its game. Makes no call.

        `here` is for those who sit with outsiders, and so play on this machine even if there is a cluster.
        """
        for game, player in entrants:
            if player.kind in ("model", "file"):
                await (self.here if here else self._anywhere).check(player, game)

    def add(self, works: Iterable[Work], at_once: int, done: int = 0) -> None:
        """Add a lane, also while the run goes on. `done` is how many such pieces earlier runs finished."""
        lane = Lane(works, at_once)
        self.finished, self.total = self.finished + done, self.total + done + len(lane.pending)
        if not lane.pending:
            return
        # A socket for each seat, and two files, since a match that waits out an outage gives up its place.
        each, wanted = max(len(work.names) for work in lane.pending) + 2, min(at_once, len(lane.pending))
        lane.capacity = max(1, (files_allowed(self._files + wanted * each) - self._files) // each)
        self._files += lane.capacity * each
        if lane.capacity < wanted:
            allowed = count(lane.capacity, *self.unit)
            self.note(f"The limit of open files allows {allowed} at once; `ulimit -n` raises it.")
        if self._out_of_money:
            self.cooldowns.suspend(lane.models)
        self._lanes.append(lane)
        self._changed.set()

    async def run(self) -> None:
        """Do all that can be done. Afterwards `stopped` says why anything is left."""
        self.working = True
        async with asyncio.TaskGroup() as tasks:
            while True:
                for lane, work in () if self.halted else self._starts():
                    tasks.create_task(self._do(lane, work))
                if not self.running:
                    break
                self._changed.clear()
                timer = asyncio.get_running_loop().call_later(_LOOK_AGAIN_SECONDS, self._changed.set)
                await self._changed.wait()
                timer.cancel()
        if self._error:
            raise self._error

    def stop(self, stop: Stopped) -> None:
        """Start nothing more, and stop each piece of work once its calls in flight are written."""
        if self.halted is None:
            self.halted = stop
            self._bot_tables.request_stop()
            for tell in self.on_stop:
                tell(stop)

    def interrupt(self) -> None:
        self.stop(Stopped(*INTERRUPTED))

    def note(self, line: str) -> None:
        self.notes.append(line)

    async def compute(self, function: Callable[..., T], *arguments: object) -> T:
        """Call a function in a worker process."""
        return await asyncio.wrap_future(self._workers.submit(function, *arguments))

    async def play(
        self,
        job: Job,
        path: Path,
        opening: Sequence[Record],
        ledger: Ledger,
        digest: Callable[[Transcript], T],
        on_stored: Callable[[Sequence[Record]], None] | None = None,
    ) -> tuple[T, Stopped | None]:
        """Play the match at `path` on, or begin it with `opening`. Returns its digest, and why it stopped."""
        players = job.seated.values()
        scripted = all(player.kind == "bot" for player in players)
        if scripted and self._anywhere is self.here and not job.asked and self.total > _FEW_MATCHES:
            playing = self._bot_tables.submit(play_in_worker, job, path, opening, digest)
            return await asyncio.wrap_future(playing)
        with MatchFile(path, None if scripted else ledger) as file:  # bots cost nothing, and repeat exactly
            so_far, sink = file.begin(opening), WatchedSink(self, file, job.players, on_stored)
            try:
                await self.executor_for(players).play(sink, job, so_far)
            except Stopped as stop:
                return digest(file.so_far()), stop
            return digest(file.so_far()), sink.refused

    @property
    def running(self) -> int:
        return sum(len(lane.running) for lane in self._lanes)

    @property
    def spent(self) -> float | None:
        """Dollars over all runs, or None if some call had no known cost."""
        return None if self.earlier.unpriced or self.counts["unpriced"] else self.budget.spent

    @property
    def stopped(self) -> Stopped | None:
        """Why some work is unfinished, or None if none is."""
        if self.working and self.finished == self.total:
            return None
        return self.halted or self._out_of_money or next(iter(self.stops.values()), None)

    def waits(self) -> list[Wait]:
        return [wait for executor in self._calling for wait in executor.waits()]

    def seconds_left(self) -> float | None:
        """None when there is no telling: before each lane has timed a piece, or while a player fails."""
        times = [lane.seconds_left() for lane in self._lanes]
        if None in times or self.halted or self.cooldowns.failing() or self.cooldowns.out():
            return None
        return max(filter(None, times), default=0.0)

    def _starts(self) -> Iterator[tuple[Lane, Work]]:
        pacer = self.pacer
        if pacer:
            pacer.look_again(work for lane in self._lanes for work in lane.running)
        for lane in self._lanes:
            for work in lane.starts(self.cooldowns, pacer.admits if pacer else bool):
                yield lane, work
        if pacer and pacer.refusal:
            self._apply_stop(pacer.refusal)
            yield from self._starts()  # the work without a model

    async def _do(self, lane: Lane, work: Work) -> None:
        was_new, work.begun, finished = not work.begun, True, False
        self.stops.pop(work.name, None)
        try:
            await work.do()
            finished = True
            self.finished += 1
            self.cooldowns.finished(work.names)
        except Stopped as stop:
            self.stops[work.name] = stop.with_traceback(None)
            if stop.player:
                self.cooldowns.stopped(stop.player, stop, was_new)
            if self._worth_another_try(work, stop):
                lane.pending.appendleft(work)
            self._apply_stop(stop)
            self._note_stop(work, stop)
        except Exception as error:  # raised only once the others' calls in flight are written
            self._error = self._error or error
            self.stop(Stopped("error", "other work met an error"))
        lane.end(work, whole=was_new and finished)
        self._changed.set()

    def _worth_another_try(self, work: Work, stop: Stopped) -> bool:
        if stop.reason == "outage" and not self.cooldowns.failing().isdisjoint(work.names):
            return True  # after the cooldown, if other work keeps the run going for so long
        self._restarts[work.name] += 1
        return stop.reason in ("outage", "worker") and self._restarts[work.name] < _MAX_RESTARTS

    def _apply_stop(self, stop: Stopped) -> None:
        """What one piece's stop means for the others."""
        if stop.reason in ("disk", "changed", "cluster"):
            self.stop(stop)
        elif stop.reason == "budget":
            # Open work goes on while a call still fits, and work without a model costs nothing.
            self._out_of_money = stop
            self.cooldowns.suspend({name for lane in self._lanes for name in lane.models})

    def _note_stop(self, work: Work, stop: Stopped) -> None:
        """Once for each cause, which may stop hundreds of pieces, and only if the run goes on."""
        cause = (stop.reason, None if stop.reason == "budget" else stop.player)
        others = any(stop.player not in each.names for lane in self._lanes for each in lane.running)
        if not self.halted and cause not in self._noted and others:
            self._noted.add(cause)
            self.note(f"{work.name} stopped: {stop}")


class WatchedSink:
    """Tells the runner who answers and who fails, once that is stored. A full disk stops the run at once."""

    def __init__(
        self,
        runner: Runner,
        sink: Sink,
        players: Sequence[PlayerSettings],
        on_stored: Callable[[Sequence[Record]], None] | None = None,
    ) -> None:
        self.refused: Stopped | None = None  # a worker of a cluster may finish before it hears of this
        self._runner, self._sink, self._players, self._on_stored = runner, sink, players, on_stored

    def write(self, records: Sequence[Record]) -> None:
        try:
            self._sink.write(records)
        except Stopped as full:
            self.refused = full
            self._runner.stop(full)
            raise
        counts, cooldowns = self._runner.counts, self._runner.cooldowns
        for record in records:
            if record["record"] == "call":
                counts["calls"] += 1
                counts["unpriced"] += record["cost"] is None
                cooldowns.answered(self._players[record.get("seat", 0)].name)
            elif record["record"] == "fault":
                counts["faults"] += 1
                cooldowns.faulted(self._players[record.get("seat", 0)].name)
        if self._on_stored:
            self._on_stored(records)
