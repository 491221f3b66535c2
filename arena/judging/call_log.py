"""The judge's paid calls about one match, in a file beside it, so that none is paid for twice."""

import os
from pathlib import Path
from typing import Self

from pydantic_core import from_json

from arena.engine.errors import InputError
from arena.record.format import Record
from arena.record.judgements import judgements_path
from arena.record.prompts import PromptPacker
from arena.record.spend import spend
from arena.record.write import TranscriptFile


def log_path(transcript: Path) -> Path:
    return judgements_path(transcript).with_suffix(".calls")


def read_log(transcript: Path) -> list[Record]:
    """Every judge's records. A last line that was only half written is left out."""
    path, records = log_path(transcript), []
    for number, line in enumerate(path.read_bytes().split(b"\n")[:-1] if path.exists() else (), 1):
        try:
            record = from_json(line)
            spend([record])
        except (ValueError, LookupError, TypeError):
            raise InputError(
                f"{path}, line {number} is damaged; delete that line, and its call is made again"
            ) from None
        records.append(record)
    return records


class CallLog:
    """Holds the file's lock. Each record names the judge whose call it is."""

    def __init__(self, transcript: Path, judge: str) -> None:
        path = log_path(transcript)
        self._judge = judge
        self._packer = PromptPacker()
        self._file = TranscriptFile(path, "a")
        try:
            os.truncate(path, path.read_bytes().rfind(b"\n") + 1)
            self.earlier = read_log(transcript)
        except BaseException:
            self._file.close()
            raise
        self.written: list[Record] = []

    def write(self, record: Record) -> None:
        stored = {**record, "judge": self._judge}
        if record["record"] == "request":
            stored["prompt"] = self._packer.pack(record["id"], 0, record["prompt"])
        self._file.write([stored])
        self.written.append(record)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()
