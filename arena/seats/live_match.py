"""One match as its outside seats meet it: whose decision is open, their answers, talk, names and clocks."""

import asyncio
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from arena.agents.player import Ask
from arena.errors import Stopped
from arena.match.orchestrator import Match
from arena.record.format import Record
from arena.record.recorded import RecordedGame
from arena.seats.limits import MAX_NAME
from arena.seats.long_poll import LongPoll
from arena.seats.refusal import Refusal
from arena.seats.remote_player import RemotePlayer, is_remote
from arena.seats.tokens import digest
from arena.story.tell import seat_names
from arena.support.text import one_line
from engine.answer import tidy
from engine.errors import IllegalMove

_ANSWER_FIELDS = ("move", "say", "to", "note")
_UNNAMED = "human"


@dataclass(frozen=True)
class LiveSettings:
    window_seconds: float  # the least time of a window in which it is a secret who is asked
    clock_seconds: float | None = None
    hints: bool = False
    replay: bool = False  # off in a tournament, where other matches are dealt the same cards


class LiveMatch:
    def __init__(self, match_id: str, recorded: RecordedGame, rules: LiveSettings) -> None:
        self.id = match_id
        self.recorded = recorded
        self.rules = rules
        self.poll = LongPoll()
        self.on_change: Callable[[], None] | None = None
        self.stop: Stopped | None = None  # why play is paused, if it is
        self._match: Match | None = None
        self._given: dict[str, Record] = {}  # by decision id, to know a request that comes twice
        self._clocks: dict[int, asyncio.TimerHandle] = {}
        self._arrived: set[int] = set()
        self._unwritable = False

    def reload(self, recorded: RecordedGame, moves: Iterable[Record]) -> None:
        """Go on from a transcript that was read again."""
        self.recorded = recorded
        self._unwritable = False
        self._given = {
            self._decision_id(move["seat"], move["step"]): {key: move[key] for key in _ANSWER_FIELDS}
            for move in moves
            if move["source"] == "agent" and is_remote(recorded.players[move["seat"]])
        }

    def attach(self, match: Match) -> None:
        """Call this before `match.run()`."""
        match.on_step = lambda _records: self._changed()
        match.window_seconds = self.rules.window_seconds
        self._match, self.stop = match, None
        self._changed()

    def halt(self, stop: Stopped) -> None:
        """Make the match's `run` raise `stop`, without waiting for its outside seats."""
        self.stop = self.stop or stop
        if self._match:
            self._match.stop_soon(stop.reason, stop.message)
            for player in self._match.players:
                if isinstance(player, RemotePlayer):
                    player.wake(stop)
        self._changed()

    def close(self) -> None:
        """Take nothing more: the transcript is about to be closed."""
        self._match, self._unwritable = None, True
        self._changed()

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

    def names(self) -> list[str]:
        """People's names are shown. Which bot or model sits where is hidden until the end, unless asked."""
        players = self.recorded.players
        all_shown = self.finished or self.recorded.header.get("names_shown")
        names = seat_names(len(players))
        for seat, player in enumerate(players):
            if player["name"] != _UNNAMED and (all_shown or player["spec"] == "human"):
                names[seat] = player["name"]
        return [f"{name} ({seat})" if names.count(name) > 1 else name for seat, name in enumerate(names)]

    def holds(self, seat: int | None) -> bool:
        """Whether the seat is an outside player's: the host may have handed it to a bot."""
        return seat is not None and is_remote(self.recorded.players[seat])

    def asks(self, seat: int | None) -> bool:
        return self.holds(seat) and seat in self.recorded.waiting() and not self.ended

    def decision_of(self, seat: int | None) -> dict[str, Any] | None:
        decision = self.recorded.state.decision()
        if decision is None or seat is None or not self.asks(seat):
            return None
        clock = self._clocks.get(seat)
        left = round(max(0.0, clock.when() - asyncio.get_running_loop().time()), 1) if clock else None
        step = self.recorded.state.step
        return {"id": self._decision_id(seat, step), "kind": decision.kind, "seconds_left": left}

    def arrive(self, seat: int | None) -> None:
        if seat is not None and seat not in self._arrived:
            self._arrived.add(seat)
            self._set_clocks()

    def has_arrived(self, seat: int) -> bool:
        return seat in self._arrived

    def move(self, seat: int, decision_id: str, reply: dict[str, Any]) -> bool:
        """Write the answer. False if this very answer was written before."""
        recorded = self.recorded
        if not self.asks(seat) or decision_id != self._decision_id(seat, recorded.state.step):
            if self._is_repeat(seat, decision_id, reply):
                return False
            raise Refusal(409, "stale_decision", "That is not your open decision. Read the seat again.")
        with self._writing():
            Ask(recorded, seat).accept(reply)
        self._given[decision_id] = recorded.answers[seat].as_dict()
        self.answered(seat)
        return True

    def say(self, seat: int, say: str, to: Sequence[int]) -> None:
        self._must_hold(seat)
        with self._writing():
            self.recorded.chat(seat, say, to)
        self._changed()

    def needs_name(self, seat: int | None) -> bool:
        return seat is not None and not self.finished and self.recorded.players[seat]["name"] == _UNNAMED

    def give_name(self, seat: int, name: str) -> None:
        """Once, and only where the host gave none: the name is what the match is rated under."""
        self._must_hold(seat)
        name, player = " ".join(one_line(name).split()), self.recorded.players[seat]
        if name == player["name"] != _UNNAMED:
            return
        if not self.needs_name(seat):
            raise Refusal(409, "already_named", "This seat has its name. Only the host can change it.")
        if not 0 < len(name) <= MAX_NAME:
            raise Refusal(422, "bad_name", f"A name has 1 to {MAX_NAME} characters.")
        taken = [*self.names(), *seat_names(len(self.recorded.players)), _UNNAMED]
        if name.casefold() in (other.casefold() for other in taken):
            raise Refusal(422, "bad_name", "That name is taken at this table. Choose another.")
        with self._writing():
            self.recorded.change_seat(seat, {**player, "name": name})
        self._changed()

    def _decision_id(self, seat: int, step: int) -> str:
        return digest(f"{self.recorded.header['match_id']}/{seat}/{step}")[:16] + str(seat)

    def _is_repeat(self, seat: int, decision_id: str, reply: dict[str, Any]) -> bool:
        if decision_id not in self._given or decision_id[16:] != str(seat):
            return False
        with suppress(IllegalMove):
            answer = tidy(self.recorded.game.read_answer(reply), self.recorded.state.setup.options.talk)
            return answer.as_dict() == self._given[decision_id]
        return False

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
            self._changed()
        else:
            self._set_clocks()

    def _changed(self) -> None:
        self._set_clocks()
        self.poll.announce()
        if self.on_change:
            self.on_change()

    def _set_clocks(self) -> None:
        if (seconds := self.rules.clock_seconds) is None:
            return
        ticking = self.paused is None and not self._unwritable
        for seat, player in enumerate(self.recorded.players):
            # A person's clock waits until the link is opened: friends take a while to sit down.
            present = seat in self._arrived or player["spec"] == "remote"
            if ticking and present and self.asks(seat):
                if seat not in self._clocks:
                    self._clocks[seat] = asyncio.get_running_loop().call_later(seconds, self._time_out, seat)
            elif clock := self._clocks.pop(seat, None):
                clock.cancel()

    def _time_out(self, seat: int) -> None:
        del self._clocks[seat]
        with suppress(Refusal):
            with self._writing():
                Ask(self.recorded, seat).accept_default("timeout")
            self.answered(seat)
