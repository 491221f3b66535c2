"""Where records go: a locked, append-only file, or a list in memory."""

import os
import secrets
import sys
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from io import FileIO
from pathlib import Path
from typing import Protocol, Self

from filelock import lock_descriptor
from pydantic_core import to_json

from arena.engine.errors import InputError
from arena.errors import Stopped
from arena.record.format import Record
from arena.record.read import WIDE_MARKS, completed, read_with_last_line
from arena.record.room import ReplyRoom
from arena.record.transcript import Transcript

_NO_PROBLEM = b"null}\n"
_UNREAD_CALL = b',"problem":' + _NO_PROBLEM


class Sink(Protocol):
    def write(self, records: Sequence[Record]) -> None:
        """Store the records, in order, or raise `Stopped`.

        A reply is stored before it is read, as a `call` with no `problem`. If reading finds one, a record of
        the kind `problem` follows at once and alone. It is not stored, but fills in that field of the call.
        """


class MemorySink:
    def __init__(self) -> None:
        self.records: list[Record] = []

    def write(self, records: Sequence[Record]) -> None:
        if records and records[0]["record"] == "problem":
            self.records[-1]["problem"] = records[0]["problem"]
        else:
            self.records += records


def encode(records: Sequence[Record]) -> bytes:
    return b"\n".join([*map(to_json, records), b""])


def fresh_path(game_id: str) -> Path:
    """Where a transcript goes when the user names no place."""
    return Path("runs") / f"{game_id}-{datetime.now():%Y%m%d-%H%M%S}-{secrets.token_hex(2)}.jsonl"


class TranscriptFile:
    """Each write reaches the operating system before it returns, so killing the process loses nothing."""

    def __init__(self, path: Path, mode: str) -> None:
        self.path = path
        self._unwritten = b""
        self.size = 0
        self.has_failed = False  # from then on, nobody knows which records will reach the disk
        self._unended = b""  # the end of the last line, which waits if it is a `call` that may get a problem
        self._room = ReplyRoom(path)
        self._file = self._locked = FileIO(path, mode)
        if sys.platform == "win32":  # there a lock keeps readers out too, so lock a file that deletes itself
            self._locked = FileIO(os.open(f"{path}.lock", os.O_CREAT | os.O_TEMPORARY))
        if not lock_descriptor(self._locked.fileno(), blocking=False):
            self.close()
            raise InputError(f"{path} is being written by another process; wait for it, or stop it")

    @classmethod
    def create(cls, path: Path) -> Self:
        if path.exists():
            raise InputError(f"{path} exists and is never overwritten; choose another name, or resume it")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            return cls(path, "x")
        except OSError as error:
            raise InputError(f"cannot create {path}: {error.strerror}; choose another place") from None

    @classmethod
    def reopen(cls, path: Path) -> tuple[Self, Transcript]:
        """Lock a transcript, read it, and make it ready for more records."""
        try:
            opened = cls(path, "r+")
        except OSError as error:
            raise InputError(f"cannot open {path}: {error.strerror}; check the path") from None
        try:
            return opened, opened._read_to_append()
        except BaseException:
            opened.close()
            raise

    def _read_to_append(self) -> Transcript:
        transcript, last_line = read_with_last_line(self.path)
        if transcript.result is not None:
            return transcript
        if self._file.read(4).startswith(WIDE_MARKS):
            raise InputError(f"{self.path} is not UTF-8, so it cannot be added to; save it as UTF-8")
        kept, rest = (0, b"") if transcript.torn else completed(last_line)
        self.go_on_from(self._file.seek(0, os.SEEK_END) - len(last_line) + kept, rest)
        return transcript

    def go_on_from(self, size: int, rest: bytes = b"") -> None:
        """Drop what follows the first `size` bytes. `rest`, or else a line end, finishes their last line."""
        if self._file.seek(0, os.SEEK_END) > size:
            self._file.truncate(size)
        self._file.seek(max(0, size - 1))
        self._unwritten = b"" if self._file.read(1) in (b"", b"\n") else rest or b"\n"
        self.size = size

    def write(self, records: Sequence[Record]) -> None:
        """A `request` is refused, and not stored, unless the disk has room for its reply too."""
        if records and records[0]["record"] == "problem":
            lines = to_json(records[0]["problem"]) + b"}\n" if self._unended else b""
        else:
            lines = self._unended + encode(records)
        self._room.claim(records, len(lines), self.size)
        unread = lines.endswith(_UNREAD_CALL) and records[-1]["record"] == "call"
        self._unended = _NO_PROBLEM if unread else b""
        # What a full disk refused goes first next time, so the file is always a prefix of the match.
        self._unwritten += lines.removesuffix(self._unended)
        self.size += len(lines) - len(self._unended)
        try:
            self._room.store(records, len(self._unwritten), self._flush)
        except Stopped:
            self.has_failed = True
            raise

    def _flush(self) -> None:
        while self._unwritten:
            self._unwritten = self._unwritten[self._file.write(self._unwritten) :]

    def close(self) -> None:
        if self._unended and not self._unwritten:
            with suppress(OSError):  # a reader completes the line
                self._file.write(self._unended)
        self._unended = b""
        self._file.close()
        self._locked.close()
        self._room.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
