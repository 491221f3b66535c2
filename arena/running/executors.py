"""Where work is done on this machine: in this event loop, or whole in a worker process."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, TypeVar

from arena.agents.roster import make_player
from arena.agents.services import Services
from arena.agents.settings import PlayerSettings
from arena.errors import Stopped
from arena.match.orchestrator import Match
from arena.providers.limits.waiting import Wait
from arena.providers.types import Question
from arena.record.format import Record
from arena.record.transcript import Transcript
from arena.record.write import Sink
from arena.registry import find_game
from arena.running.job import Job, MatchFile, play
from arena.support.workers import InlineExecutor, stop_wanted

if TYPE_CHECKING:
    from arena.providers.model import Model

T = TypeVar("T")

INTERRUPTED = ("interrupted", "interrupted")


class Executor(Protocol):
    """Somewhere that models can be called: this process, or a cluster."""

    async def check(self, player: PlayerSettings, game: str) -> None:
        """Raise `InputError` if the player cannot be seated there. Makes no call."""

    async def ask(self, sink: Sink, player: PlayerSettings, question: Question, place: Record) -> None:
        """Put a question to a model, and write the call's records with the fields of `place` added."""

    async def play(self, sink: Sink, job: Job, so_far: Transcript) -> None:
        """Play a match on, and write its records. Raises `Stopped` if it cannot be finished now."""

    def stop(self, stop: Stopped) -> None:
        """Let calls in flight finish, send no other, and stop every match."""

    def waits(self) -> list[Wait]: ...


class InLoop:
    """Runs here the work that mostly waits: for models, people, or players in other processes."""

    def __init__(self, services: Services) -> None:
        self.services = services
        self._matches: set[Match] = set()
        self._models: dict[str, Model] = {}  # by the player's settings
        self._stop: Stopped | None = None

    async def check(self, player: PlayerSettings, game: str) -> None:
        await make_player(player, find_game(game), self.services).aclose()

    async def ask(self, sink: Sink, player: PlayerSettings, question: Question, place: Record) -> None:
        from arena.agents.model.access import model_of
        from arena.agents.model.journal import question_journal

        if (settings := player.model_dump_json()) not in self._models:
            self._models[settings] = model_of(player)
        model = self._models[settings]
        journal = question_journal(sink, question, place, model.mode)
        await self.services.gate.call(model, question, journal, player.name)

    async def play(self, sink: Sink, job: Job, so_far: Transcript) -> None:
        await play(job, so_far, sink, self.services, self.while_open)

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


def play_in_worker(
    job: Job, path: Path, opening: Sequence[Record], digest: Callable[[Transcript], T]
) -> tuple[T, Stopped | None]:
    """A table of bots only computes, so a worker plays it whole and writes its transcript itself."""
    if stop_wanted.is_set():
        raise Stopped(*INTERRUPTED)
    with MatchFile(path) as file:
        so_far, services = file.begin(opening), Services(executor=InlineExecutor())
        try:
            asyncio.run(play(job, so_far, file, services, _stopping_on_request))
        except Stopped as stop:
            return digest(file.so_far()), stop
        return digest(file.so_far()), None


@contextmanager
def _stopping_on_request(match: Match) -> Iterator[None]:
    match.on_step = lambda _: match.stop_soon(*INTERRUPTED) if stop_wanted.is_set() else None
    yield
