"""Reading many transcripts: each match once, a few in memory at a time, and nothing hidden."""

import codecs
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec

from arena.analysis.summary import Summary, summarise
from arena.engine.errors import InputError
from arena.record.read import find_transcripts, read_transcript
from arena.record.transcript import Transcript
from arena.support.machine import cores
from arena.support.workers import spread

T = TypeVar("T")

PARALLEL_FROM_BYTES = 40_000_000  # below this, starting processes costs more than it saves
_BATCH = 16
_MAX_WORKERS = 8  # each holds an interpreter; more would be waiting for the disk
_HEADER_BYTES = 1_000_000
_NEVER_REDACTED = ("record", "started", "step", "seat", "legal", "latency", "usage", "scores")


class Damaged(NamedTuple):
    path: Path
    problem: str  # one line that names the file


@dataclass
class LeftOut:
    """What was found and not used. Whoever prints results prints this too."""

    damaged: list[Damaged] = field(default_factory=list)
    copies: int = 0
    forks: int = 0
    grades: list[str] = field(default_factory=list)  # why each file of grades could not be used
    unmeasured: list[str] = field(default_factory=list)  # why some rated matches have no metrics
    replayed: int = 0  # matches that were played again after their transcripts were deleted
    lost: float = 0.0  # the dollars that deleted transcripts had cost


class _Named(msgspec.Struct):
    match_id: str


_Read = tuple[list[tuple[Summary, Any]], LeftOut]
_Reader = Callable[[list[Path]], _Read]


class Matches:
    """The matches in some files and folders. What it counts is whole once `read` has run to its end.

    `parallel` uses all cores when there is much to read.
    """

    def __init__(self, paths: Iterable[Path | str], forks: bool = False, parallel: bool = False) -> None:
        self.files = find_transcripts(map(Path, paths))
        self.forks = forks
        self.parallel = parallel
        self.left_out = LeftOut()
        self.finished = 0
        self.unfinished: list[Path | None] = []

    def summaries(self) -> list[Summary]:
        return [summary for summary, _ in self.read(_nothing)]

    def read(self, work: Callable[[Transcript], T]) -> Iterator[tuple[Summary, T]]:
        """Each match's summary and `work(transcript)`, in the order of the files, unfinished ones too.

        `work` and its result must pickle. If it raises `InputError`, the file is listed as damaged.
        """
        self.left_out = left_out = LeftOut()
        self.finished, self.unfinished = 0, []
        for matches, more in self._read_all(partial(_read_match, work=work, forks=self.forks)):
            left_out.damaged += more.damaged
            left_out.copies += more.copies
            left_out.forks += more.forks
            self.finished += sum(summary.finished for summary, _ in matches)
            self.unfinished += [summary.path for summary, _ in matches if not summary.finished]
            yield from matches
        if left_out.damaged and not (self.finished or self.unfinished or left_out.forks):
            others = len(left_out.damaged) - 1
            raise InputError(
                left_out.damaged[0].problem
                + (f" (the other {others:,} cannot be read either)" if others else "")
            )

    def _read_all(self, read: _Reader) -> Iterator[_Read]:
        copies: dict[str | Path, list[Path]] = {}
        for file in self.files:
            copies.setdefault(_match_id(file) or file, []).append(file)
        matches = list(copies.values())
        workers = min(cores(), _MAX_WORKERS, len(matches) // _BATCH)
        if not self.parallel or workers < 2 or sum(map(_size, self.files)) < PARALLEL_FROM_BYTES:
            yield from map(read, matches)
            return
        batches = (matches[start : start + _BATCH] for start in range(0, len(matches), _BATCH))
        for batch in spread(partial(_read_batch, read), batches, workers):
            yield from batch


def _nothing(transcript: Transcript) -> None:
    return None


def _size(file: Path) -> int:
    with suppress(OSError):
        return file.stat().st_size
    return 0


def _match_id(file: Path) -> str | None:
    """Read the id from the first line if possible, so that copies are known before any is read whole."""
    with suppress(OSError, ValueError, RecursionError), file.open("rb") as opened:
        header = opened.readline(_HEADER_BYTES).removeprefix(codecs.BOM_UTF8)
        return msgspec.json.decode(header, type=_Named).match_id
    with suppress(InputError):
        return str(read_transcript(file).header["match_id"])
    return None


def _read_batch(read: _Reader, matches: list[list[Path]]) -> list[_Read]:
    return list(map(read, matches))


def _read_match(files: list[Path], work: Callable[[Transcript], Any], forks: bool) -> _Read:
    """Read files that share one match id, leaving out those that are damaged, copies or unwanted forks."""
    left_out = LeftOut()
    transcripts = []
    for file in sorted(files):
        try:
            transcripts.append(read_transcript(file))
        except InputError as error:
            left_out.damaged.append(Damaged(file, str(error)))
    distinct = _without_copies(transcripts) if len(transcripts) > 1 else transcripts
    left_out.copies = len(transcripts) - len(distinct)
    found = []
    for transcript in _with_own_ids(distinct):
        if "parent" in transcript.header and not forks:
            left_out.forks += 1
            continue
        try:
            found.append((summarise(transcript), work(transcript)))
        except InputError as error:
            path = transcript.path or files[0]
            left_out.damaged.append(
                Damaged(path, str(error) if str(path) in str(error) else f"{path}: {error}")
            )
    return found, left_out


def _without_copies(transcripts: list[Transcript]) -> list[Transcript]:
    """Drop each transcript that is the start of another. A second run differs, if only in its times."""
    kept: list[Transcript] = []
    for each in sorted(transcripts, key=lambda each: (-len(each.records), "redacted" in each.header)):
        if not any(_begins_with(longer, each) for longer in kept):
            kept.append(each)
    return kept


def _begins_with(longer: Transcript, start: Transcript) -> bool:
    pairs = zip(longer.records, start.records, strict=False)
    if "redacted" in longer.header or "redacted" in start.header:
        return all(one.get(key) == other.get(key) for one, other in pairs for key in _NEVER_REDACTED)
    return all(one == other for one, other in pairs)


def _with_own_ids(runs: list[Transcript]) -> Iterator[Transcript]:
    """Runs of one seeded tournament file were once given the same ids. The later ones get `~2` and so on."""
    in_order = sorted(runs, key=lambda each: (each.header.get("started", ""), each.path))
    yield from in_order[:1]
    for number, run in enumerate(in_order[1:], 2):
        header = {**run.header, "match_id": f"{run.header['match_id']}~{number}"}
        yield Transcript([header, *run.records[1:]], run.path, run.lines, run.torn)
