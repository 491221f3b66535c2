"""The host's tables: making them, finding them again after a restart, and their links."""

import asyncio
import logging
import secrets
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from arena.agents.services import Services
from arena.agents.settings import PlayerSettings
from arena.errors import Stopped
from arena.match.seating import new_match
from arena.seats.access import SeatAccess
from arena.seats.limits import HOST_RATE, MAX_OPEN_TABLES, RateLimit
from arena.seats.refusal import Refusal
from arena.seats.remote_player import remote_player
from arena.seats.tokens import digest, new_token
from arena.support.text import one_line
from arena.web.host_config import HostConfig
from arena.web.hosted_table import Table
from arena.web.table_file import SUFFIX, StoredTable, TableSettings, load_table, save_table
from engine.errors import InputError
from engine.setup import Setup

_ENDED_KEPT = 200  # in memory; others are read again when a link asks for them
_ENDED_LISTED = 20

log = logging.getLogger("arena.web")


class TableStore:
    def __init__(
        self, folder: Path, access: SeatAccess, host_token: str, config: HostConfig | None = None
    ) -> None:
        self.folder = folder
        self.config = config or HostConfig()
        self.public_url: str | None = None
        self.requests = RateLimit(HOST_RATE)
        self._access = access
        self._host_hash = digest(host_token)
        self._services = Services(outside=remote_player)
        self._stored: dict[str, StoredTable] = {}
        self._loaded: dict[str, Table] = {}
        self._by_hash: dict[str, str] = {}
        access.on_unknown = self._load_for

    def is_host(self, token: str) -> bool:
        return secrets.compare_digest(digest(token), self._host_hash)

    def restore(self) -> int:
        """Go on with the open tables in the folder, and count them. A damaged one is named and left."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot create {self.folder}: {error.strerror}; choose another --out") from None
        for path in sorted(self.folder.glob(f"[!.]*{SUFFIX}")):
            table_id = path.name.removesuffix(SUFFIX)
            try:
                self._remember(table_id, load_table(path))
                if self._stored[table_id].status == "open":
                    self.find(table_id).start()
            except (InputError, Stopped) as error:
                self._forget(table_id, error)
        return self._count_open()

    def create(
        self,
        setup: Setup,
        players: Sequence[PlayerSettings],
        settings: TableSettings,
        seed: int | None = None,
        names_shown: bool = False,
    ) -> tuple[Table, dict[int | None, str]]:
        """A table in play, and its tokens by seat (None: the spectators'). They cannot be had again."""
        if self._count_open() >= MAX_OPEN_TABLES:
            raise Refusal(409, "too_many_tables", f"{MAX_OPEN_TABLES} tables are open. Close one first.")
        now = datetime.now(UTC)
        table_id = f"{setup.game}-{now:%Y%m%d}-{secrets.token_hex(4)}"
        tokens = {seat: new_token() for seat, each in enumerate(players) if each.kind in ("human", "remote")}
        watch_token = new_token()
        stored = StoredTable(
            created=now.isoformat(timespec="milliseconds"),
            settings=settings,
            seat_hashes={seat: digest(token) for seat, token in tokens.items()},
            watch_hash=digest(watch_token),
        )
        services = replace(self._services, gate=self._services.gate.branch(settings.budget))
        shown = {"names_shown": True} if names_shown else {}
        # Only the opening is written here. Play starts from the file, just as it does after a restart.
        with new_match(setup, players, services, self.folder / f"{table_id}.jsonl", seed, **shown):
            save_table(self.folder / f"{table_id}{SUFFIX}", stored)
        self._remember(table_id, stored)
        table = self.find(table_id)
        table.start()
        return table, {None: watch_token, **tokens}  # type: ignore[dict-item]

    def find(self, table_id: str) -> Table:
        if table_id not in self._stored:
            raise Refusal(404, "no_such_table", "There is no such table. GET /api/tables lists them.")
        if table_id not in self._loaded:
            self._unload_ended()
            stored = self._stored[table_id]
            table = Table(self.folder / f"{table_id}{SUFFIX}", stored, self.config, self._services)
            self._loaded[table_id] = table
            for token_hash, seat in stored.hashes().items():
                self._access.admit(token_hash, table.live, seat)
        return self._loaded[table_id]

    def listed(self) -> list[Table]:
        """Every open table and the latest of the others, newest first."""
        newest = sorted(self._stored, key=lambda table_id: self._stored[table_id].created, reverse=True)
        ended = [table_id for table_id in newest if self._stored[table_id].status != "open"]
        unlisted = set(ended[_ENDED_LISTED:])
        return [table for each in newest if each not in unlisted and (table := self._try_to_find(each))]

    def new_link(self, table: Table, seat: int | None) -> str:
        """A fresh token for a seat or for the spectators. The old one stops working."""
        token, stored = new_token(), table.stored
        old = stored.watch_hash if seat is None else stored.seat_hashes.get(seat, "")
        if seat is None:
            stored.watch_hash = digest(token)
        else:
            stored.seat_hashes[seat] = digest(token)
        self._by_hash.pop(old, None)
        self._access.revoke(old)
        self._remember(table.id, stored)
        self._access.admit(digest(token), table.live, seat)
        table.save()
        return token

    async def aclose(self) -> None:
        await asyncio.gather(*(table.leave(for_good=False) for table in self._loaded.values()))
        await self._services.__aexit__()

    def _count_open(self) -> int:
        return sum(table.stored.status == "open" for table in self._loaded.values())

    def _remember(self, table_id: str, stored: StoredTable) -> None:
        self._stored[table_id] = stored
        self._by_hash |= dict.fromkeys(stored.hashes(), table_id)

    def _forget(self, table_id: str, why: Exception) -> None:
        log.warning("table %s is left out: %s", one_line(table_id), one_line(str(why)))
        self._stored.pop(table_id, None)

    def _try_to_find(self, table_id: str) -> Table | None:
        try:
            return self.find(table_id)
        except InputError as error:
            self._forget(table_id, error)
            return None

    def _load_for(self, token_hash: str) -> None:
        if (table_id := self._by_hash.get(token_hash, "")) in self._stored:
            self._try_to_find(table_id)

    def _unload_ended(self) -> None:
        ended = [table for table in self._loaded.values() if table.stored.status != "open"]
        for table in ended[:-_ENDED_KEPT]:
            del self._loaded[table.id]
            for token_hash in table.stored.hashes():
                self._access.revoke(token_hash)
