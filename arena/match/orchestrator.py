"""Running one match: ask all the seats of a decision at once, check, ask again, fall back, apply."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress

from arena.agents.player import Ask, InstantPlayer, Mistake, Player
from arena.engine.errors import IllegalMove
from arena.engine.state import Decision, Result
from arena.errors import Stopped
from arena.match.windows import Windows
from arena.record.format import Record
from arena.record.recorded import RecordedGame

_STEPS_BETWEEN_BREATHS = 16  # bots never wait, so a table of them must let other matches run now and then


class Match:
    """`on_step` gets the records of each step once they are written, secrets included.

    Where someone can watch the clock, `windows` times each window in which it is a secret who is asked.
    `during_window` is awaited in each such window, once its seats have been asked.
    """

    def __init__(self, recorded: RecordedGame, players: Sequence[Player]) -> None:
        self.recorded = recorded
        self.players = list(players)
        self.on_step: Callable[[list[Record]], None] | None = None
        self.windows: Windows | None = None
        self.during_window: Callable[[], Awaitable[None]] | None = None
        self._stop: Stopped | None = None

    def stop_soon(self, reason: str, message: str) -> None:
        """Stop before the next step. Answers on their way are still written."""
        self._stop = self._stop or Stopped(reason, message)
        if self.windows:
            self.windows.cut()

    async def run(self) -> Result:
        """Play to the end. Raises `Stopped`, after writing why, if the match must be resumed later."""
        try:
            return await self._play()
        except Stopped as stop:
            self._mark_stopped(stop.reason, stop.message)
            raise
        except asyncio.CancelledError:
            self._mark_stopped("interrupted", "interrupted")
            raise
        finally:
            for player in self.players:
                await player.aclose()

    async def _play(self) -> Result:
        state = self.recorded.state
        while (decision := state.decision()) is not None:
            if self._stop:
                raise self._stop
            await self.collect_answers(decision, self.recorded.waiting())
            records = self.recorded.advance()
            if self.on_step:
                self.on_step(records)
            if state.step % _STEPS_BETWEEN_BREATHS == 0:
                await asyncio.sleep(0)
        result = state.result()
        assert result is not None
        return result

    async def collect_answers(self, decision: Decision, seats: Sequence[int]) -> None:
        """Ask these waiting seats and write their answers, without taking the step."""
        slow: list[Ask] = []
        if self.windows:
            await self.windows.open(decision)
            seats = [seat for seat in seats if seat not in self.recorded.answers]
        for seat in seats:
            ask = Ask(self.recorded, seat)
            if isinstance(self.players[seat], InstantPlayer):
                await self._ask_until_answered(ask)
            else:
                slow.append(ask)
        waits: list[Awaitable[None]] = [self._ask_until_answered(ask) for ask in slow]
        if decision.hidden and self.during_window:
            waits.append(self.during_window())
        if len(waits) == 1:
            await waits[0]
        elif waits:
            # One seat's outage must not cancel the others' calls: they are paid for.
            for outcome in await asyncio.gather(*waits, return_exceptions=True):
                if isinstance(outcome, BaseException):
                    raise outcome
        if self.windows:
            await self.windows.close(self.recorded, decision)

    async def _ask_until_answered(self, ask: Ask) -> None:
        while not ask.answered:
            player = self.players[ask.seat]  # looked up each time, as a seat can change hands
            if len(ask.observation.mistakes) > player.retries:
                ask.accept_default("fallback")
                break
            try:
                await player.attempt(ask)
            except IllegalMove as refusal:
                ask.note_mistake(Mistake.of(refusal))
            except Mistake as mistake:
                ask.note_mistake(mistake)
        if self.windows:
            self.windows.note_answer(self.recorded, ask.seat)

    def _mark_stopped(self, reason: str, message: str) -> None:
        with suppress(Stopped):  # a full disk has no room for the reason either
            self.recorded.mark_stopped(reason, message)
