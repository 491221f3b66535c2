"""A hosted table's transcript file, which stays open for replies that the table no longer waits for."""

import asyncio
from collections.abc import Iterable, Sequence
from pathlib import Path

from arena.errors import Stopped
from arena.record.format import Record
from arena.record.transcript import Transcript
from arena.record.write import TranscriptFile


class TableSink:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.failed = False  # the file may hold half a record, so it must be read again
        self.writers: set[asyncio.Task[None]] = set()
        self._file: TranscriptFile | None = None
        self._late: set[int] = set()
        self._closing = False

    def open(self) -> Transcript:
        if self._file:
            self._file.close()
        self._file, transcript = TranscriptFile.reopen(self.path)
        self.failed = self._closing = False
        return transcript

    def write(self, records: Sequence[Record]) -> None:
        assert self._file is not None
        try:
            self._file.write([self._marked(record) for record in records] if self._late else records)
        except Stopped:
            self.failed = True
            raise

    def _marked(self, record: Record) -> Record:
        if record.get("request") not in self._late:
            return record
        # The position that it answers has gone, so it cannot be judged.
        return {**record, "late": True, **({"problem": None} if record["record"] == "call" else {})}

    def mark_late(self, requests: Iterable[int]) -> None:
        self._late.update(requests)

    def keep_open_for(self, writer: asyncio.Task[None]) -> None:
        self.writers.add(writer)
        writer.add_done_callback(self._writer_done)

    def close(self) -> None:
        """Close the file now, or once the last writer is done."""
        self._closing = True
        if self._file and not self.writers:
            self._file.close()

    def _writer_done(self, writer: asyncio.Task[None]) -> None:
        self.writers.remove(writer)
        if self._closing:
            self.close()
