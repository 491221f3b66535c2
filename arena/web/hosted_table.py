"""One hosted table: its match runs, pauses, changes players and ends. No change waits for a model."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from arena.agents.player import InstantPlayer, Player
from arena.agents.roster import describe, is_unchanged, make_player
from arena.agents.services import Services
from arena.agents.settings import PlayerSettings, stored_player
from arena.engine.errors import InputError
from arena.errors import Stopped
from arena.grading import reviews
from arena.match.orchestrator import Match
from arena.match.windows import AnswerTimes
from arena.providers.gate import Gate
from arena.providers.limits.budget import Budget
from arena.record.format import Record
from arena.record.read import read_transcript
from arena.record.recorded import RecordedGame
from arena.record.replay import replay
from arena.record.spend import spend
from arena.record.transcript import Transcript
from arena.seats.limits import SEAT_RATE, RateLimit
from arena.seats.live_match import LiveMatch
from arena.seats.remote_player import RemotePlayer
from arena.support.text import one_line
from arena.web.host_config import HostConfig
from arena.web.table_file import SUFFIX, StoredTable, save_model
from arena.web.table_sink import TableSink
from arena.web.watched_seat import WatchedSeat

CLOSED = Stopped("closed", "the host closed this table")

log = logging.getLogger("arena.web")


@dataclass(frozen=True)
class TableTerms:
    """What a table gets from the server. A study gives its tables more than a config."""

    config: HostConfig
    times: AnswerTimes
    budget: Budget | None = None  # shared with other tables, in place of its own
    next_url: str | None = None
    on_stall: Callable[["HostedTable", Stopped], None] | None = None


class HostedTable:
    def __init__(self, path: Path, stored: StoredTable, terms: TableTerms, services: Services) -> None:
        """Load the table that `path` stores. Its play waits for `start`."""
        self.id = path.name.removesuffix(SUFFIX)
        self.path = path
        self.transcript_path = path.with_name(f"{self.id}.jsonl")
        self.stored = stored
        self.terms = terms
        self.busy = asyncio.Lock()  # the host's changes take turns
        self.replays = RateLimit(SEAT_RATE)
        self.sink = TableSink(self.transcript_path)
        self.spent_shown: float | None = 0.0
        self._services = services
        self._match: Match | None = None
        self._running: asyncio.Task[None] | None = None
        self._talk_saved = len(stored.talk_after)
        recorded, transcript = self._read()
        self._budget = terms.budget or Budget(stored.settings.budget, spend(recorded.paid).charged)
        self.live = LiveMatch(self.id, recorded, stored.settings, terms.times)
        self.live.hosting.next_url = terms.next_url
        if stored.status == "closed":
            self.live.hosting.closed_for = (transcript.of("stopped") or [{}])[-1].get("reason")
        self.live.reload(recorded, transcript)
        if stored.taken:
            self.live.untimed_step = recorded.state.step
        self.live.on_change = self._on_change
        if stored.status != "open":
            self._put_away()

    def _read(self) -> tuple[RecordedGame, Transcript]:
        if self.stored.status != "open":
            transcript = read_transcript(self.transcript_path)
            return replay(transcript), transcript
        transcript = self.sink.open()
        try:
            return replay(transcript, self.sink), transcript
        except BaseException:
            self.sink.close()
            raise

    def start(self) -> None:
        """Play on. If a player cannot be seated, the table stays paused and says why."""
        recorded = self.live.recorded
        if self.live.finished:
            self._finish()
            return
        try:
            players = [self._seat_again(seat) for seat in range(len(recorded.players))]
        except (InputError, Stopped) as error:
            self.live.set_pause(error if isinstance(error, Stopped) else Stopped("player", str(error)))
            return
        self._match = Match(recorded, players)
        self.live.attach(self._match)
        self._running = asyncio.create_task(self._run(self._match))
        self.sink.keep_open_for(self._running)

    def _seat_again(self, seat: int) -> Player:
        recorded = self.live.recorded
        settings = self.terms.config.seated_again(recorded.players[seat])
        player = self._player(settings)
        now = describe(settings, recorded.game, was := recorded.players[seat])
        if not is_unchanged(was, now) and not isinstance(player, RemotePlayer):
            self.live.change_seat(seat, now)
        return player

    def _player(self, settings: PlayerSettings, mid_step: bool = False) -> Player:
        """A bot that takes over `mid_step` is watched too, so that its answer is announced."""

        def make() -> tuple[Player, Gate]:
            gate = self._services.gate.branch_on(self._budget)
            return make_player(settings, self.live.recorded.game, replace(self._services, gate=gate)), gate

        pace, clock = self.stored.settings.pace_seconds, self.stored.settings.clock_seconds
        if settings.kind in ("model", "file"):
            return WatchedSeat(make, self.live, self.sink, self._stall, 0.0, clock, bool(self.terms.on_stall))
        player, _ = make()
        if isinstance(player, RemotePlayer) or (isinstance(player, InstantPlayer) and not (pace or mid_step)):
            return player
        return WatchedSeat(make, self.live, self.sink, self._stall, pace, None)

    def watched_seats(self) -> dict[int, WatchedSeat]:
        players = self._match.players if self._match else ()
        return {seat: player for seat, player in enumerate(players) if isinstance(player, WatchedSeat)}

    async def _run(self, match: Match) -> None:
        try:
            await match.run()
            self._finish()
        except Stopped as stop:
            self.live.halt(stop)
        except Exception as error:
            log.error("table %s failed: %s", self.id, one_line(repr(error)))
            self.live.halt(Stopped("error", f"the server failed: {error!r}"))

    def _stall(self, stop: Stopped) -> None:
        self.live.set_pause(self.live.stop or stop)
        self.live.recorded.mark_stopped(stop.reason, stop.message)
        if self.terms.on_stall:
            self.terms.on_stall(self, stop)

    def free_seats(self) -> list[int]:
        """People's seats whose link nobody has opened."""
        recorded, stored = self.live.recorded, self.stored
        if stored.status != "open" or stored.participant:
            return []
        people = [seat for seat, player in enumerate(recorded.players) if player["spec"] == "human"]
        return [seat for seat in people if seat not in stored.taken and not recorded.moves_made[seat]]

    def earlier_holders(self, seat: int) -> list[Record]:
        """Who held the seat before its present player, back to a person who left it in an earlier game."""
        away = [self.stored.people_away[seat]] if seat in self.stored.people_away else []
        return away + self.live.seat_names.holders(seat)[:-1]

    def person_away(self, seat: int) -> Record | None:
        """The person for whom a bot or a model plays this seat."""
        people = [each for each in self.earlier_holders(seat) if each["spec"] == "human"]
        return people[-1] if people and not self.live.holds(seat) else None

    async def hand_over(self, seat: int, wanted: str) -> None:
        """`wanted` names a player. One who held the seat before comes back as they were."""
        back = [each for each in self.earlier_holders(seat) if wanted.strip() == each["name"]]
        if wanted.strip() == "human" and (person := self.person_away(seat)):
            back = [person]
        config = self.terms.config
        settings = config.seated_again(back[-1]) if back else config.requested_player(wanted)
        await self.go_on((seat, settings, back[-1] if back else describe(settings, self.live.recorded.game)))

    async def go_on(self, handed: tuple[int, PlayerSettings, Record] | None = None) -> None:
        """After a pause, or with `handed`: a seat, its new player, and how the transcript is to name it."""
        player = handed and self._player(handed[1], mid_step=True)
        playing = self._running and not self._running.done() and not self.sink.failed
        if not playing:
            await self._read_again()
        if self.stored.status != "open":
            return
        if handed:
            self.live.change_seat(handed[0], handed[2])
            self.live.hosting.notices.pop(handed[0], None)
        if not (playing and self._match):
            self.start()
            return
        if handed and player:
            before, self._match.players[handed[0]] = self._match.players[handed[0]], player
            if isinstance(before, WatchedSeat | RemotePlayer):
                before.release()
        self.live.set_pause(None)
        for seat in self.watched_seats().values():
            seat.try_again()

    async def _read_again(self) -> None:
        self._halt(Stopped("host", "the host changed the table"), wait_for_calls=False)
        if self._running:
            await asyncio.wait([self._running])
        try:
            self.live.reload(*self._read())
        except BaseException:
            self.live.close()
            raise

    def _halt(self, stop: Stopped, wait_for_calls: bool) -> None:
        self.live.halt(stop)
        for seat in self.watched_seats().values():
            seat.wind_down(stop)
            if not wait_for_calls:
                seat.release()

    def set_budget(self, cap: float | None) -> None:
        self.stored.settings.budget = self._budget.cap = cap
        self.save()

    def close(self, why: Stopped = CLOSED) -> None:
        """End play for good. A reply on its way is still stored."""
        if self.stored.status == "open":
            self._halt(why, wait_for_calls=False)
            if not self.sink.failed:
                with suppress(Stopped):  # the match would write this too, but later, and only if it runs
                    self.live.recorded.mark_stopped(why.reason, why.message)
            self.stored.status, self.live.hosting.closed_for = "closed", why.reason
            self._put_away()
            self.save()

    async def leave(self) -> None:
        """Stop playing here, once the calls in flight are written down. The next server goes on."""
        if self.stored.status == "open":
            self._halt(Stopped("interrupted", "the server stopped"), wait_for_calls=True)
        while self.sink.writers:
            await asyncio.wait(self.sink.writers)
        self.live.close()
        self.sink.close()

    def _finish(self) -> None:
        self.stored.status = "finished"
        self._put_away()
        self.save()

    def _put_away(self) -> None:
        self.live.hosting.notices.clear()
        if self.stored.status == "closed":
            self.live.stop = CLOSED
        elif self.stored.participant is None:
            self.live.hosting.talk_after = self.stored.talk_after
        self._show_ending()
        self.live.close()
        self.sink.close()

    def _show_ending(self) -> None:
        stored, hosting = self.stored, self.live.hosting
        hosting.replay_url = self.replay_url if stored.settings.reveal else None
        hosting.again = None
        if stored.status == "finished" and not (stored.participant or stored.next_table):
            free = all(stored_player(each).kind in ("human", "bot") for each in self.live.recorded.players)
            hosting.again = {"wanted": stored.again_wanted, "needs_host": not free}

    def publish(self) -> None:
        """Save a change to `stored`, and show it to the seats."""
        self._show_ending()
        self.live.changed()
        self.save()

    @property
    def replay_url(self) -> str | None:
        key = self.stored.replay_key
        return f"/replay#table={self.id}&key={key}" if key and self.live.finished else None

    def _on_change(self) -> None:
        """A game with a person is graded as it goes, so that their review is ready soon after the end."""
        recorded = self.live.recorded
        if self.stored.settings.reveal and any(each["spec"] == "human" for each in recorded.players):
            reviews.follow(self.transcript_path, recorded.state)
        self._save_news()

    def _save_news(self) -> None:
        """Who has sat down, and what was said after the end, are in no transcript."""
        stored = self.stored
        arrived = {seat for seat in stored.seat_hashes if self.live.has_arrived(seat)}
        if arrived - stored.taken or len(stored.talk_after) > self._talk_saved:
            stored.taken |= arrived
            self._talk_saved = len(stored.talk_after)
            with suppress(Stopped):  # play does not depend on either
                self.save()

    def save(self) -> None:
        save_model(self.path, self.stored)
