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

from arena.errors import Stopped
from arena.record.format import Record
from arena.record.read import MAX_BYTES, WIDE_MARKS, parse_transcript
from arena.record.transcript import Transcript
from engine.datafile import read_bytes
from engine.errors import InputError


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
        raw = read_bytes(self.path, MAX_BYTES)
        self._file.seek(len(raw))
        transcript = parse_transcript(raw, self.path)
        if transcript.result is not None:
            return transcript
        if raw.startswith(WIDE_MARKS):
            raise InputError(f"{self.path} is not UTF-8, so it cannot be added to; save it as UTF-8")
        if transcript.torn:
            self._file.seek(max(raw.rfind(b"\n"), raw.rfind(b"\r")) + 1)
            self._file.truncate()
        elif not raw.endswith(b"\n"):
            self._unwritten = b"\n"
        return transcript

    def write(self, records: Sequence[Record]) -> None:
        # What a full disk refused goes first next time, so the file is always a prefix of the match.
        self._unwritten += encode(records)
        try:
            while self._unwritten:
                self._unwritten = self._unwritten[self._file.write(self._unwritten) :]
        except OSError as error:
            raise Stopped("disk", f"cannot write {self.path}: {error.strerror}; free some space") from None

    def close(self) -> None:
        self._file.close()
        self._locked.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
