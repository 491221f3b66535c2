"""A bot or a model at a hosted table. The table can stop waiting for it, and still store what it paid for."""

import asyncio
from collections.abc import Callable
from typing import NamedTuple

from arena.agents.player import Ask, Mistake, Player
from arena.engine.errors import IllegalMove
from arena.errors import Stopped
from arena.providers.gate import Gate
from arena.providers.limits.waiting import duration
from arena.record.seated import kind_of
from arena.seats.live_match import LiveMatch
from arena.web.table_sink import TableSink

SLOW_SECONDS = 10.0
_LOOK_SECONDS = 0.5
_DEFAULTS_FLAGGED = 2  # in a row
_DEFAULTS_GIVEN_UP = 3


class Trouble(NamedTuple):
    public: str  # follows the seat's name, and says nothing of who plays it
    detail: str  # for the host


class WatchedSeat(Player):
    """`make` gives the player with a gate of its own, so that its calls can be stopped apart from others'.

    With `gives_up`, a run of default moves stalls the table as an outage does.
    """

    def __init__(
        self,
        make: Callable[[], tuple[Player, Gate]],
        live: LiveMatch,
        sink: TableSink,
        on_stall: Callable[[Stopped], None],
        pace_seconds: float,
        clock_seconds: float | None,
        gives_up: bool = False,
    ) -> None:
        self._make, self._live, self._sink, self._on_stall = make, live, sink, on_stall
        self._pace_seconds, self._clock_seconds, self._gives_up = pace_seconds, clock_seconds, gives_up
        self._player, self._gate = make()
        self.retries = self._player.retries
        self._ask: Ask | None = None  # the match's
        self._own: Ask | None = None  # the player's, which can be withdrawn
        self._call: asyncio.Task[None] | None = None
        self._began = 0.0
        self._woken = asyncio.Event()
        self._may_go_on = asyncio.Event()
        self._released = False
        self._stop: Stopped | None = None
        self._defaults: list[str] = []  # why each of its latest moves was a default one

    async def attempt(self, ask: Ask) -> None:
        if self._pace_seconds and not self._live.in_hidden_window:
            await self._sleep(self._pace_seconds)
        if self._own is None or self._ask is not ask:
            self._ask, self._own, self._began = ask, Ask(ask.recorded, ask.seat), _now()
            self._own.observation.mistakes = ask.observation.mistakes
        try:
            if self._gives_up and len(self._defaults) >= _DEFAULTS_GIVEN_UP:
                name, why = ask.recorded.players[ask.seat]["name"], self._defaults[-1].rstrip(".")
                raise Stopped("fallback", f"{name} made only default moves ({why})")
            if not self._released:
                await self._ask_player(ask, self._own)
        except (Mistake, IllegalMove) as error:
            if len(ask.observation.mistakes) >= self.retries:
                self._count(error.reason if isinstance(error, Mistake) else error.message)
            raise
        except Stopped as stop:
            await self._stall(stop)
        finally:
            self._tell_seats(ask.seat)
        ask.answered = ask.seat in ask.recorded.answers
        if ask.answered:
            self._live.answered(ask.seat)
        elif self._stop:
            raise self._stop
        elif self._released:
            ask.observation.mistakes = []  # the next player has made none

    async def _ask_player(self, ask: Ask, own: Ask) -> None:
        call = self._call = asyncio.create_task(self._player.attempt(own))
        call.add_done_callback(lambda _: self._woken.set())
        while self._call and not call.done():
            left = self._began + self._clock_seconds - _now() if self._clock_seconds else _LOOK_SECONDS
            if left <= 0:
                self._stop_waiting()
                self._player, self._gate = self._make()
                self._count("The clock ran out.")
                ask.accept_default("timeout")
                return
            await self._sleep(min(left, _LOOK_SECONDS))
            self._tell_seats(ask.seat)
        if self._call:
            self._call = None
            call.result()
            if _requests(own) or kind_of(own.recorded.players[own.seat]["spec"]) != "model":
                self._count(None)  # a move that a model makes without a call does not show that it works

    async def _stall(self, stop: Stopped) -> None:
        """The table pauses now, not once the people have moved, and this seat waits for the host."""
        if self._stop or self._sink.failed:
            self._live.halt(stop)
            raise self._stop or stop
        self._may_go_on.clear()
        self._on_stall(stop)
        await self._may_go_on.wait()
        self._began = _now()

    async def _sleep(self, seconds: float) -> None:
        self._woken.clear()
        alarm = asyncio.get_running_loop().call_later(seconds, self._woken.set)
        await self._woken.wait()
        alarm.cancel()

    def try_again(self) -> None:
        """Ask the player again after a stall. A call in flight is left alone."""
        self._may_go_on.set()

    def wind_down(self, stop: Stopped) -> None:
        """Make no new call, and raise `stop` unless the one in flight gives an answer."""
        self._stop = stop
        self._gate.close(stop.reason, stop.message)
        self._may_go_on.set()

    def release(self) -> None:
        """Give the seat up at once."""
        if not self._released:
            self._released = True
            self._stop_waiting()
            self._woken.set()
            self._may_go_on.set()

    def _stop_waiting(self) -> None:
        self._gate.close("withdrawn", "the table no longer waits for this answer")
        call, self._call = self._call, None
        if call and (own := self._own):
            own.answered = True
            self._sink.mark_late(_requests(own))
        self._sink.keep_open_for(asyncio.create_task(_see_out(call, self._player)))

    async def aclose(self) -> None:
        self.release()

    def _count(self, why_default: str | None) -> None:
        if not self._live.in_hidden_window:  # a count that moved there would show that the seat was asked
            self._defaults = [*self._defaults, why_default] if why_default else []

    def _delay(self) -> Trouble | None:
        """What holds up the open decision. In a hidden window that is a secret."""
        seconds = _now() - self._began
        if self._call is None or self._live.in_hidden_window:
            return None
        waits = self._gate.waits()
        why = waits[0].why if waits else ""
        if waits and waits[0].faults:
            detail = f"{why or 'A request failed'}; still trying after {duration(seconds)}."
            return Trouble("has trouble answering, and is being asked again.", detail)
        if seconds >= SLOW_SECONDS:
            detail = f"No answer for {duration(seconds)}{why and f': {why}'}."
            return Trouble("is taking a long time to answer.", detail)
        return None

    def trouble(self) -> Trouble | None:
        """What can be told of this seat without showing whether it is asked."""
        if delay := self._delay():
            return delay
        if self._released or len(self._defaults) < _DEFAULTS_FLAGGED:
            return None
        detail = f"Its last {len(self._defaults)} moves were default ones. {self._defaults[-1]}"
        return Trouble("gives no usable answer, so default moves are made for it.", detail)

    def _tell_seats(self, seat: int) -> None:
        notices, trouble = self._live.hosting.notices, self.trouble()
        notice = trouble and f"{self._live.names()[seat]} {trouble.public}"
        if notice != notices.get(seat) and not self._released:
            notices.pop(seat, None)
            notices.update({seat: notice} if notice else {})
            self._live.changed()


def _requests(ask: Ask) -> list[int]:
    place = ("request", ask.step, ask.seat)
    return [each["id"] for each in ask.recorded.paid if (each["record"], each["step"], each["seat"]) == place]


async def _see_out(call: asyncio.Task[None] | None, player: Player) -> None:
    if call:
        await asyncio.gather(call, return_exceptions=True)
    await player.aclose()


def _now() -> float:
    return asyncio.get_running_loop().time()
