"""The host's tables: making them, finding them again after a restart, and their links."""

import asyncio
import logging
import secrets
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

from arena.agents.services import Services
from arena.agents.settings import PlayerSettings
from arena.engine.errors import InputError
from arena.engine.setup import Setup
from arena.errors import Stopped
from arena.match.seating import new_match
from arena.seats.access import Place, SeatAccess
from arena.seats.limits import HOST_RATE, MAX_OPEN_TABLES, RateLimit
from arena.seats.refusal import Refusal
from arena.seats.remote_player import remote_player
from arena.seats.tokens import digest, new_token
from arena.support.text import one_line
from arena.web.host_config import HostConfig
from arena.web.hosted_table import HostedTable, TableTerms
from arena.web.table_file import SUFFIX, StoredTable, load_table, save_model

ENDED_LISTED = 20
_ENDED_KEPT = 200  # in memory; others are read again when a link asks for them

LinkKind = int | Literal["watch", "join"]

log = logging.getLogger("arena.web")


def timestamp() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def new_table_id(game_id: str) -> str:
    return f"{game_id}-{datetime.now(UTC):%Y%m%d}-{secrets.token_hex(4)}"


class TableStore:
    def __init__(
        self, folder: Path, access: SeatAccess, host_token: str, config: HostConfig | None = None
    ) -> None:
        self.folder = folder
        self.config = config or HostConfig()
        self.public_url: str | None = None
        self.study_terms: TableTerms | None = None
        self.times = access.times
        self.requests = RateLimit(HOST_RATE)
        self.services = Services(outside=remote_player)
        self.stored: dict[str, StoredTable] = {}
        self.access = access
        self._host_hash = digest(host_token)
        self._loaded: dict[str, HostedTable] = {}
        self._by_hash: dict[str, str] = {}
        access.locate = self._place_of

    def is_host(self, token: str) -> bool:
        return secrets.compare_digest(digest(token), self._host_hash)

    def restore(self) -> int:
        """Go on with the open tables in the folder, and count them. A damaged one is named and left."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot create {self.folder}: {error.strerror}; choose another --out") from None
        for path in sorted(self.folder.glob(f"[!.]*{SUFFIX}")):
            try:
                self.stored[path.name.removesuffix(SUFFIX)] = load_table(path)
            except InputError as error:
                self._leave_out(path.name.removesuffix(SUFFIX), error)
        for table_id in reversed(self._newest_first()):  # so that a link opens the last game played with it
            self._remember(table_id, self.stored[table_id])
        for table_id in [each for each, stored in self.stored.items() if stored.status == "open"]:
            try:
                self.find(table_id).start()
            except (InputError, Stopped) as error:
                self._leave_out(table_id, error)
        return self._count_open()

    def create(
        self,
        table_id: str,
        stored: StoredTable,
        setup: Setup,
        players: Sequence[PlayerSettings],
        seed: int | None = None,
        **header_fields: Any,
    ) -> HostedTable:
        """Make a table and start its play. Its transcript gets those `header_fields` that are set."""
        if self._count_open() >= MAX_OPEN_TABLES:
            raise Refusal(409, "too_many_tables", f"{MAX_OPEN_TABLES} tables are open. Close one first.")
        services = replace(self.services, gate=self.services.gate.branch(stored.settings.budget))
        fields = {name: value for name, value in header_fields.items() if value}
        # Only the opening is written here. Play starts from the file, just as it does after a restart.
        with new_match(setup, players, services, self.folder / f"{table_id}.jsonl", seed, **fields):
            save_model(self.folder / f"{table_id}{SUFFIX}", stored)
        self._remember(table_id, stored)
        table = self.find(table_id)
        table.start()
        return table

    def play_again(self, table: HostedTable) -> HostedTable:
        """A new game with the players, rules and links of a finished one. Asked twice, it is made once."""
        old, recorded = table.stored, table.live.recorded
        if old.next_table:
            return self.find(old.next_table)
        if table.live.hosting.again is None:
            raise Refusal(409, "not_finished", "Only a finished game, outside a study, can be played again.")
        fresh = {"created": timestamp(), "status": "open", "talk_after": [], "again_wanted": []}
        stored = old.model_copy(deep=True, update={**fresh, "last_table": table.id, "people_away": {}})
        stored.first_table, stored.settings.coach = old.first_table or table.id, False
        for seat in range(len(recorded.players)):
            if person := table.person_away(seat):
                stored.people_away[seat] = person
        players = [self.config.seated_again(seated) for seated in recorded.players]
        table_id, shown = new_table_id(recorded.game.id), recorded.header.get("names_shown")
        following = self.create(table_id, stored, recorded.state.setup, players, names_shown=shown)
        for seat, seated in enumerate(recorded.players):
            if "person" in seated:
                following.live.change_seat(seat, seated)
        old.next_table = following.id
        table.publish()
        return following

    def find(self, table_id: str) -> HostedTable:
        if table_id not in self.stored:
            raise Refusal(404, "no_such_table", "There is no such table. GET /api/tables lists them.")
        if table_id not in self._loaded:
            self._unload_ended()
            stored = self.stored[table_id]
            path = self.folder / f"{table_id}{SUFFIX}"
            table = self._loaded[table_id] = HostedTable(path, stored, self._terms(stored), self.services)
            if stored.settings.reveal and (last := self.stored.get(stored.last_table or "")):
                table.live.hosting.last_game_url = (
                    f"/replay#table={stored.last_table}&key={last.replay_key or ''}"
                )
        return self._loaded[table_id]

    def inviting(self, token: str) -> HostedTable:
        """The table whose free seats this token lets friends take."""
        table_id = self._by_hash.get(digest(token), "")
        if table_id not in self.stored or self.stored[table_id].join_hash != digest(token):
            raise Refusal(401, "unknown_token", "This invitation is cut short or replaced. Ask the host.")
        return self.find(table_id)

    def listed(self, skip: int = 0) -> list[HostedTable]:
        """Every open table and one page of the others, newest first."""
        newest = self._newest_first()
        ended = [table_id for table_id in newest if self.stored[table_id].status != "open"]
        unlisted = {*ended[:skip], *ended[skip + ENDED_LISTED :]}
        return [table for each in newest if each not in unlisted and (table := self._try_to_find(each))]

    def new_link(self, table: HostedTable, link: LinkKind) -> str:
        """A fresh token for a seat, the spectators or the invitation. The old one stops working."""
        token, stored = new_token(), table.stored
        if stored.participant and link != "watch":
            raise Refusal(409, "in_study", "A participant comes back by the study's link.")
        if link == "watch":
            old, stored.watch_hash = stored.watch_hash, digest(token)
        elif link == "join":
            old, stored.join_hash = stored.join_hash or "", digest(token)
        else:
            table.live.vacate(link)
            old, stored.seat_hashes[link] = stored.seat_hashes.get(link, ""), digest(token)
        stored.count_renewal(str(link))
        if self._by_hash.get(old) == table.id:
            del self._by_hash[old]
            self.access.forget(old)
        if not stored.next_table:
            self._by_hash[digest(token)] = table.id
        table.publish()
        return token

    async def aclose(self) -> None:
        await asyncio.gather(*(table.leave() for table in self._loaded.values()))
        await self.services.__aexit__()

    def _terms(self, stored: StoredTable) -> TableTerms:
        if stored.participant is None:
            return TableTerms(self.config, self.times)
        if self.study_terms is None:  # it would play on outside the study's cap
            raise InputError("it belongs to a study; start the server with --study")
        return self.study_terms

    def _newest_first(self) -> list[str]:
        return sorted(self.stored, key=lambda table_id: self.stored[table_id].created, reverse=True)

    def _count_open(self) -> int:
        return sum(table.stored.status == "open" for table in self._loaded.values())

    def _remember(self, table_id: str, stored: StoredTable) -> None:
        self.stored[table_id] = stored
        if not stored.next_table:
            for token_hash in filter(None, [*stored.hashes(), stored.join_hash]):
                self._by_hash[token_hash] = table_id
                self.access.forget(token_hash)  # it may have opened the game before this one

    def _leave_out(self, table_id: str, why: Exception) -> None:
        log.warning("table %s is left out: %s", one_line(table_id), one_line(str(why)))
        self.stored.pop(table_id, None)

    def _try_to_find(self, table_id: str) -> HostedTable | None:
        try:
            return self.find(table_id)
        except InputError as error:
            self._leave_out(table_id, error)
            return None

    def _place_of(self, token_hash: str) -> Place[int | None] | None:
        table_id = self._by_hash.get(token_hash, "")
        seats = self.stored[table_id].hashes() if table_id in self.stored else {}
        table = self._try_to_find(table_id) if token_hash in seats else None
        return Place(table.live, seats[token_hash]) if table else None

    def _unload_ended(self) -> None:
        ended = [
            each for each in self._loaded.values() if each.stored.status != "open" and not each.sink.writers
        ]
        for table in ended[:-_ENDED_KEPT]:
            del self._loaded[table.id]
            for token_hash in table.stored.hashes():
                self.access.forget(token_hash)
