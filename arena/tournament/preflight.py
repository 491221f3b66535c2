"""Finding what is wrong with a player before a night's money depends on it."""

import asyncio
from collections.abc import Iterable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

from pydantic import BaseModel
from pydantic_core import from_json, to_json

from arena.agents.settings import PlayerSettings
from arena.engine.datafile import read_text
from arena.engine.errors import InputError
from arena.engine.setup import fingerprint
from arena.engine.validation import validated
from arena.errors import Stopped
from arena.record.format import CallRecord, FaultRecord, Record, RequestRecord
from arena.record.room import ReplyRoom
from arena.record.spend import Spend, spend
from arena.support.files import replacing
from arena.tournament.executors import MatchRunner

PREFLIGHT_FILE = "preflight.json"

_MAX_BYTES = 1_000_000_000
_PATIENCE = 10.0  # seconds: someone is still at the keyboard
_USERS_FAULT = ("key", "request", "context")
# What a provider could refuse. Players who differ in nothing else share one call.
_SENT = ("base_url", "api_key_env", "output_mode", "reasoning_effort", "temperature", "extra_body")


class _Log(BaseModel):
    passed: list[str] = []
    records: list[RequestRecord | CallRecord | FaultRecord] = []


class Preflight:
    """Keeps its calls in the folder, so that they count against the budget and are not made again."""

    def __init__(self, folder: Path | None) -> None:
        self._path = (folder or Path()) / PREFLIGHT_FILE
        self._room = ReplyRoom(self._path)
        self._passed: list[str] = []
        self._records: list[Record] = []
        if folder and self._path.exists():
            where = f"{self._path} is damaged, so delete it"
            try:
                log = validated(_Log, from_json(read_text(self._path, _MAX_BYTES)), where)
            except ValueError as error:
                raise InputError(f"{where}: {error}") from None
            self._passed, self._records = log.passed, [dict(record) for record in log.records]

    @property
    def spend(self) -> Spend:
        return spend(self._records)

    def unchecked(self, entrants: Iterable[tuple[str, PlayerSettings]]) -> list[tuple[str, PlayerSettings]]:
        """One game and player for each model that has not answered from this folder."""
        first: dict[str, tuple[str, PlayerSettings]] = {}
        for game, player in entrants:
            if player.kind == "model" and _key(player) not in self._passed:
                first.setdefault(_key(player), (game, player))
        return list(first.values())

    async def call_each(self, unchecked: Sequence[tuple[str, PlayerSettings]], runner: MatchRunner) -> None:
        calls = (self._call(game, player, runner) for game, player in unchecked)
        with closing(self._room):
            failures = await asyncio.gather(*calls, return_exceptions=True)
        for failure in failures:
            if failure:
                raise failure

    async def _call(self, game: str, player: PlayerSettings, runner: MatchRunner) -> None:
        patience = _PATIENCE if player.patience is None else min(player.patience, _PATIENCE)
        try:
            await runner.probe(player.model_copy(update={"patience": patience}), game, self)
        except Stopped as stop:
            if stop.reason in ("budget", "disk", "interrupted"):
                raise
            message = f"players.{player.name} failed its test call, so no match was started: {stop}"
            raise (
                InputError(message) if stop.reason in _USERS_FAULT else Stopped(stop.reason, message)
            ) from None
        self._passed.append(_key(player))
        self.write([])

    def write(self, records: Sequence[Record]) -> None:
        log = to_json({"passed": self._passed, "records": [*self._records, *records]}, indent=1) + b"\n"
        self._room.claim(records, len(log), 0)
        self._records += records
        self._room.store(records, len(log), partial(self._save, log))

    def _save(self, log: bytes) -> None:
        with replacing(self._path) as file:
            file.write(log)


def _key(player: PlayerSettings) -> str:
    return fingerprint([player.spec, *(getattr(player, key) for key in _SENT)])
