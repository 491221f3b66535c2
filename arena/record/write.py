"""Where records go: a locked, append-only file, or a list in memory."""

import os
import secrets
import sys
from collections.abc import Sequence
from datetime import datetime
from io import FileIO
from pathlib import Path
from typing import Protocol, Self

from filelock import lock_descriptor
from pydantic_core import to_json

from arena.engine.errors import InputError
from arena.record.format import Record
from arena.record.read import WIDE_MARKS, read_with_last_line
from arena.record.room import ReplyRoom
from arena.record.transcript import Transcript


class Sink(Protocol):
    def write(self, records: Sequence[Record]) -> None:
        """Store the records, in order, or raise `Stopped`."""


class MemorySink:
    def __init__(self) -> None:
        self.records: list[Record] = []

    def write(self, records: Sequence[Record]) -> None:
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
        self._size = 0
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
        self._size = self._file.seek(-len(last_line) if transcript.torn else 0, os.SEEK_END)
        if transcript.torn:
            self._file.truncate()
        elif not last_line.endswith(b"\n"):
            self._unwritten = b"\n"
        return transcript

    def write(self, records: Sequence[Record]) -> None:
        """A `request` is refused, and not stored, unless the disk has room for its reply too."""
        lines = encode(records)
        self._room.claim(records, len(lines), self._size)
        # What a full disk refused goes first next time, so the file is always a prefix of the match.
        self._unwritten += lines
        self._size += len(lines)
        self._room.store(records, len(self._unwritten), self._flush)

    def _flush(self) -> None:
        while self._unwritten:
            self._unwritten = self._unwritten[self._file.write(self._unwritten) :]

    def close(self) -> None:
        self._file.close()
        self._locked.close()
        self._room.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
