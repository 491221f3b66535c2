"""Playing the runs of forks. Each has its own file, so the same request again goes on where it stopped."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from arena.agents.player import Player
from arena.agents.roster import make_player
from arena.agents.services import Services
from arena.engine.errors import InputError
from arena.errors import Stopped
from arena.match.fork import Fork
from arena.match.orchestrator import Match
from arena.match.seating import continue_match
from arena.record.format import Record
from arena.record.read import NeverStarted, read_transcript
from arena.record.replay import replay
from arena.record.spend import Spend, spend
from arena.record.transcript import Transcript
from arena.record.write import TranscriptFile
from arena.registry import find_game

_AT_ONCE = 32  # each holds a file open; the gate limits the calls


class Run(NamedTuple):
    fork: Fork
    number: int
    path: Path
    asked: tuple[int, ...] | None = None  # if given, these seats answer at the fork's step and play ends

    @property
    def seats(self) -> Sequence[int]:
        """Those that need a player."""
        return self.asked or range(len(self.fork.players))

    def outcome(self, transcript: Transcript) -> list[Record]:
        """The result, or the answers that were asked for. Empty until all is there."""
        if self.asked is None:
            return transcript.of("result")
        moves = [m for m in transcript.of("move") if m["step"] == self.fork.step and m["seat"] in self.asked]
        return moves if len(moves) == len(self.asked) else []


def plan_runs(forks: Sequence[Fork], runs: int, out: Path, asked: tuple[int, ...] | None = None) -> list[Run]:
    """Run by run, so that a fork and its control keep pace."""
    numbers = range(1, runs + 1)
    return [Run(fork, number, fork.path(out, number), asked) for number in numbers for fork in forks]


def spent_on(runs: Sequence[Run]) -> Spend:
    total = Spend()
    for run in runs:
        with suppress(NeverStarted):
            total += spend(read_transcript(run.path).records) if run.path.exists() else Spend()
    return total


class ForkRunner:
    def __init__(self, services: Services, on_result: Callable[[int], None] = lambda finished: None) -> None:
        self.results: dict[Path, list[Record]] = {}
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
        for fork, example in {run.fork: run for run in runs}.items():
            if not all(_finished(run) for run in runs if run.fork is fork):
                for player in self._seated(example):  # a missing key is found before any file is made
                    await player.aclose()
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

    def _seated(self, run: Run) -> list[Player]:
        game, players = find_game(run.fork.game), run.fork.players
        seated = {seat: make_player(players[seat], game, self._services) for seat in run.seats}
        return [
            seated.get(seat, seated[run.seats[0]]) for seat in range(len(players))
        ]  # the rest are not asked

    async def _play(self, run: Run) -> list[Record]:
        file, transcript = _open(run)
        with file:
            if outcome := run.outcome(transcript):
                return outcome
            if run.asked:
                await _ask(Match(replay(transcript, file), self._seated(run)), run)
            else:
                await self._play_on(continue_match(transcript, run.fork.players, self._services, file))
        return run.outcome(read_transcript(run.path))

    async def _play_on(self, match: Match) -> None:
        self._playing.add(match)
        try:
            await match.run()
        finally:
            self._playing.remove(match)


async def _ask(match: Match, run: Run) -> None:
    decision = match.recorded.state.decision()
    assert decision is not None
    await match.collect_answers(decision, [seat for seat in match.recorded.waiting() if seat in run.seats])
    await asyncio.sleep(0)  # bots never wait, and Ctrl-C must be heard


def _finished(run: Run) -> bool:
    with suppress(NeverStarted):
        return run.path.exists() and bool(run.outcome(read_transcript(run.path)))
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
