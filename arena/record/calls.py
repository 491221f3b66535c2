"""Questions and their answers, in an append-only file that says who gave each answer and what it cost."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from hashlib import sha256
from itertools import accumulate, chain, islice
from pathlib import Path
from typing import Any, Literal, NotRequired, Self

import msgspec
from pydantic_core import from_json, to_json
from typing_extensions import TypedDict

from arena.engine.datafile import check_values, read_json
from arena.engine.errors import InputError
from arena.errors import Stopped
from arena.record.format import Dollars, Index, Problem, Record, StoredReply, Usage
from arena.record.ledger import MAX_BYTES, MAX_LINE_BYTES, Bookkeeper, Ledger, lines_of
from arena.record.plan import MATCHES_FOLDER
from arena.record.prompts import PromptPacker
from arena.record.read import NeverStarted, read_transcript
from arena.record.room import cannot_write
from arena.record.spend import Spend, spend
from arena.record.write import TranscriptFile

CALLS_FOLDER = "calls"
TEST_CALLS = "preflight.calls"
_OLD_TEST_CALLS = "preflight.json"
_MAX_RECORDS, _MAX_VALUES = 400_000, 100_000  # in a file, and in a line
_FULL_BYTES = MAX_BYTES * 0.9  # the rest is for the replies that are still on their way


class _Asked(TypedDict):
    key: str
    player: str  # the identity of whoever was asked


class _Request(_Asked):
    id: Index
    reserved: Dollars | None


class _Call(_Asked, StoredReply):
    ending: Literal["finished", "cut_off", "refused", "blocked"]


class _Fault(_Asked):
    request: Index
    refused: bool
    usage: NotRequired[Usage]
    cost: NotRequired[Dollars | None]


class _Answer(_Asked):
    """What a player that is no model gave."""

    answer: dict[str, Any] | None
    problem: Problem | None


class _Identified(TypedDict):
    identity: str


class _Player(TypedDict):
    player: _Identified


class _Lost(TypedDict):
    """Records of this file have gone missing so many times, and had cost so much in all."""

    times: Index
    dollars: Dollars


_KINDS = {kind.__name__[1:].lower(): kind for kind in (_Request, _Call, _Fault, _Answer, _Player, _Lost)}


def _checked(record: Record) -> Record:
    """Records of other kinds belong to whoever wrote them, and are kept as they are."""
    if "judge" in record:  # the judge of format 2 was named so
        record["player"] = record.pop("judge")
    if kind := _KINDS.get(record["record"]):
        msgspec.convert(record, kind)
    return record


def _records_in(path: Path) -> Iterator[tuple[Record, int]]:
    """Each record, with the size of the file up to its end. A half-written last line is left out."""
    size = 0
    for number, line in enumerate(lines_of(path), 1):
        size += len(line)
        check_values(line, f"{path}, line {number:,}", _MAX_VALUES)
        if number > _MAX_RECORDS:
            raise InputError(f"{path} has more in it by line {number:,} than arena ever writes; move it away")
        try:
            if not line.isspace():
                yield _checked(from_json(line)), size
        except (msgspec.ValidationError, ValueError, LookupError, TypeError, AttributeError):
            if line.endswith(b"\n") or not (size > len(line) or line.startswith(b'{"record"'[:size])):
                raise InputError(
                    f"{path}, line {number} is damaged; restore the file, or delete that line, "
                    "and its call is made again"
                ) from None


def _seal_of(record: Record, before: str) -> str:
    """A hash of the record and of the seal before it, so that a later edit of its file shows."""
    return sha256(before.encode() + to_json(record)).hexdigest()[:16]


def sealed(records: Sequence[Record], before: str = "") -> list[Record]:
    """The records, each with its seal. `before` is that of the file's last line so far."""
    seals = accumulate(records, lambda seal, record: _seal_of(record, seal), initial=before)
    return [{**record, "seal": seal} for record, seal in zip(records, islice(seals, 1, None), strict=True)]


class StoredCalls:
    """The records of a calls file, without their prompts. On its own it stores nothing on disk."""

    def __init__(self) -> None:
        self.records: list[Record] = []
        self.players: dict[str, Record] = {}  # by identity
        self.replies: dict[tuple[str, str], Record] = {}  # the first `call` or `answer`, by identity and key
        self.losses = 0  # how often records were deleted, so that later answers may be second tries
        self.lost = 0.0  # what those had cost
        self.edited: int | None = None  # the number of the first record with a wrong seal

    def write(self, records: Sequence[Record]) -> None:
        for record in records:
            kind = record["record"]
            if kind == "request":
                record = {name: value for name, value in record.items() if name != "prompt"}
                self.players.setdefault(record["player"], {"identity": record["player"]})
            elif kind in ("call", "answer"):
                self.replies.setdefault((record["player"], record["key"]), record)
            elif kind == "player":
                self.players[record["player"]["identity"]] = record["player"]
            elif kind == "lost":
                self.losses, self.lost = record["times"], record["dollars"]
            self.records.append(record)

    def spend(self, identity: str | None = None) -> Spend:
        """Of one player, or of all. What was lost counts for each, since nothing says whose it was."""
        own = (each for each in self.records if identity is None or each.get("player") == identity)
        return spend(own) + Spend(charged=self.lost)


def read_calls(path: Path, ledger: Ledger | None = None) -> StoredCalls:
    """A file that does not exist has no calls. With a `ledger`, records that were deleted are noticed."""
    stored, seal = StoredCalls(), ""
    for number, (record, _) in enumerate(_records_in(path), 1):
        given = record.pop("seal", None)
        if not stored.edited and (seal := _seal_of(record, seal)) != given:
            stored.edited = number
        stored.write([record])
    if ledger:
        entry = ledger.compare(path, stored.records)
        stored.losses, stored.lost = max(stored.losses, entry.losses), max(stored.lost, entry.lost)
    return stored


class CallFile(StoredCalls):
    """A calls file that is locked and open for more records."""

    def __init__(self, path: Path, ledger: Ledger) -> None:
        super().__init__()
        self.path = path
        self._packer, self._seal = PromptPacker(), ""
        try:
            path.parent.mkdir(exist_ok=True)
            self._file = TranscriptFile(path, "a+")
        except OSError as error:
            raise cannot_write(path, error) from None
        try:
            whole = 0
            for record, whole in _records_in(path):  # noqa: B007
                self._seal = str(record.pop("seal", ""))
                super().write([record])
            self._file.go_on_from(whole)
            self._account = Bookkeeper(ledger, path, self.records)
            if (entry := self._account.entry).losses > self.losses:
                self.write([{"record": "lost", "times": entry.losses, "dollars": entry.lost}])
        except BaseException:
            self._file.close()
            raise

    def write(self, records: Sequence[Record]) -> None:
        packed = [self._packed(each) if each["record"] == "request" else each for each in records]
        lines, size = sealed(packed, self._seal), self._file.size
        try:
            self._file.write(lines)
        finally:  # what a full disk took is written later, and what it turned down never is
            self._seal = lines[-1]["seal"] if self._file.size > size else self._seal
        super().write(records)
        if not self._file.has_failed:
            self._account.add(records)

    def _packed(self, request: Record) -> Record:
        """A prompt is stored as a change to the last one that had the same first message."""
        if self._file.size > _FULL_BYTES or len(self.records) > _MAX_RECORDS * 0.9:
            raise Stopped("disk", f"{self.path} has reached its limit of size; go on in another folder")
        messages = request["prompt"]
        return {**request, "prompt": self._packer.pack(request["id"], hash(messages[0]["content"]), messages)}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()
        self._account.close()


def old_test_calls(folder: Path) -> tuple[list[str], Spend]:
    """The keys of the models that passed their test call under formats 1 and 2, and what those cost."""
    path = folder / _OLD_TEST_CALLS
    if not path.exists():
        return [], Spend()
    try:
        log = read_json(path, MAX_LINE_BYTES)
        return list(log["passed"]), spend(log["records"])
    except (ValueError, LookupError, TypeError, AttributeError):
        raise InputError(f"{path} is damaged; delete it") from None


def folder_spend(folder: Path, ledger: Ledger | None = None) -> Spend:
    """All that was ever spent in the folder of a bench, a tournament or forks, whoever played."""
    ledger, total = ledger or Ledger(folder), old_test_calls(folder)[1]
    lost: dict[str, float] = {}
    for path in chain(folder.glob(f"{CALLS_FOLDER}/*.calls"), folder.glob(TEST_CALLS)):
        stored = read_calls(path, ledger)
        total += spend(stored.records)
        lost[path.relative_to(folder).as_posix()] = stored.lost
    for path in chain(folder.glob(f"{MATCHES_FOLDER}/**/*.jsonl"), folder.glob("fork-at-*.jsonl")):
        records: Sequence[Record] = []
        with suppress(NeverStarted):
            records = read_transcript(path).records
        ledger.compare(path, records)
        total += spend(records)
    return total + Spend(charged=sum((ledger.lost() | lost).values()))
