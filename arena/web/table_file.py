"""What a table keeps beside its transcript, so that it outlives the server."""

import os
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from arena.errors import Stopped
from engine.datafile import read_table
from engine.errors import InputError
from engine.validation import brief, validated

SUFFIX = ".table.json"
FORMAT = 1


class TableSettings(BaseModel):
    """What the host chooses for a table, beside the game and its players."""

    model_config = ConfigDict(allow_inf_nan=False)

    window_seconds: float = Field(
        1.0, ge=0.01, le=60, description="The least time of a window in which it is a secret who is asked."
    )
    pace_seconds: float = Field(0.0, ge=0, le=10, description="How long a bot waits, so people can follow.")
    clock_seconds: float | None = Field(None, gt=0, le=86_400, description="The time for each move.")
    budget: float | None = Field(None, ge=0, description="A cap on the table's model calls, in dollars.")
    hints: bool = Field(True, description="Whether a seat may ask what a bot would do.")


class StoredTable(BaseModel):
    format: Literal[1] = 1
    created: str
    status: Literal["open", "finished", "closed"] = "open"
    settings: TableSettings
    seat_hashes: dict[int, str]
    watch_hash: str

    def hashes(self) -> dict[str, int | None]:
        return {self.watch_hash: None, **{token_hash: seat for seat, token_hash in self.seat_hashes.items()}}


def load_table(path: Path) -> StoredTable:
    table = read_table(path)
    if (version := table.get("format")) != FORMAT:
        raise InputError(f"{path} has format {brief(version)} and this version reads {FORMAT}; upgrade arena")
    return validated(StoredTable, table, str(path))


def save_table(path: Path, stored: StoredTable) -> None:
    """Whole or not at all."""
    draft = path.with_suffix(".draft")
    try:
        with draft.open("w", encoding="utf-8") as file:
            file.write(stored.model_dump_json(indent=1) + "\n")
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise Stopped("disk", f"cannot write {path}: {error.strerror}; free some space") from None
