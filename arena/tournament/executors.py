"""Where matches run on this machine: in this event loop, or whole in a worker process."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol

from arena.agents.roster import make_player
from arena.agents.services import Services
from arena.agents.settings import PlayerSettings
from arena.errors import Stopped
from arena.match.orchestrator import Match
from arena.providers.limits.waiting import Wait
from arena.record.format import Record
from arena.record.transcript import Transcript
from arena.record.write import Sink
from arena.registry import find_game
from arena.support.workers import InlineExecutor, ProcessPool, stop_wanted
from arena.tournament.job import Ending, Job, MatchFile, play

INTERRUPTED = ("interrupted", "interrupted")


class MatchRunner(Protocol):
    """Somewhere that models can play: this process, or a cluster."""

    async def check(self, player: PlayerSettings, game: str) -> None:
        """Raise `InputError` if the player cannot be seated there. Makes no call."""

    async def probe(self, player: PlayerSettings, game: str, sink: Sink) -> None:
        """Ask the model one small question, and write the call's records."""

    async def play(self, job: Job, earlier: Transcript | None, sink: Sink) -> Ending: ...

    def stop(self, stop: Stopped) -> None:
        """Let calls in flight finish, and stop every match."""

    def waits(self) -> list[Wait]: ...


class WatchedFile(MatchFile):
    """Shows each record to the run once it is stored, and tells it at once when the disk is full."""

    def __init__(
        self, path: Path, on_stored: Callable[[Sequence[Record]], None], on_full: Callable[[Stopped], None]
    ) -> None:
        super().__init__(path)
        self._on_stored = on_stored
        self._on_full = on_full

    def write(self, records: Sequence[Record]) -> None:
        try:
            super().write(records)
        except Stopped as full:
            self._on_full(full)
            raise
        self._on_stored(records)


class InLoop:
    """For matches that mostly wait: for models, people, or agents and slow bots in other processes."""

    def __init__(self, services: Services) -> None:
        self.services = services
        self._matches: set[Match] = set()
        self._stop: Stopped | None = None

    async def check(self, player: PlayerSettings, game: str) -> None:
        await make_player(player, find_game(game), self.services).aclose()

    async def probe(self, player: PlayerSettings, game: str, sink: Sink) -> None:
        from arena.agents.model.access import probe

        await probe(player, self.services.gate, find_game(game), lambda record: sink.write([record]))

    async def play(self, job: Job, earlier: Transcript | None, sink: Sink) -> Ending:
        return await play(job, earlier, sink, self.services, self.while_open)

    @contextmanager
    def while_open(self, match: Match) -> Iterator[None]:
        if self._stop:
            match.stop_soon(self._stop.reason, self._stop.message)
        self._matches.add(match)
        try:
            yield
        finally:
            self._matches.remove(match)

    def stop(self, stop: Stopped) -> None:
        self._stop = stop
        self.services.gate.close(stop.reason, stop.message)
        for match in self._matches:
            match.stop_soon(stop.reason, stop.message)

    def waits(self) -> list[Wait]:
        return self.services.gate.waits()


async def play_scripted(pool: ProcessPool, job: Job, path: Path) -> Ending:
    """A table of bots only computes, so a worker plays it whole and writes its transcript itself."""
    return await asyncio.wrap_future(pool.submit(_play_in_worker, job, path))


def _play_in_worker(job: Job, path: Path) -> Ending:
    if stop_wanted.is_set():
        return Ending(Stopped(*INTERRUPTED))
    with MatchFile(path) as file:
        services = Services(executor=InlineExecutor())
        return file.ended(asyncio.run(play(job, file.so_far(), file, services, _stopping_on_request)))


@contextmanager
def _stopping_on_request(match: Match) -> Iterator[None]:
    match.on_step = lambda _: match.stop_soon(*INTERRUPTED) if stop_wanted.is_set() else None
    yield
