"""Disk space that is set aside before a call is sent, so that its reply can be stored on a full disk."""

import errno
import os
import sys
import tempfile
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from weakref import WeakValueDictionary, finalize

from arena.errors import Stopped
from arena.record.format import PAID, Record

_USUAL_ROOM = 256_000  # bytes, for a request that does not say
_MARGIN = 16_384  # for whole disk blocks, and for moves that wait to be written before the reply


def cannot_write(path: Path, error: OSError) -> Stopped:
    mend = "lower concurrency" if error.errno == errno.EMFILE else "free some space"
    return Stopped("disk", f"cannot write {path}: {error.strerror}; {mend}")


class _Reserve:
    """A file without a name, as large as all that is claimed in one folder. It dies with the process."""

    def __init__(self, folder: Path) -> None:
        self._file = tempfile.TemporaryFile(dir=folder, buffering=0)  # noqa: SIM115
        finalize(self, self._file.close)
        self._size = self._claimed = 0
        self._guard = threading.Lock()

    def claim(self, size: int) -> None:
        with self._guard:
            if self._claimed + size > self._size:
                try:
                    self._grow(self._claimed + size)
                except OSError:
                    self._file.truncate(self._size)
                    raise
                self._size = self._claimed + size
            self._claimed += size

    def _grow(self, size: int) -> None:
        with suppress(AttributeError, OSError):  # instant where the system has it
            os.posix_fallocate(self._file.fileno(), self._size, size - self._size)
            return
        self._file.seek(self._size)
        while (missing := size - self._file.tell()) > 0:
            self._file.write(os.urandom(min(missing, 2**20)))  # zeros take no room on a disk that compresses

    def release(self, size: int) -> None:
        with self._guard:
            self._claimed -= size

    def hand_back(self, size: int) -> bool:
        """Give the disk this much of the space. False if none is left."""
        with self._guard:
            had, self._size = self._size, max(0, self._size - size)
            self._file.truncate(self._size)
            return had > 0


_RESERVES: WeakValueDictionary[Path, _Reserve] = WeakValueDictionary()


class ReplyRoom:
    """The room that one file holds for its open requests. Each `request` record says how much it needs."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._reserve: _Reserve | None = None
        self._open: dict[int, int] = {}  # bytes, by the request's id
        self._refused: OSError | None = None

    def claim(self, records: Sequence[Record], size: int, file_size: int) -> None:
        """Set room aside for any request among these records of `size` bytes, or raise `Stopped`."""
        for record in records:
            if record["record"] == "request":
                room = record.get("room", _USUAL_ROOM) + size + _MARGIN
                try:
                    self._claim(room, file_size)
                except OSError as error:
                    self._refused = error
                    raise Stopped(
                        "disk",
                        f"cannot set {room // 1000:,} kB aside for one more reply in {self._path}: "
                        f"{error.strerror}; free some space, or lower max_tokens or max_in_flight",
                    ) from None
                self._open[record["id"]] = room

    def _claim(self, room: int, file_size: int) -> None:
        if self._refused:  # a later request may store its prompt as a change to the one that was refused
            raise self._refused
        if sys.platform != "win32":
            import resource

            largest_file, _ = resource.getrlimit(resource.RLIMIT_FSIZE)
            if 0 <= largest_file < file_size + sum(self._open.values()) + room:
                raise OSError(errno.EFBIG, os.strerror(errno.EFBIG))
        if self._reserve is None:
            folder = self._path.absolute().parent
            self._reserve = _RESERVES[folder] = _RESERVES.get(folder) or _Reserve(folder)
        self._reserve.claim(room)

    def store(self, records: Sequence[Record], size: int, write: Callable[[], None]) -> None:
        """Call `write`, again if need be. Only the records of calls may use the room that was set aside."""
        try:
            while True:
                try:
                    return write()
                except OSError as error:
                    self._make_room(records, size, error)
        finally:
            for record in records:
                if self._reserve and record["record"] in ("call", "fault"):
                    self._reserve.release(self._open.pop(record["request"], 0))

    def _make_room(self, records: Sequence[Record], size: int, error: OSError) -> None:
        kinds = {record["record"] for record in records}
        if kinds.isdisjoint(PAID) or not (self._reserve and self._reserve.hand_back(size + _MARGIN // 2)):
            stop = cannot_write(self._path, error)
            lost = "a reply that was paid for is lost: " * ("call" in kinds)
            raise Stopped(stop.reason, lost + stop.message) from None

    def close(self) -> None:
        if self._reserve:
            self._reserve.release(sum(self._open.values()))
        self._reserve, self._open = None, {}
