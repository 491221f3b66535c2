"""Finding and reading transcripts. A torn last line is dropped; any other damage names its line."""

import codecs
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any, BinaryIO

from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json

from arena.engine.datafile import decode
from arena.engine.errors import InputError
from arena.engine.validation import brief, explain
from arena.record.beside import is_beside
from arena.record.format import FORMAT, AnyRecord, Record
from arena.record.quick import sound_records
from arena.record.skimmed import skim
from arena.record.transcript import Transcript

MAX_LINE_BYTES = 256_000_000
_CHUNK = 2**20
_MAX_SKIMMED_BYTES = 64_000_000  # a skimmed file is held whole
WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_MEND = "restore the file from a copy"


class NeverStarted(InputError):
    """The file holds no whole line: its writer died before the header was out, so nothing was played."""


@cache
def _checker() -> TypeAdapter[Any]:
    return TypeAdapter(AnyRecord)


def read_transcript(path: Path) -> Transcript:
    return read_with_last_line(path)[0]


def skim_transcript(path: Path) -> Transcript:
    """The same transcript or error, but quicker for a reader that takes moves and events from `play`."""
    with suppress(OSError, InputError):
        if 0 < path.stat().st_size <= _MAX_SKIMMED_BYTES:
            found = skim(path.read_bytes(), path)
            if found and not _has_late_replies(found):
                _refuse_newer_format(found.header, str(path))
                _check_order_and_seats(found.without_play)
                return found
    return read_transcript(path)  # which names the line at fault


def parse_transcript(raw: bytes, path: Path | None = None) -> Transcript:
    return _parse(BytesIO(raw), path)[0]


def read_with_last_line(path: Path) -> tuple[Transcript, bytes]:
    try:
        with path.open("rb") as file:
            return _parse(file, path)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}; check the path") from None


def _lines(file: BinaryIO, name: str) -> Iterator[list[bytes]]:
    """In batches, with their ends. Only a line's length is limited, so any file that we wrote is read."""
    chunk = file.read(_CHUNK)
    if chunk.startswith(WIDE_MARKS):
        chunk = decode(chunk + file.read(), name).encode()
    chunk = chunk.removeprefix(codecs.BOM_UTF8)
    while chunk:
        rest_of_line = file.readline(MAX_LINE_BYTES)
        if len(rest_of_line) == MAX_LINE_BYTES:
            raise InputError(f"{name} has a line of over {MAX_LINE_BYTES:,} bytes; is it the right file?")
        yield (chunk + rest_of_line).splitlines(keepends=True)
        chunk = file.read(_CHUNK)


def _parse(file: BinaryIO, path: Path | None) -> tuple[Transcript, bytes]:
    name = str(path or "transcript")
    records: list[Record] = []
    lines: list[int] = []
    torn, done = False, 0
    for rows in _lines(file, name):
        last_line = rows[-1]
        kept, rest = completed(last_line)
        rows[-1] = last_line[:kept] + rest
        if sound := sound_records(rows):
            records += sound
            lines += range(done + 1, done + len(rows) + 1)
        else:
            for number, row in enumerate(rows, done + 1):
                if not row.isspace():
                    if record := _checked(row, records, name, number):
                        records.append(record)
                        lines.append(number)
                    torn = record is None
        done += len(rows)
    if not records:
        raise NeverStarted(f"{name} holds no match; delete it and start again")
    transcript = Transcript(records, path, lines, torn)
    if _has_late_replies(transcript):
        _put_late_replies_in_place(records, lines)
        transcript = Transcript(records, path, lines, torn)
    _refuse_newer_format(transcript.header, name)
    _check_order_and_seats(transcript)
    return transcript, last_line


def completed(line: bytes) -> tuple[int, bytes]:
    """How many bytes of a last line to keep, and what to add, so that a stored reply is never dropped.

    A `call` is written up to its `problem` before its reply is read, and a kill can leave it so.
    """
    cut = line.rfind(b',"problem":') if line.startswith(b'{"record":"call"') else -1
    if cut < 0 or line.endswith((b"\n", b"\r")) or _loose(line):
        return len(line), b""
    return cut, b',"problem":null,"unread":true}\n'


def _checked(row: bytes, earlier: list[Record], name: str, number: int) -> Record | None:
    """None for a torn last line."""
    try:
        record: Record = _checker().validator.validate_json(row)
    except ValidationError as error:
        unfinished = not row.endswith((b"\n", b"\r"))
        if unfinished and _breaks_off(row, error) and _could_be_torn(row, earlier):
            return None
        _refuse_newer_format(earlier[0] if earlier else _loose(row), name)
        raise InputError(f"{name}, line {number}: {_damage(error, first=not earlier)}") from None
    return record


def _has_late_replies(transcript: Transcript) -> bool:
    return any("late" in record for kind in ("call", "fault") for record in transcript.of(kind))


def _put_late_replies_in_place(records: list[Record], lines: list[int]) -> None:
    """A reply that a table did not wait for is written when it comes, but read as just after its request."""
    requests: dict[int, int] = {}
    places = list(range(len(records)))
    for index, record in enumerate(records):
        if record["record"] == "request":
            requests[record["id"]] = index
        elif record["record"] in ("call", "fault") and record.get("late") is True:
            places[index] = requests.get(record["request"], index)
    order = sorted(range(len(records)), key=places.__getitem__)
    records[:], lines[:] = [records[index] for index in order], [lines[index] for index in order]


def _breaks_off(row: bytes, error: ValidationError) -> bool:
    """Whole records that run together are no torn write, and must not be dropped as one."""
    detail = error.errors()[0]
    goes_on = "trailing characters" in detail["msg"] and b"\0" not in row  # a power cut can leave zeros
    return detail["type"] == "json_invalid" and not goes_on


def _could_be_torn(row: bytes, earlier: list[Record]) -> bool:
    opening = b'{"record":"header"'
    if not earlier:
        return opening.startswith(row[: len(opening)])
    if earlier[-1]["record"] != "result":
        return True
    kinds = Counter(record["record"] for record in earlier)
    return kinds["request"] > kinds["call"] + kinds["fault"]  # only a late reply follows a result


def _loose(row: bytes) -> object:
    with suppress(ValueError):
        return from_json(row)
    return None


def _refuse_newer_format(header: object, name: str) -> None:
    version = header.get("format") if isinstance(header, dict) else None
    if isinstance(version, int) and not 1 <= version <= FORMAT:
        raise InputError(f"{name} has format {version} and this version reads up to {FORMAT}; upgrade arena")


def _damage(error: ValidationError, first: bool) -> str:
    detail = error.errors()[0]
    if detail["type"] == "union_tag_invalid":
        return f"{brief(detail['ctx']['tag'])} is not a kind of record; {_MEND}"
    if detail["type"] in ("json_invalid", "union_tag_not_found", "dict_type"):
        if first:
            return "this is not a transcript's header; give a .jsonl file that arena wrote"
        return f"this is not one whole JSON record in UTF-8; {_MEND}"
    return f"{explain(error).removesuffix('; add it')}; {_MEND}"


def _check_order_and_seats(transcript: Transcript) -> None:
    def damaged(index: int, what: str) -> InputError:
        return InputError(f"{transcript.place(index)}: {what}; {_MEND}")

    if transcript.header["record"] != "header":
        raise damaged(0, "the header is missing")
    seats = len(transcript.header["players"])
    last = len(transcript.records) - 1
    for index, record in enumerate(transcript.records):
        kind = record["record"]
        if kind == "event" or (kind == "move" and record["seat"] < seats):
            continue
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
        elif kind not in ("stopped", "reseed") and record["seat"] >= seats:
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
