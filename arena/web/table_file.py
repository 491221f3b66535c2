"""What a table keeps beside its transcript, so that it outlives the server."""

from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel

from arena.engine.datafile import read_table
from arena.engine.errors import InputError
from arena.engine.validation import brief, validated
from arena.errors import Stopped
from arena.seats.schemas import TableSettings
from arena.seats.tokens import digest
from arena.support.files import replacing

SUFFIX = ".table.json"
FORMAT = 1


class StoredTable(BaseModel):
    format: Literal[1] = 1
    created: str
    status: Literal["open", "finished", "closed"] = "open"
    settings: TableSettings
    seat_hashes: dict[int, str]
    watch_hash: str
    join_hash: str | None = None
    renewals: dict[str, int] = {}  # how often each link was replaced: by seat, `watch`, `join`, `replay`
    taken: set[int] = set()  # the seats in which someone has sat down
    talk_after: list[dict[str, Any]] = []
    replay_withdrawn: bool = False
    again_wanted: list[int] = []  # the seats that have asked for another game
    people_away: dict[int, dict[str, Any]] = {}  # by seat: whom a bot took over from, in an earlier game
    last_table: str | None = None  # the game before this one
    first_table: str | None = None  # of those that were played with these links
    next_table: str | None = None  # which has the links now
    participant: str | None = None  # of a study
    condition: str | None = None

    def hashes(self) -> dict[str, int | None]:
        """The seats that tokens opened in this game, by hash. None is the spectators' place."""
        seats = {token_hash: seat for seat, token_hash in self.seat_hashes.items()}
        return {self.watch_hash: None, **seats}

    def count_renewal(self, link: str) -> None:
        self.renewals[link] = self.renewals.get(link, 0) + 1

    @property
    def replay_key(self) -> str | None:
        """Opens the replay and nothing else. It also changes with the spectators' link."""
        source = f"replay {self.created} {self.watch_hash}{self.renewals.get('replay', '')}"
        return None if self.replay_withdrawn else digest(source)[:40]


def load_table(path: Path) -> StoredTable:
    table = read_table(path)
    if (version := table.get("format")) != FORMAT:
        raise InputError(f"{path} has format {brief(version)} and this version reads {FORMAT}; upgrade arena")
    return validated(StoredTable, table, str(path))


def save_model(path: Path, stored: BaseModel) -> None:
    try:
        with replacing(path) as file:
            file.write(stored.model_dump_json(indent=1).encode() + b"\n")
    except OSError as error:
        raise Stopped("disk", f"cannot write {path}: {error.strerror}; free some space") from None
