"""A tournament's folder: its lock, its small files, and what its transcripts say has been done."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from filelock import lock_descriptor
from pydantic_core import to_json

from arena.analysis.summary import Summary, summarise
from arena.engine.errors import InputError
from arena.record.plan import MATCHES_FOLDER, PLAN_FILE, Plan, PlannedMatch, read_plan
from arena.record.read import NeverStarted, read_transcript
from arena.record.room import cannot_write
from arena.record.spend import Spend, spend
from arena.record.transcript import Transcript
from arena.support.files import replacing
from arena.tournament.usage import Usage

LOCK_FILE = ".lock"


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Make the folder, and keep other runs out of it."""
    try:
        (folder / MATCHES_FOLDER).mkdir(parents=True, exist_ok=True)
        lock = (folder / LOCK_FILE).open("ab")
    except (NotADirectoryError, FileExistsError, FileNotFoundError, PermissionError) as error:
        raise InputError(f"cannot use {folder} as a folder: {error.strerror}; choose another --out") from None
    except OSError as error:
        raise cannot_write(folder, error) from None
    with lock:
        if not lock_descriptor(lock.fileno(), blocking=False):
            raise InputError(f"{folder} is in use by another run; wait for it, or stop it")
        yield


def store(path: Path, data: object) -> None:
    try:
        with replacing(path) as file:
            file.write(to_json(data, indent=1) + b"\n")
    except OSError as error:
        raise cannot_write(path, error) from None


def stored_plan(folder: Path) -> Plan | None:
    """The plan that binds this folder. Until a match has begun, none does."""
    if not any((folder / MATCHES_FOLDER).glob("*.jsonl")):
        return None
    if not (folder / PLAN_FILE).exists():
        raise InputError(f"{folder} holds matches but no {PLAN_FILE}; restore it, or choose another --out")
    return read_plan(folder)


class Played:
    """A summary of each match that has begun. Nothing larger is kept, however many there are."""

    def __init__(self) -> None:
        self.summaries: dict[str, Summary] = {}  # by the match's name
        self.finished = 0
        self.spend = Spend()  # of earlier runs
        # Earlier calls with tokens but no cost, by player.
        self.unpriced: defaultdict[str, Spend] = defaultdict(Spend)
        self.usage = Usage()
        self._shared: dict[Any, Any] = {}

    def read(self, folder: Path, plan: Plan) -> None:
        for match in plan.matches():
            if transcript := _transcript_of(match, folder):
                self.usage.add(match, transcript.records)
                self.add(match, summarise(transcript))
                self.spend += spend(transcript.records)
                for call in transcript.of("call"):
                    if call["cost"] is None and call["usage"]["input"] is not None:
                        self.unpriced[match.players[call["seat"]]].add_outcome(call, None)

    def add(self, match: PlannedMatch, summary: Summary) -> None:
        self.finished += summary.finished - self.is_finished(match)
        if summary.finished:
            self.usage.finish(match)
        one_copy = self._shared.setdefault
        self.summaries[match.name] = replace(
            summary,
            table=one_copy(summary.table, summary.table),
            players=tuple(one_copy(who, who) for who in summary.players),
            seats=tuple(seat if seat.cost else one_copy(seat, seat) for seat in summary.seats),
        )

    def is_finished(self, match: PlannedMatch) -> bool:
        return (summary := self.summaries.get(match.name)) is not None and summary.finished

    def blocks_begun(self, plan: Plan) -> set[tuple[str, int]]:
        return {(match.game, match.block) for match in plan.matches() if match.name in self.summaries}

    def to_play(self, plan: Plan) -> list[PlannedMatch]:
        """Begun matches first, then the rest of their blocks: only whole blocks are balanced."""
        dropped, begun, blocks = set(plan.dropped), self.summaries, self.blocks_begun(plan)
        left = [m for m in plan.matches() if not self.is_finished(m) and dropped.isdisjoint(m.players)]
        return sorted(left, key=lambda m: (m.name not in begun, (m.game, m.block) not in blocks))


def _transcript_of(match: PlannedMatch, folder: Path) -> Transcript | None:
    path = match.path(folder)
    if not path.exists():
        return None
    try:
        transcript = read_transcript(path)
    except NeverStarted:
        return None
    except InputError as error:
        raise InputError(f"{error}, or delete it to play that match again") from None
    if transcript.header["match_id"] != match.id:
        raise InputError(f"{path} is not this tournament's match {match.id}; move it out of the folder")
    return transcript
