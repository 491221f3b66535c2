"""A second note of what each file in a folder has cost, so that deleting a file does not undo its spending.

The files stay the truth. The ledger only tells when one holds less than it once did.
"""

import math
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from arena.engine.errors import InputError
from arena.record.format import Record
from arena.record.spend import dollars, spend
from arena.support.text import count

LEDGER_FILE = ".ledger"
MAX_BYTES = 1_000_000_000
MAX_LINE_BYTES = 64_000_000


def lines_of(path: Path) -> Iterator[bytes]:
    """The lines of an append-only file, with their ends. A file that does not exist has none."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is over {MAX_BYTES:,} bytes, which arena never writes; move it away")
        with path.open("rb") as file:
            while line := file.readline(MAX_LINE_BYTES):
                if len(line) == MAX_LINE_BYTES:
                    raise InputError(f"{path} has a line of over {MAX_LINE_BYTES:,} bytes; move it away")
                yield line
    except (FileNotFoundError, NotADirectoryError):
        return
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


class LedgerLine(msgspec.Struct, array_like=True):
    """One line of the ledger. The last line about a file is the one that counts."""

    file: str  # relative to the folder
    records: int = 0  # how many the file held
    charged: float = 0.0  # what those had cost, with open requests at their reservations
    losses: int = 0  # how often records of it have gone missing
    lost: float = 0.0  # what the missing records had cost


class Ledger:
    """Making one reads the folder's ledger. Only a `Bookkeeper` writes to it."""

    def __init__(self, folder: Path, name: str = LEDGER_FILE) -> None:
        self._folder, self._path = folder, folder / name
        self._entries: dict[str, LedgerLine] = {}
        self._descriptor: int | None = None
        decode = msgspec.json.Decoder(LedgerLine).decode
        for line in lines_of(self._path):
            with suppress(msgspec.MsgspecError, ValueError):  # a kill or a full disk can tear a line
                entry = decode(line)
                self._entries[entry.file] = entry

    def entry(self, path: Path) -> LedgerLine:
        name = path.relative_to(self._folder).as_posix()
        return self._entries.setdefault(name, LedgerLine(name))

    def compare(self, path: Path, records: Sequence[Record]) -> LedgerLine:
        """The file's entry, once whatever it held before but not among `records` is counted as lost."""
        entry = self.entry(path)
        charged = spend(records).charged
        kept = charged if len(records) <= entry.records else spend(records[: entry.records]).charged
        if len(records) < entry.records:
            entry.losses, entry.lost = entry.losses + 1, entry.lost + max(0.0, entry.charged - kept)
        elif not math.isclose(kept, entry.charged, abs_tol=1e-8):  # another file has taken its place
            entry.losses, entry.lost = entry.losses + 1, entry.lost + entry.charged
        entry.records, entry.charged = len(records), charged
        return entry

    def lost(self) -> dict[str, float]:
        """The dollars lost from each file that is gone, or that `compare` has ever found short."""
        for name, entry in self._entries.items():
            if entry.records and not (self._folder / name).exists():
                self.compare(self._folder / name, [])
        return {name: entry.lost for name, entry in self._entries.items() if entry.losses}

    def notes(self) -> list[str]:
        """A sentence for the user, if anything was lost."""
        if not (lost := self.lost()):
            return []
        return [
            f"Records were deleted from {count(len(lost), 'file')} here, such as {min(lost)}. Their cost of "
            f"{dollars(sum(lost.values()))} still counts, and whatever is played again is marked so."
        ]

    def append(self, entry: LedgerLine) -> None:
        with suppress(OSError):  # on a full disk the records themselves come first
            if self._descriptor is None:
                self._descriptor = os.open(self._path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o666)
            os.write(self._descriptor, b"\n" + msgspec.json.encode(entry))

    def close(self) -> None:
        """The next `append` opens the file again."""
        if self._descriptor is not None:
            os.close(self._descriptor)
            self._descriptor = None


class Bookkeeper:
    """Keeps the ledger up to date with one open file: before each request is sent, and at the end."""

    def __init__(self, ledger: Ledger, path: Path, records: Sequence[Record]) -> None:
        self.entry = ledger.compare(path, records)
        self._ledger = ledger
        self._reserved: dict[int, float] = {}

    def add(self, records: Sequence[Record]) -> None:
        """Call this once the records are stored."""
        entry = self.entry
        due = not entry.records
        entry.records += len(records)
        for record in records:
            if record["record"] == "request":
                self._reserved[record["id"]] = record["reserved"] or 0.0
                entry.charged += self._reserved[record["id"]]
                due = True
            elif record["record"] in ("call", "fault"):
                reserved = self._reserved.pop(record["request"], 0.0)
                cost = 0.0 if record.get("refused") else record.get("cost")
                entry.charged += 0.0 if cost is None else cost - reserved
        if due:
            self._ledger.append(entry)

    def close(self) -> None:
        if self.entry.records:
            self._ledger.append(self.entry)
        self._ledger.close()
