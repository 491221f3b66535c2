"""Playing one match, from its opening or from where it stopped, the same way on every executor."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import NamedTuple

from arena.agents.roster import describe, is_unchanged
from arena.agents.services import Services
from arena.agents.settings import PlayerSettings
from arena.engine.errors import InputError
from arena.errors import Stopped
from arena.match.orchestrator import Match
from arena.match.seating import continue_match
from arena.record.format import Record
from arena.record.ledger import Bookkeeper, Ledger
from arena.record.read import NeverStarted
from arena.record.room import cannot_write
from arena.record.transcript import Transcript
from arena.record.write import MemorySink, Sink, TranscriptFile
from arena.registry import find_game
from arena.support.text import one_line


class Job(NamedTuple):
    """All that another process needs, beside the transcript so far, to play a match on."""

    players: Sequence[PlayerSettings]  # by seat
    planned: Sequence[Record]  # the players, as they were described when the run began
    rules: int
    asked: Sequence[int] = ()  # if there are any, these seats answer the open decision and play ends there
    first_try_only: bool = False

    @property
    def seated(self) -> dict[int, PlayerSettings]:
        """The players that may be asked, by seat."""
        return {seat: self.players[seat] for seat in self.asked or range(len(self.players))}


class MatchFile(MemorySink, AbstractContextManager["MatchFile", None]):
    """A match's transcript: locked, ready for more records, and also kept in memory."""

    def __init__(self, path: Path, ledger: Ledger | None = None) -> None:
        super().__init__()
        self.path = path
        try:
            self._file = self._open()
        except OSError as error:
            raise cannot_write(path, error) from None
        except InputError as error:
            raise Stopped("file", str(error)) from None
        self._account = Bookkeeper(ledger, path, self.records) if ledger else None

    def _open(self) -> TranscriptFile:
        if self.path.exists():
            try:
                file, transcript = TranscriptFile.reopen(self.path)
            except NeverStarted:
                self.path.unlink()
            else:
                self.records += transcript.records
                return file
        self.path.parent.mkdir(exist_ok=True)
        return TranscriptFile(self.path, "x")

    def begin(self, opening: Sequence[Record]) -> Transcript:
        """The match so far, once it holds at least its opening, which a kill may have cut short."""
        if missing := list(opening[len(self.records) :]):
            if not self.records and self._account and self._account.entry.losses:
                missing[0] = {**missing[0], "replayed": self._account.entry.losses}
            self.write(missing)
        return self.so_far()

    def write(self, records: Sequence[Record]) -> None:
        self._file.write(records)
        before = len(self.records)
        super().write(records)
        if self._account and not self._file.has_failed:
            self._account.add(self.records[before:])

    def so_far(self) -> Transcript:
        return Transcript(self.records.copy(), self.path)

    def __exit__(self, *_: object) -> None:
        self._file.close()
        if self._account:
            self._account.close()


async def play(
    job: Job,
    so_far: Transcript,
    sink: Sink,
    services: Services,
    while_open: Callable[[Match], AbstractContextManager[object]],
) -> None:
    """Whatever goes wrong is raised as `Stopped`, since other matches have calls in flight to be saved."""
    try:
        _check_unchanged(job, so_far.header["game"])
        match = continue_match(so_far, job.players, services, sink, job.asked)
        for player in match.players if job.first_try_only else ():
            player.retries = 0
        with while_open(match):
            if not job.asked:
                await match.run()
            elif decision := match.recorded.state.decision():
                await match.collect_answers(decision, [s for s in match.recorded.waiting() if s in job.asked])
    except Stopped:
        raise
    except Exception as error:
        what = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        raise Stopped("error", one_line(what)) from None


def _check_unchanged(job: Job, game_id: str) -> None:
    """A worker may run other code than the coordinator, and a user may edit an agent during the night."""
    game = find_game(game_id)
    if game.rules_version != job.rules:
        raise Stopped("changed", f"a worker has other rules for {game.id}; install one version everywhere")
    for seat, settings in job.seated.items():
        if not is_unchanged(job.planned[seat], describe(settings, game, job.planned[seat])):
            raise Stopped(
                "changed", f"the code or prompts of {settings.name} are not as planned; restore them"
            )
