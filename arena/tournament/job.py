"""Playing one planned match, from its start or from where it stopped, the same way on every executor."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import NamedTuple, Self

from arena.agents.player import Ask, Player
from arena.agents.roster import describe, is_unchanged
from arena.agents.services import Services
from arena.agents.settings import PlayerSettings
from arena.analysis.summary import Summary, summarise
from arena.engine.errors import InputError
from arena.engine.setup import Setup
from arena.errors import Stopped
from arena.match.orchestrator import Match
from arena.match.seating import continue_match, new_match
from arena.record.format import Record
from arena.record.plan import Plan, PlannedMatch
from arena.record.read import NeverStarted
from arena.record.room import cannot_write
from arena.record.transcript import Transcript
from arena.record.write import Sink, TranscriptFile
from arena.registry import find_game
from arena.support.text import one_line
from arena.tournament.file import Tournament


class Job(NamedTuple):
    """All that another process needs to play a match."""

    match: PlannedMatch
    setup: Setup
    players: list[PlayerSettings]  # by seat
    planned: list[Record]  # the players, as the plan describes them
    rules: int
    header: Record  # the fields that place it in the tournament
    prepare: Callable[[Match], None] | None = None  # changes the match before it runs; it must pickle

    @classmethod
    def of(cls, match: PlannedMatch, tournament: Tournament, plan: Plan) -> Self:
        terms, block = plan.terms(match), plan.games[match.game].blocks[match.block]
        header: Record = {"match_id": match.id, "tournament": match.tournament}
        header |= {"block": match.block, "rotation": match.rotation}
        if match.run:
            header["run"] = match.run
        if block.fresh_seeds:
            header["block_seed"] = block.seed
        if match.condition:
            header |= {"condition": match.condition, "baseline": match.condition == plan.conditions[0]}
        setup = tournament.tables[match.game][match.condition].setup
        planned = [dict(terms.players[name]) for name in match.players]
        return cls(match, setup, tournament.seated(match), planned, terms.rules, header)


class Ending(NamedTuple):
    stop: Stopped | None = None  # None: the match is finished
    stopped_by: frozenset[str] = frozenset()  # the players whose calls stopped it
    summary: Summary | None = None  # added by whoever holds the file


class MatchFile:
    """A planned match's transcript: locked, ready for more records, and also kept in memory."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.records: list[Record] = []
        try:
            self._file = self._open()
        except OSError as error:
            raise cannot_write(path, error) from None
        except InputError as error:
            raise Stopped("file", str(error)) from None

    def _open(self) -> TranscriptFile:
        if self.path.exists():
            try:
                file, transcript = TranscriptFile.reopen(self.path)
            except NeverStarted:
                self.path.unlink()
            else:
                self.records += transcript.records
                return file
        return TranscriptFile(self.path, "x")

    def write(self, records: Sequence[Record]) -> None:
        self._file.write(records)
        self.records += records

    def so_far(self) -> Transcript | None:
        return Transcript(self.records.copy(), self.path) if self.records else None

    def ended(self, ending: Ending) -> Ending:
        transcript = self.so_far()
        return ending._replace(summary=summarise(transcript)) if transcript else ending

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()


async def play(
    job: Job,
    earlier: Transcript | None,
    sink: Sink,
    services: Services,
    while_open: Callable[[Match], AbstractContextManager[object]],
) -> Ending:
    """Whatever goes wrong stops this match alone: the others have calls in flight that are paid for."""
    stopped_by: set[str] = set()
    try:
        _check_unchanged(job)
        with _seated(job, earlier, sink, services) as match:
            for seat, settings in enumerate(job.players):
                if settings.kind == "model":
                    match.players[seat] = _NotingStops(match.players[seat], settings.name, stopped_by)
            if job.prepare:
                job.prepare(match)
            with while_open(match):
                await match.run()
    except Stopped as stop:
        return Ending(Stopped(stop.reason, stop.message), frozenset(stopped_by))
    except Exception as error:
        what = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        return Ending(Stopped("error", one_line(what)))
    return Ending()


def _check_unchanged(job: Job) -> None:
    """A worker may run other code than the coordinator, and a user may edit an agent during the night."""
    game = find_game(job.match.game)
    if game.rules_version != job.rules:
        raise Stopped("changed", f"a worker has other rules for {game.id}; install one version everywhere")
    for settings, planned in zip(job.players, job.planned, strict=True):
        if not is_unchanged(planned, describe(settings, game, planned)):
            raise Stopped(
                "changed", f"the code or prompts of {settings.name} are not as planned; restore them"
            )


def _seated(
    job: Job, earlier: Transcript | None, sink: Sink, services: Services
) -> AbstractContextManager[Match]:
    if earlier:
        return nullcontext(continue_match(earlier, job.players, services, sink))
    return new_match(job.setup, job.players, services, sink, job.match.seed, job.planned, **job.header)


class _NotingStops(Player):
    """Notes who stopped a match, so that the matches without that player can go on."""

    def __init__(self, player: Player, name: str, stopped_by: set[str]) -> None:
        self.retries = player.retries
        self._player = player
        self._name = name
        self._stopped_by = stopped_by

    async def attempt(self, ask: Ask) -> None:
        try:
            await self._player.attempt(ask)
        except Stopped:
            self._stopped_by.add(self._name)
            raise

    async def aclose(self) -> None:
        await self._player.aclose()
