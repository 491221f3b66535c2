"""Playing the runs of forks. Each has its own file, so the same request again goes on where it stopped."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from arena.agents.roster import make_player
from arena.agents.services import Services
from arena.errors import Stopped
from arena.match.fork import Fork
from arena.match.orchestrator import Match
from arena.match.seating import continue_match
from arena.record.read import NeverStarted, read_transcript
from arena.record.spend import Spend, spend
from arena.record.transcript import Transcript
from arena.record.write import TranscriptFile
from arena.registry import find_game
from engine.errors import InputError
from engine.state import Result

_AT_ONCE = 32  # each holds a file open; the gate limits the calls


class Run(NamedTuple):
    fork: Fork
    number: int
    path: Path


def plan_runs(forks: Sequence[Fork], runs: int, out: Path) -> list[Run]:
    """Run by run, so that a fork and its control keep pace."""
    return [Run(fork, number, fork.path(out, number)) for number in range(1, runs + 1) for fork in forks]


def spent_on(runs: Sequence[Run]) -> Spend:
    total = Spend()
    for run in runs:
        with suppress(NeverStarted):
            total += spend(read_transcript(run.path).records) if run.path.exists() else Spend()
    return total


class ForkRunner:
    def __init__(self, services: Services, on_result: Callable[[int], None] = lambda finished: None) -> None:
        self.results: dict[Path, Result] = {}
        self._services = services
        self._on_result = on_result
        self._playing: set[Match] = set()
        self._failure: Exception | None = None

    def stop_soon(self, reason: str, message: str) -> None:
        """Send no new call. Those in flight are still written."""
        self._failure = self._failure or Stopped(reason, message)
        self._services.gate.close(reason, message)
        for match in self._playing:
            match.stop_soon(reason, message)

    async def play(self, runs: Sequence[Run]) -> None:
        """Once a run fails no other starts, and those under way play on before its error is raised."""
        for fork in {run.fork: None for run in runs}:
            if not all(_finished(run.path) for run in runs if run.fork is fork):
                for settings in fork.players:  # a missing key is found before any file is made
                    await make_player(settings, find_game(fork.game), self._services).aclose()
        waiting = iter(runs)

        async def work() -> None:
            while not self._failure and (run := next(waiting, None)):
                try:
                    self.results[run.path] = await self._play(run)
                    self._on_result(len(self.results))
                except Exception as error:
                    self._failure = self._failure or error

        await asyncio.gather(*(work() for _ in range(_AT_ONCE)))
        if self._failure and len(self.results) < len(runs):
            raise self._failure

    async def _play(self, run: Run) -> Result:
        file, transcript = _open(run)
        with file:
            if (result := transcript.result) is not None:
                return Result(result["scores"], result["ranks"], result["reason"])
            match = continue_match(transcript, run.fork.players, self._services, file)
            self._playing.add(match)
            try:
                return await match.run()
            finally:
                self._playing.remove(match)


def _finished(path: Path) -> bool:
    with suppress(NeverStarted):
        return path.exists() and read_transcript(path).result is not None
    return False


def _open(run: Run) -> tuple[TranscriptFile, Transcript]:
    """The run's file, locked, holding at least its opening."""
    opening = run.fork.opening(run.number)
    file, stored = _lock(run.path)
    try:
        if stored.records and stored.header.get("parent") != opening[0]["parent"]:
            raise InputError(f"{run.path} exists and holds another match; choose another folder")
        if missing := opening[len(stored.records) :]:
            file.write(missing)
            stored = Transcript([*stored.records, *missing], run.path)
    except BaseException:
        file.close()
        raise
    return file, stored


def _lock(path: Path) -> tuple[TranscriptFile, Transcript]:
    if path.exists():
        try:
            return TranscriptFile.reopen(path)
        except NeverStarted:
            path.unlink()
    return TranscriptFile.create(path), Transcript([], path)
