"""Keeping every queue full until nothing is left that can be played."""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from arena.errors import Stopped
from arena.record.format import Record
from arena.record.plan import Plan, PlannedMatch
from arena.tournament.executors import MatchRunner, WatchedFile
from arena.tournament.file import Tournament
from arena.tournament.folder import Played
from arena.tournament.job import Ending, Job
from arena.tournament.match_queue import MatchQueue, PlayerCooldowns

if TYPE_CHECKING:
    from arena.tournament.pacing import Pacer

Play = Callable[[Job], Awaitable[Ending]]

_MAX_RESTARTS = 5  # a match that loses more workers or requests than this is probably their cause
_LOOK_AGAIN_SECONDS = 0.5  # players start failing, and end their cooldown, with time alone


class Dispatcher:
    def __init__(
        self, tournament: Tournament, plan: Plan, folder: Path, played: Played, note: Callable[[str], None]
    ) -> None:
        self.queues: dict[MatchQueue, Play] = {}
        self.on_stop: list[Callable[[Stopped], None]] = []
        self.pacer: Pacer | None = None
        self.halted: Stopped | None = None
        self.stops: dict[str, Stopped] = {}  # why each match that stopped in this run did, by its name
        self.counts: Counter[str] = Counter()  # of this run's calls, faults and unpriced calls
        self._tournament = tournament
        self._plan = plan
        self._folder = folder
        self._played = played
        self._note = note
        self._out_of_money: Stopped | None = None
        self._noted: set[object] = set()
        self._cooldowns = PlayerCooldowns()
        self._restarts: Counter[str] = Counter()
        self._changed = asyncio.Event()

    def stop(self, stop: Stopped) -> None:
        """Start nothing more, and stop each match once its calls in flight are written."""
        if self.halted is None:
            self.halted = stop
            for tell in self.on_stop:
                tell(stop)

    def why_unfinished(self) -> Stopped | None:
        spent = [stop for stop in self.stops.values() if stop.reason == "budget"]
        return next(filter(None, [self.halted, *spent[-1:], self._out_of_money, *self.stops.values()]), None)

    def seconds_left(self) -> float | None:
        """None when there is no telling: before each queue has timed a match, or while a player fails."""
        times = [queue.seconds_left() for queue in self.queues]
        if None in times or self.halted or self._cooldowns.failing() or self._cooldowns.out():
            return None
        return max(filter(None, times), default=0.0)

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            while True:
                for queue, match in () if self.halted else self._starts():
                    tasks.create_task(self._play(queue, match))
                if not any(queue.running for queue in self.queues):
                    return
                self._changed.clear()
                timer = asyncio.get_running_loop().call_later(_LOOK_AGAIN_SECONDS, self._changed.set)
                await self._changed.wait()
                timer.cancel()

    def _starts(self) -> Iterator[tuple[MatchQueue, PlannedMatch]]:
        pacer = self.pacer
        if pacer:
            pacer.look_again(match for queue in self.queues for match in queue.running)
        for queue in self.queues:
            yield from (
                (queue, match) for match in queue.starts(self._cooldowns, pacer.admits if pacer else bool)
            )
        if pacer and pacer.refusal:
            self._out_of_money = pacer.refusal
            self._apply_stop(pacer.refusal)
            yield from self._starts()  # the matches without a model

    def at(self, runner: MatchRunner) -> Play:
        """Matches that are played by `runner` and written here."""

        async def play(job: Job) -> Ending:
            on_stored = partial(self._note_calls, job.match)
            with WatchedFile(job.match.path(self._folder), on_stored, self.stop) as file:
                return file.ended(await runner.play(job, file.so_far(), file))

        return play

    async def _play(self, queue: MatchQueue, match: PlannedMatch) -> None:
        was_new = match.name not in self._played.summaries
        self.stops.pop(match.name, None)
        try:
            ending = await self.queues[queue](Job.of(match, self._tournament, self._plan))
        except Stopped as stop:
            ending = Ending(stop)
        if ending.summary:
            self._played.add(match, ending.summary)
        finished = self._played.is_finished(match)
        queue.end(match, whole=was_new and finished)
        if finished:
            self._cooldowns.finished(match.players)
        elif ending.stop:
            self.stops[match.name] = ending.stop
            for player in ending.stopped_by:
                self._cooldowns.stopped(player, ending.stop, was_new)
            if self._worth_another_try(match, ending.stop):
                queue.try_later(match)
            self._apply_stop(ending.stop)
            self._note_stop(match, ending.stop, ending.stopped_by)
        self._changed.set()

    def _worth_another_try(self, match: PlannedMatch, stop: Stopped) -> bool:
        if stop.reason == "outage" and not self._cooldowns.failing().isdisjoint(match.players):
            return True  # after the cooldown, if other matches keep the run going for so long
        self._restarts[match.name] += 1
        return stop.reason in ("outage", "worker") and self._restarts[match.name] < _MAX_RESTARTS

    def _apply_stop(self, stop: Stopped) -> None:
        """What one match's stop means for the others."""
        if stop.reason in ("disk", "changed", "cluster"):
            self.stop(stop)
        elif stop.reason == "budget":
            # Open matches go on while a call still fits, and those without a model cost nothing.
            tables = [table for tables in self._tournament.tables.values() for table in tables.values()]
            self._cooldowns.suspend(
                {n for t in tables for n, who in t.players.items() if who.kind == "model"}
            )

    def _note_stop(self, match: PlannedMatch, stop: Stopped, stopped_by: frozenset[str]) -> None:
        """Once for each cause, which may stop hundreds of matches."""
        cause = (stop.reason, None if stop.reason == "budget" else stopped_by)
        if not self.halted and cause not in self._noted:
            self._noted.add(cause)
            self._note(f"{match.name} stopped: {stop}")

    def _note_calls(self, match: PlannedMatch, records: Sequence[Record]) -> None:
        for notice in self._played.usage.add(match, records):
            self._note(notice)
        for record in records:
            if (kind := record["record"]) == "call":
                self.counts["calls"] += 1
                self.counts["unpriced"] += record["cost"] is None
                self._cooldowns.answered(match.players[record["seat"]])
            elif kind == "fault":
                self.counts["faults"] += 1
                self._cooldowns.faulted(match.players[record["seat"]])
