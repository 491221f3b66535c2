"""Finding and reading transcripts. A torn last line is dropped; any other damage names its line."""

import codecs
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

import msgspec
from pydantic_core import from_json

from arena.engine.datafile import check_values, decode
from arena.engine.errors import InputError
from arena.engine.validation import brief
from arena.record.beside import is_beside
from arena.record.format import FORMAT, KINDS, Record, StoredEvent, StoredMove, Typed
from arena.record.ledger import MAX_BYTES, MAX_LINE_BYTES
from arena.record.transcript import Play, Transcript

_MAX_LINES = 500_000
_CHUNK = 2**20
_SHORT_ROW = 400  # too short to be nested too deeply
WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_MEND = "restore the file from a copy"
_decode_play = msgspec.json.Decoder(StoredMove | StoredEvent).decode


class NeverStarted(InputError):
    """The file holds no whole line: its writer died before the header was out, so nothing was played."""


def read_transcript(path: Path) -> Transcript:
    return read_with_last_line(path)[0]


def parse_transcript(raw: bytes) -> Transcript:
    return _parse(BytesIO(raw), None)[0]


def read_with_last_line(path: Path) -> tuple[Transcript, bytes]:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is over {MAX_BYTES:,} bytes; is it the right file?")
        with path.open("rb") as file:
            return _parse(file, path)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}; check the path") from None


def _lines(file: BinaryIO, name: str) -> Iterator[list[bytes]]:
    """The lines in batches, with their ends. No match comes near the limits, so all that we wrote is read."""
    chunk, lines = file.read(_CHUNK), 0
    if chunk.startswith(WIDE_MARKS):
        chunk = decode(chunk + file.read(MAX_LINE_BYTES), name).encode()
        if file.read(1):
            raise InputError(f"{name} is not UTF-8, and over {MAX_LINE_BYTES:,} bytes; save it as UTF-8")
    chunk = chunk.removeprefix(codecs.BOM_UTF8)
    while chunk:
        rest_of_line = file.readline(MAX_LINE_BYTES)
        if len(rest_of_line) == MAX_LINE_BYTES:
            raise InputError(f"{name} has a line of over {MAX_LINE_BYTES:,} bytes; is it the right file?")
        chunk += rest_of_line
        if (lines := lines + max(chunk.count(b"\n"), chunk.count(b"\r"))) > _MAX_LINES:
            raise InputError(f"{name} has over {_MAX_LINES:,} lines; is it the right file?")
        yield check_values(chunk, name).splitlines(keepends=True)
        chunk = file.read(_CHUNK)


def _parse(file: BinaryIO, path: Path | None) -> tuple[Transcript, bytes]:
    """Every line is checked. Moves and events, which are most lines, become dicts only when asked for."""
    name, torn, late, number = str(path or "transcript"), False, False, 0
    rows: list[Record | bytes] = []
    lines: list[int] = []
    in_order, moves, events = play = Play([], [], defaultdict(list))
    for batch in _lines(file, name):
        last_line = batch[-1]
        kept, rest = completed(last_line)
        batch[-1] = last_line[:kept] + rest
        for number, row in enumerate(batch, number + 1):  # noqa: B020
            try:
                each = _decode_play(row)
                if len(row) > _SHORT_ROW or not row.isascii():
                    from_json(row)  # msgspec limits neither depth nor digits, and skips text unread
                if type(each) is StoredEvent and type(kind := each.event["type"]) is str:
                    events[kind].append(each)
                elif type(each) is StoredMove:
                    moves.append(each)
                else:
                    raise LookupError
                in_order.append(each)
                rows.append(row)
            except (msgspec.MsgspecError, ValueError, LookupError, RecursionError):
                if row.isspace():
                    continue
                if (record := _checked(row, rows, name, number)) is None:
                    torn = True
                    continue
                rows.append(record)
                play.add(record)
                late = late or "late" in record
            lines.append(number)
    if not rows:
        raise NeverStarted(f"{name} holds no match; delete it and start again")
    if late:
        _put_late_replies_in_place(rows, lines)
    transcript = Transcript(rows, path, lines, torn, play)
    _refuse_newer_format(rows[0], name)
    _check_order_and_seats(transcript, rows)
    return transcript, last_line


def completed(line: bytes) -> tuple[int, bytes]:
    """How many bytes of a last line to keep, and what to add, so that a stored reply is never dropped.

    A `call` is written up to its `problem` before its reply is read, and a kill can leave it so.
    """
    cut = line.rfind(b',"problem":') if line.startswith(b'{"record":"call"') else -1
    if cut < 0 or line.endswith((b"\n", b"\r")) or _loose(line):
        return len(line), b""
    return cut, b',"problem":null,"unread":true}\n'


def _checked(row: bytes, earlier: list[Record | bytes], name: str, number: int) -> Record | None:
    """The record in a line, or None for a torn last line."""
    try:
        record: Record = from_json(row)
    except ValueError as error:
        # Whole records that run together are no torn write, but a power cut can leave zeros.
        goes_on = "trailing characters" in str(error) and b"\0" not in row
        if not (goes_on or row.endswith((b"\n", b"\r"))) and _could_be_torn(row, earlier):
            return None
        record = {}
    if damage := _damage(record, first=not earlier):
        _refuse_newer_format(earlier[0] if earlier else record, name)
        raise InputError(f"{name}, line {number}: {damage}")
    return record


def _put_late_replies_in_place(rows: list[Record | bytes], lines: list[int]) -> None:
    """A reply that a table did not wait for is written when it comes, but read as just after its request."""
    requests: dict[int, int] = {}
    places: dict[int, int] = {}
    for index, record in _whole_records(rows):
        if record["record"] == "request":
            requests[record["id"]] = index
        elif record["record"] in ("call", "fault") and record.get("late") is True:
            places[index] = requests.get(record["request"], index)
    order = sorted(range(len(rows)), key=lambda index: places.get(index, index))
    rows[:], lines[:] = [rows[index] for index in order], [lines[index] for index in order]


def _whole_records(rows: list[Record | bytes]) -> list[tuple[int, Record]]:
    return [(index, row) for index, row in enumerate(rows) if type(row) is dict]


def _could_be_torn(row: bytes, earlier: list[Record | bytes]) -> bool:
    if not earlier:
        return b'{"record":"header"'.startswith(row[:18])
    kinds = Counter(record["record"] for _, record in _whole_records(earlier))
    # Only a late reply follows a result.
    return not kinds["result"] or kinds["request"] > kinds["call"] + kinds["fault"]


def _loose(row: bytes) -> object:
    with suppress(ValueError):
        return from_json(row)
    return None


def _refuse_newer_format(header: object, name: str) -> None:
    version = header.get("format") if isinstance(header, dict) else None
    if isinstance(version, int) and not 1 <= version <= FORMAT:
        raise InputError(f"{name} has format {version} and this version reads up to {FORMAT}; upgrade arena")


def _damage(record: object, first: bool) -> str | None:
    """What is wrong with the data of a line, and the mend. None if it is a record of the format."""
    if not isinstance(record, dict) or "record" not in record:
        if first:
            return "this is not a transcript's header; give a .jsonl file that arena wrote"
        return f"this is not one whole JSON record in UTF-8; {_MEND}"
    if (kind := str(record["record"])) not in KINDS:
        return f"{brief(kind)} is not a kind of record; {_MEND}"
    try:
        msgspec.convert(record, KINDS[kind])
        if kind == "event":
            msgspec.convert(record["event"], Typed)
    except msgspec.ValidationError as error:
        problem, _, place = str(error).replace("`", "").partition(" - at $")
        if problem.startswith("Object missing"):
            return f"{kind}{place}.{problem.split()[-1]} is missing; {_MEND}"
        return f"{kind}{place}: {problem[:100]}; {_MEND}"
    return None


def _check_order_and_seats(transcript: Transcript, rows: list[Record | bytes]) -> None:
    def damaged(index: int, what: str) -> InputError:
        return InputError(f"{transcript.place(index)}: {what}; {_MEND}")

    if isinstance(rows[0], bytes) or rows[0]["record"] != "header":
        raise damaged(0, "the header is missing")
    seats, last = len(transcript.header["players"]), len(rows) - 1
    all_seated = max([move.seat for move in transcript.play.moves], default=0) < seats
    for index, record in _whole_records(rows) if all_seated else enumerate(transcript.records):
        kind = record["record"]
        if kind in ("header", "result"):
            record.pop("step", None)  # unknown here, and readers take any record that has one for play
        if kind == "header":
            if index:
                raise damaged(index, "a second header, but a file holds one match")
        elif kind == "result":
            if index != last:
                raise damaged(index + 1, "a record follows the result")
            if flaw := _flaw_in_result(record, seats):
                raise damaged(index, flaw)
        elif kind not in ("stopped", "reseed", "event") and record["seat"] >= seats:
            raise damaged(index, f"there is no seat {record['seat']}")


def _flaw_in_result(result: Record, seats: int) -> str | None:
    if not len(result["scores"]) == len(result["ranks"]) == seats:
        return f"the result is not for {seats} seats"
    if min(result["ranks"]) != 1 or max(result["ranks"]) > seats:
        return f"ranks begin at 1 and end by {seats}, but these do not"
    return None


def find_transcripts(paths: Iterable[Path]) -> list[Path]:
    """The files named, and the transcripts anywhere in the folders named, each once."""
    found: dict[Path, Path] = {}
    paths = list(paths)
    for path in paths:
        if path.is_dir():
            files = [file for file in sorted(path.rglob("*")) if _looks_like_transcript(file)]
            if not files:
                raise InputError(f"there is no transcript (*.jsonl) in {path}; check the path")
        elif path.exists():
            files = [] if is_beside(path) else [path]  # a shell's `*` names grades too
        else:
            raise InputError(f"{path} does not exist; check the path")
        for file in files:
            found.setdefault(file.resolve(), file)
    if paths and not found:
        raise InputError(f"{paths[0]} only adds to a transcript; give the .jsonl file beside it")
    return list(found.values())


def _looks_like_transcript(file: Path) -> bool:
    """Other JSON Lines, such as an export, are passed over. A damaged transcript is not."""
    if file.suffix.lower() != ".jsonl" or file.name.startswith("._") or not file.is_file():
        return False
    with suppress(OSError), file.open("rb") as opened:
        line = opened.readline(1_000_000)
        if b'"record"' not in line[:100]:
            first = _loose(line)
            return not isinstance(first, dict) or "record" in first or "content_hash" in first
    return True
