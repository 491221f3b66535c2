"""One hosted table: its match runs, pauses and goes on, always from what its transcript holds."""

import asyncio
import logging
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from arena.agents.player import Ask, InstantPlayer, Player
from arena.agents.roster import describe, make_player
from arena.agents.services import Services
from arena.agents.settings import PlayerSettings
from arena.errors import Stopped
from arena.match.orchestrator import Match
from arena.record.read import read_transcript
from arena.record.recorded import RecordedGame
from arena.record.replay import replay
from arena.record.spend import dollars, spend
from arena.record.transcript import Transcript
from arena.record.write import TranscriptFile
from arena.seats.live_match import LiveMatch, LiveSettings
from arena.seats.remote_player import RemotePlayer
from arena.support.text import one_line
from arena.web.host_config import HostConfig
from arena.web.table_file import SUFFIX, StoredTable, save_table
from engine.errors import InputError

log = logging.getLogger("arena.web")


class _Attended(Player):
    """A bot or a model at a live table. If it stops, the table pauses now, not once the people have moved."""

    def __init__(self, player: Player, live: LiveMatch, pace_seconds: float) -> None:
        self.retries = player.retries
        self._player = player
        self._live = live
        self._pace_seconds = pace_seconds

    async def attempt(self, ask: Ask) -> None:
        if self._pace_seconds and not self._live.in_hidden_window:
            await asyncio.sleep(self._pace_seconds)
        try:
            await self._player.attempt(ask)
        except Stopped as stop:
            self._live.halt(stop)
            raise
        self._live.answered(ask.seat)

    async def aclose(self) -> None:
        await self._player.aclose()


class Table:
    def __init__(self, path: Path, stored: StoredTable, config: HostConfig, services: Services) -> None:
        """Load the table that `path` stores. Its play waits for `start`."""
        self.id = path.name.removesuffix(SUFFIX)
        self.path = path
        self.transcript_path = path.with_name(f"{self.id}.jsonl")
        self.stored = stored
        self.busy = asyncio.Lock()  # the host's changes take turns
        self._config = config
        self._shared = services
        self._gate = services.gate.branch()
        self._file: TranscriptFile | None = None
        self._running: asyncio.Task[None] | None = None
        self._spent_shown: float | None = 0.0
        settings = stored.settings
        rules = LiveSettings(settings.window_seconds, settings.clock_seconds, settings.hints, replay=True)
        recorded, transcript = self._read()
        self.live = LiveMatch(self.id, recorded, rules)
        self.live.reload(recorded, transcript)
        if stored.status != "open":
            self._put_away()

    def _read(self) -> tuple[RecordedGame, Transcript]:
        if self.stored.status != "open":
            transcript = read_transcript(self.transcript_path)
            return replay(transcript), transcript
        self._file, transcript = TranscriptFile.reopen(self.transcript_path)
        try:
            return replay(transcript, self._file), transcript
        except BaseException:
            self._file.close()
            raise

    def start(self, replaced: Mapping[int, PlayerSettings] | None = None) -> None:
        """Play on. If a player cannot be seated, the table stays paused and says why."""
        recorded, settings = self.live.recorded, self.stored.settings
        if self.live.finished:
            self._finish()
            return
        self._gate = self._shared.gate.branch(settings.budget, spend(recorded.paid).charged)
        try:
            for seat, player in (replaced or {}).items():
                self.live.change_seat(seat, describe(player, recorded.game))
            players = [self._seat(seat, (replaced or {}).get(seat)) for seat in range(len(recorded.players))]
        except (InputError, Stopped) as error:
            self.live.stop = None
            self.live.halt(error if isinstance(error, Stopped) else Stopped("player", str(error)))
            return
        match = Match(recorded, players)
        self.live.attach(match)
        self._running = asyncio.create_task(self._run(match))

    def check_player(self, player: PlayerSettings) -> None:
        services = replace(self._shared, gate=self._shared.gate.branch(self.stored.settings.budget))
        make_player(player, self.live.recorded.game, services)

    def _seat(self, seat: int, settings: PlayerSettings | None) -> Player:
        recorded = self.live.recorded
        settings = settings or self._config.seated_again(recorded.players[seat])
        player = make_player(settings, recorded.game, replace(self._shared, gate=self._gate))
        if isinstance(player, RemotePlayer):
            return player
        if (now := describe(settings, recorded.game))["identity"] != recorded.players[seat]["identity"]:
            self.live.change_seat(seat, now)
        pace = self.stored.settings.pace_seconds if settings.kind == "bot" else 0.0
        if isinstance(player, InstantPlayer) and not pace:
            return player
        return _Attended(player, self.live, pace)

    async def _run(self, match: Match) -> None:
        try:
            await match.run()
            self._finish()
        except Stopped as stop:
            self.live.halt(stop)
        except Exception as error:
            log.error("table %s failed: %s", self.id, one_line(repr(error)))
            self.live.halt(Stopped("error", f"the server failed: {error!r}"))

    def _finish(self) -> None:
        self._put_away()
        self.stored.status = "finished"
        self.save()

    def _put_away(self) -> None:
        if self.stored.status == "closed":
            self.live.stop = Stopped("closed", "the host closed this table")
        self.live.close()
        if self._file:
            self._file.close()

    def save(self) -> None:
        save_table(self.path, self.stored)

    async def pause(self, reason: str, message: str) -> None:
        """Returns once the calls in flight, which are paid for, are written down."""
        if self._running and not self._running.done():
            self.live.halt(Stopped(reason, message))
            self._gate.close(reason, message)
            await asyncio.shield(self._running)

    async def go_on(self, replaced: Mapping[int, PlayerSettings] | None = None) -> None:
        await self.pause("host", "the host changed the table")
        if self.stored.status != "open":
            return
        assert self._file is not None
        self._file.close()
        try:
            self.live.reload(*self._read())
        except BaseException:
            self.live.close()
            raise
        self.start(replaced)

    async def leave(self, for_good: bool) -> None:
        """Stop playing here. Unless `for_good`, the next server on this folder goes on."""
        why = ("closed", "the host closed this table") if for_good else ("interrupted", "the server stopped")
        await self.pause(*why)
        if for_good and self.stored.status == "open":
            self.stored.status = "closed"
            self.save()
        self._put_away()

    def summary(self) -> dict[str, Any]:
        """For the host, who may be playing too: in a hidden window the spend stands still."""
        live, recorded = self.live, self.live.recorded
        hidden, result = live.in_hidden_window, recorded.state.result()
        if not hidden:
            self._spent_shown = spend(recorded.paid).cost
        stop = None if result else live.stop
        problem = stop and ("play stopped in a window, so no seat is named" if hidden else stop.message)
        return {
            "id": self.id,
            "game": recorded.game.id,
            "title": recorded.game.title,
            "created": self.stored.created,
            "status": "paused" if stop and self.stored.status == "open" else self.stored.status,
            "reason": stop and stop.reason,
            "problem": problem,
            "players": [
                {"name": player["name"], "spec": player["spec"], "arrived": live.has_arrived(seat)}
                for seat, player in enumerate(recorded.players)
            ],
            "waiting": None if hidden else recorded.waiting(),
            "spent": dollars(self._spent_shown),
            "budget": self.stored.settings.budget,
            "result": result and result._asdict(),
        }
