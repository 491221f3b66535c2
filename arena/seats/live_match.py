"""One match as its outside seats meet it: whose decision is open, their answers, talk, names and clocks."""

import asyncio
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from arena.agents.player import Ask
from arena.engine.answer import Wait
from arena.errors import Stopped
from arena.match.orchestrator import Match
from arena.match.windows import AnswerTimes, Windows
from arena.record.format import Record
from arena.record.recorded import RecordedGame
from arena.record.transcript import Transcript
from arena.seats.clocks import Clocks
from arena.seats.decision_ids import DecisionIds
from arena.seats.hosting import Hosting
from arena.seats.long_poll import LongPoll
from arena.seats.names import UNNAMED, SeatNames, check_name
from arena.seats.refusal import Refusal
from arena.seats.remote_player import RemotePlayer, is_remote
from arena.seats.schemas import TableSettings
from arena.seats.tokens import digest, new_token
from arena.support.text import one_line


class LiveMatch:
    def __init__(
        self, match_id: str, recorded: RecordedGame, settings: TableSettings, times: AnswerTimes
    ) -> None:
        self.id = match_id
        self.recorded = recorded
        self.settings = settings
        self.names_at_end = settings.reveal  # whether the end shows which bot or model sat where
        self.seat_clocks: Mapping[int, float] = {}  # a tournament's run whether or not the player has come
        self.poll = LongPoll()
        self.windows = Windows(settings.window_seconds, self._is_watched, times)
        self.hosting = Hosting()
        self.seat_names = SeatNames(recorded.players)
        self.on_change: Callable[[], None] = lambda: None
        self.stop: Stopped | None = None  # why play is paused, if it is
        self.missed: dict[int, Record] = {}  # by seat: the move that its clock made, until it moves itself
        self.untimed_step: int | None = None  # it spanned a pause or a restart, so its thinking time is lost
        self._hinted: dict[int, tuple[int, Record]] = {}  # by seat: its last hint, and the step
        self._match: Match | None = None
        self._ids = DecisionIds(recorded)
        self._clocks = Clocks(self.clock_of, self._time_out)
        self._arrived: dict[int | None, bool] = {}  # by seat: whether the person is past the welcome
        self._idle_since: dict[int, float] = {}
        self._unwritable = False

    def reload(self, recorded: RecordedGame, transcript: Transcript) -> None:
        """Go on from a transcript that was read again."""
        self.recorded = recorded
        self._unwritable = False
        self._ids = DecisionIds(recorded, transcript.of("move"))
        self.seat_names = SeatNames(transcript.header["players"], transcript.of("move", "seat_change"))

    def attach(self, match: Match) -> None:
        """Call this before `match.run()`."""
        match.on_step = lambda _records: self.changed()
        match.windows = self.windows
        self._match, self.stop = match, None
        self.changed()

    def halt(self, stop: Stopped) -> None:
        """Make the match's `run` raise `stop`, without waiting for its outside seats."""
        self.stop = self.stop or stop
        if self._match:
            self._match.stop_soon(stop.reason, stop.message)
            for player in self._match.players:
                if isinstance(player, RemotePlayer):
                    player.wake(stop)
        self.changed()

    def set_pause(self, stop: Stopped | None) -> None:
        """Say that a seat cannot answer for now, or with None that it can. The match runs on, waiting."""
        self.stop = stop
        self.changed()

    def close(self) -> None:
        """Take nothing more: the transcript is about to be closed."""
        self._match, self._unwritable = None, True
        self.changed()

    @property
    def finished(self) -> bool:
        return self.recorded.state.decision() is None

    @property
    def ended(self) -> bool:
        return self.finished or self.paused == "closed"

    @property
    def in_hidden_window(self) -> bool:
        decision = self.recorded.state.decision()
        return decision is not None and decision.hidden

    @property
    def paused(self) -> str | None:
        """Why, as the seats are told. In a hidden window an outage would show that a model was asked."""
        if self.stop is None or self.finished or (self.in_hidden_window and not self._unwritable):
            return None
        return self.stop.reason

    def names(self, event: Record | None = None) -> list[str]:
        """By seat, now or at the time of an event. Bots and models are named at the end, or if asked."""
        all_shown = (self.finished and self.names_at_end) or self.recorded.header.get("names_shown")
        return self.seat_names.shown(bool(all_shown), event)

    def change_seat(self, seat: int, player: Record) -> None:
        recorded = self.recorded
        recorded.change_seat(seat, player)
        self.seat_names.note_change(seat, player, recorded.state.step, seat in recorded.answers)
        self.changed()

    def holds(self, seat: int | None) -> bool:
        """Whether the seat is an outside player's: the host may have handed it to a bot."""
        return seat is not None and is_remote(self.recorded.players[seat])

    def asks(self, seat: int | None) -> bool:
        return self.holds(seat) and seat in self.recorded.waiting() and not self.ended

    def decision_of(self, seat: int | None) -> dict[str, Any] | None:
        decision = self.recorded.state.decision()
        if decision is None or seat is None or not self.asks(seat):
            return None
        step, left = self.recorded.state.step, self._clocks.left(seat)
        return {"id": self._ids.of(seat, step), "kind": decision.kind, "seconds_left": left}

    def arrive(self, seat: int | None, ready: bool = True) -> None:
        """Someone has opened the seat's link. Clocks wait for everyone, and theirs until `ready`."""
        if self._arrived.get(seat) not in (True, ready):
            self._arrived[seat] = ready
            self.changed()

    def has_arrived(self, seat: int) -> bool:
        return seat in self._arrived

    def _is_watched(self, seat: int) -> bool:
        """Bots and models have no sense of time, so one who plays them alone has nothing to hide."""
        others = {*self._arrived, *filter(self.holds, range(len(self.recorded.players)))}
        return bool(others - {seat})

    def hold_window(self, seat: int) -> None:
        self._must_hold(seat)
        if not self.in_hidden_window:
            raise Refusal(409, "no_window", "Only a reaction or a last call can be held open.")
        self.windows.hold()

    def clock_of(self, seat: int | None) -> float | None:
        limit = self.settings.clock_seconds
        return limit if seat is None else self.seat_clocks.get(seat, limit)

    def idle_seconds(self, seat: int) -> float:
        """How long the table has waited for this seat to move or speak. A time-out is no move of its own."""
        now = asyncio.get_running_loop().time()
        return now - self._idle_since.get(seat, now)

    def is_timed(self, seat: int | None) -> bool:
        return seat is not None and self._clocks.used(seat) is not None

    def is_ready(self, seat: int) -> bool:
        return self._arrived.get(seat, False) or self.recorded.players[seat]["spec"] == "remote"

    def move(self, seat: int, decision_id: str, reply: dict[str, Any]) -> bool:
        """Write the answer. False if this very answer was written before."""
        recorded = self.recorded
        if not self.asks(seat) or decision_id != self._ids.of(seat, recorded.state.step):
            if self._ids.is_repeat(seat, decision_id, reply):
                return False
            raise Refusal(409, "stale_decision", "That is not your open decision. Read the seat again.")
        timed = recorded.players[seat]["spec"] == "human" and recorded.state.step != self.untimed_step
        with self._writing():
            Ask(recorded, seat).accept(reply, seconds=self._clocks.used(seat) if timed else None)
        self._ids.note_answer(seat)
        self.missed.pop(seat, None)
        self.answered(seat)
        return True

    def note_hint(self, seat: int, step: int, move: Record) -> None:
        """Record a hint before it is given. The same one again is not recorded again."""
        if step != self.recorded.state.step or not self.asks(seat):
            raise Refusal(409, "not_asked", "You have no decision to make now.")
        if self._hinted.get(seat) != (step, move):
            with self._writing():
                self.recorded.note_hint(seat, move)
            self._hinted[seat] = step, move

    @property
    def talk_open(self) -> bool:
        if self.recorded.state.setup.options.talk == "none":
            return False
        return self.hosting.talk_after is not None if self.finished else not self.ended

    def seen_by(self, seat: int | None) -> list[Record]:
        """The seat's events, and then what it heard after the end."""
        seen = self.recorded.seen_by(seat)
        return seen + self.hosting.heard_by(seat) if self.hosting.talk_after else seen

    def say(self, seat: int, say: str, to: Sequence[int], pledge: Record | None = None) -> None:
        self._must_hold(seat)
        if self.finished and self.talk_open and pledge is None:
            self.hosting.add_talk(self.recorded.state, seat, say, to)
        else:
            with self._writing():
                self.recorded.chat(seat, say, to, pledge=pledge)
        self._idle_since.pop(seat, None)
        self.changed()

    def set_wait(self, seat: int, order: Wait | None) -> None:
        self._must_hold(seat)
        with self._writing():
            self.recorded.set_wait(seat, order)
        self.changed()

    def needs_name(self, seat: int | None) -> bool:
        return seat is not None and not self.finished and self.recorded.players[seat]["name"] == UNNAMED

    def give_name(self, seat: int, name: str, key: str | None = None) -> None:
        """Once, and only where the host gave none. The match is rated under the name and the `key`."""
        self._must_hold(seat)
        name, player = " ".join(one_line(name).split()), self.recorded.players[seat]
        if name == player["name"] != UNNAMED:
            return
        if not self.needs_name(seat):
            raise Refusal(409, "already_named", "This seat has its name. Only the host can change it.")
        check_name(name, self.names())
        with self._writing():
            self.change_seat(seat, {**player, "name": name, "person": digest(key or new_token())[:16]})

    def vacate(self, seat: int) -> None:
        """The seat's link is being replaced, so whoever comes next gives their own name."""
        player = self.recorded.players[seat]
        if "person" in player and not self.ended:
            with self._writing():
                self.change_seat(
                    seat, {key: player[key] for key in player if key != "person"} | {"name": UNNAMED}
                )
        self._arrived.pop(seat, None)

    def _must_hold(self, seat: int) -> None:
        if not self.holds(seat):
            raise Refusal(409, "seat_handed_over", "The host has handed this seat to a bot.")

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """After a failed write the file may hold half a record, so nothing is taken until it is reread."""
        unavailable = Refusal(503, "paused", "This table can take nothing now. Try again when it goes on.")
        if self._unwritable and not self.finished:
            raise unavailable
        try:
            yield
        except Stopped as stop:
            self._unwritable = True
            self.halt(stop)
            raise unavailable from None

    def answered(self, seat: int) -> None:
        if self._match and isinstance(player := self._match.players[seat], RemotePlayer):
            player.wake()
        # The last answer of a step is announced with the step, so that it is one piece of news.
        if self.recorded.waiting() or self.in_hidden_window or self.stop:
            self.changed()
        else:
            self._set_clocks()

    def changed(self) -> None:
        """Wake whoever waits for news."""
        self._set_clocks()
        self.poll.announce()
        self.on_change()

    def _set_clocks(self) -> None:
        ticking = self.paused is None and not self._unwritable
        if not ticking:
            self.untimed_step = self.recorded.state.step
        players = self.recorded.players
        all_here = all(self.has_arrived(seat) for seat, each in enumerate(players) if each["spec"] == "human")
        for seat in range(len(players)):
            begun = (all_here and self.is_ready(seat)) or seat in self.seat_clocks
            if ticking and begun and self.asks(seat):
                self._clocks.run(seat)
            else:
                self._clocks.reset(seat)
            if ticking and (self.asks(seat) or seat in self.missed):
                self._idle_since.setdefault(seat, asyncio.get_running_loop().time())
            else:
                self._idle_since.pop(seat, None)

    def _time_out(self, seat: int) -> None:
        if not self.asks(seat):  # a seat that has forfeited was moved for while its clock ran
            return
        with suppress(Refusal):
            with self._writing():
                Ask(self.recorded, seat).accept_default("timeout")
            self.missed[seat] = self.recorded.answers[seat].move.model_dump()
            self.answered(seat)
