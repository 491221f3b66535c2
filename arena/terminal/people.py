"""People at one terminal. It shows one seat's secrets at a time, and is wiped when it changes hands."""

import asyncio

from rich.console import Console

from arena.agents.player import Ask, Player
from arena.errors import Stopped
from arena.grading import reviews
from arena.match.orchestrator import Match
from arena.match.windows import Windows
from arena.record.recorded import RecordedGame
from arena.record.write import TranscriptFile
from arena.story.tell import player_names
from arena.terminal.dialog import Dialog
from arena.terminal.story import Story
from arena.terminal.turn import Turn

WINDOW_SECONDS = 0.4  # an empty window must not pass visibly faster than one in which a bot was asked
_EVENTS_RECAPPED = 12
_QUIT = ("q", "quit")
_WIPE_SCROLLBACK = "\x1b[3J"


class Terminal(Player):
    """One player object holds every human seat, since they share a keyboard."""

    def __init__(self, console: Console) -> None:
        self.dialog = Dialog(console)
        self._keyboard = asyncio.Lock()
        self._viewer: int | None = None  # whose secrets are on the screen
        self._told: dict[int | None, int] = {}
        self._in_window: dict[int, Ask] = {}
        self._window: asyncio.Future[None] | None = None

    def join(self, match: Match) -> None:
        self._recorded: RecordedGame = match.recorded
        self._names = player_names(match.recorded.players)
        self._seats = [seat for seat, player in enumerate(match.players) if player is self]
        match.on_step = self._after_step
        match.windows = Windows(WINDOW_SECONDS, lambda seat: seat not in self._seats)
        if len(self._seats) == 1:
            self._viewer = self._seats[0]
        else:
            match.during_window = self._hold_window
        self._recap()

    def _after_step(self, _records: object) -> None:
        self._tell_from(self._told[self._viewer])
        if isinstance(sink := self._recorded.sink, TranscriptFile):
            reviews.follow(sink.path, self._recorded.state)

    async def attempt(self, ask: Ask) -> None:
        if ask.observation.view["asked"] is None and len(self._seats) > 1:
            self._in_window[ask.seat] = ask
            await self._hold_window()
            return
        async with self._keyboard:
            await self._hand_over(ask.seat)
            await Turn(self.dialog, ask, self._names, self._tell_from).take()

    async def _hold_window(self) -> None:
        if self._window is None or self._window.done():
            self._window = asyncio.ensure_future(self._call_for_reactions())
        await self._window

    async def _call_for_reactions(self) -> None:
        """Calling a seat by name would show that it holds a card. So everyone is asked, every time."""
        numbers = {str(seat): seat for seat in self._seats}
        self._switch_to(None)
        question = (
            f"To step in, or to check your hand, type your seat ({', '.join(numbers)}). If nobody does, Enter"
        )
        while entry := await self.dialog.fresh_line(question):
            if entry.lower() in _QUIT:
                self.dialog.leave()
            elif entry in numbers:
                await self._let_react(numbers[entry])
                self._switch_to(None)
        asks, self._in_window = self._in_window, {}
        for ask in asks.values():
            if not ask.answered:
                ask.accept_default("agent")

    async def _let_react(self, seat: int) -> None:
        await self._hand_over(seat)
        ask = self._in_window.get(seat)
        if ask and not ask.answered:
            await Turn(self.dialog, ask, self._names, self._tell_from).take()
        else:
            await self.dialog.line("You have nothing to play now. Enter to go on")

    async def _hand_over(self, seat: int) -> None:
        if self._viewer != seat:
            self._switch_to(None)
            question = f"Pass the keyboard to {self._names[seat]}, who presses Enter"
            if (await self.dialog.fresh_line(question)).lower() in _QUIT:
                self.dialog.leave()
                raise Stopped("quit", "you left the table")
            self._switch_to(seat)

    def _switch_to(self, viewer: int | None) -> None:
        if viewer != self._viewer:
            self._viewer = viewer
            console = self.dialog.console
            console.clear()
            if console.is_terminal and not console.legacy_windows:
                console.file.write(_WIPE_SCROLLBACK)
            self._recap()

    async def aclose(self) -> None:
        if len(self._seats) > 1:
            self._switch_to(None)

    def _recap(self) -> None:
        """All that the viewer has yet to see, after enough of the past to find its place."""
        recent = max(0, len(self._recorded.seen_by(self._viewer)) - _EVENTS_RECAPPED)
        self._tell_from(recent if self._viewer is None else min(recent, self._told.get(self._viewer, 0)))

    def _tell_from(self, first: int) -> None:
        story = Story(self.dialog.console, self._recorded.game.id, lambda _: self._names)
        seen = self._recorded.seen_by(self._viewer)
        for event in seen[first:]:
            story.print_event(event, event["step"])
        self._told[self._viewer] = len(seen)
