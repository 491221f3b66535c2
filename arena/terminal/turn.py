"""One decision by one person: the board, the menu, talk, and the keys that are always at hand."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress

from rich.columns import Columns
from rich.markdown import Markdown
from rich.padding import Padding

from arena.agents.model.prompt.builder import rules_text
from arena.agents.player import Ask
from arena.engine.errors import IllegalMove
from arena.engine.menu import move_types
from arena.engine.words import listed
from arena.grading.hints import hinted_move
from arena.record.seated import kind_of
from arena.story.review import leads_to, move_in_words
from arena.story.tell import pledge_in_words
from arena.support.text import quoted
from arena.terminal.dialog import Back, Dialog, numbered
from arena.terminal.pledging import choose_pledge, records_table
from arena.terminal.screen import Choice, screen_of

_INDENT = 5
_WAITS = [("Pass until something concerns me", "involved"), ("Pass until this deal or round ends", "deal")]


class Turn:
    def __init__(self, dialog: Dialog, ask: Ask, names: Sequence[str], retell: Callable[[int], None]) -> None:
        self._dialog = dialog
        self._ask = ask
        self._view = ask.observation.view
        self._names = names
        self._retell = retell
        self._screen = screen_of(self._view["game"])
        self._game = ask.recorded.game
        self._whispers = self._view["options"]["talk"] == "private"
        self._note = ""
        self._hinted: object = None

    async def take(self) -> None:
        dialog = self._dialog
        dialog.keys = {word: action for label, action in self._keys().items() for word in label.split()}
        try:
            dialog.console.print()
            dialog.console.print(self._screen.draw(self._view, self._names))
            if records := records_table(self._game, self._ask.observation.events, self._names):
                dialog.console.print(records)
            if self._ask.observation.note:
                dialog.say(f"Your note: {quoted(self._ask.observation.note)}", "magenta")
            while not self._ask.answered:
                with suppress(Back):
                    await self._choose_and_send(self._screen.choices(self._view, self._names))
        finally:
            dialog.keys = {}

    def _keys(self) -> Mapping[str, Callable[[], Awaitable[None]]]:
        """Each works by its letter and by its word."""
        keys = {
            "? help": self._help, "r rules": self._rules, "h hint": self._hint, "l log": self._log,
            "s say": self._say, "w whisper": self._whisper, "p pledge": self._pledge, "z wait": self._wait,
            "n note": self._write_note, "b back": self._back, "q quit": self._quit,
        }  # fmt: skip
        passing = self._game.pass_move
        if not self._view.get("pledge_menu"):
            del keys["p pledge"]
        if not (passing and passing.type in move_types(self._view["menu"])):
            del keys["z wait"]
        return keys

    async def _choose_and_send(self, choices: list[Choice]) -> None:
        dialog = self._dialog
        dialog.show_options([choice.label for choice in choices])
        self._show_keys()
        mend = f"Type the number of a move, from 1 to {len(choices)}."
        question = f"{self._names[self._ask.seat]}, your move"
        move = await dialog.ask(question, lambda entry: numbered(choices, entry).move, mend)
        try:
            self._ask.accept(
                {"move": move if isinstance(move, dict) else await move(dialog), "note": self._note}
            )
        except IllegalMove as refusal:
            dialog.say(refusal.message, "yellow")

    async def _help(self) -> None:
        self._dialog.console.print(Markdown(self._screen.help(self._view)))
        self._dialog.say("Type a number, or one of these keys, and then Enter.", "dim")
        self._show_keys()

    def _show_keys(self) -> None:
        keys = Columns(self._keys(), padding=(0, 2))
        self._dialog.console.print(Padding.indent(keys, _INDENT), style="dim", highlight=False)

    async def _rules(self) -> None:
        self._dialog.console.print(Markdown(rules_text(self._ask.recorded.state.setup)))
        await self._dialog.line("Enter to go back")
        self._dialog.console.print(self._screen.draw(self._view, self._names))
        raise Back

    async def _hint(self) -> None:
        ask, names = self._ask, self._names
        move = (await hinted_move(ask.observation)).model_dump(mode="json")
        if move != self._hinted:
            ask.recorded.note_hint(ask.seat, move)
            self._hinted = move
        words = move_in_words(self._game.id, move, ask.seat, ask.observation.events, names)
        self._dialog.say(f"Hint: {words}", "bold green")
        self._dialog.say(leads_to(move, self._view, names) or "It is the best move found.", "green")

    async def _log(self) -> None:
        self._retell(0)
        raise Back

    async def _say(self, to: Sequence[int] = ()) -> None:
        audience = listed([self._names[seat] for seat in to]) or "the table"
        if self._view["options"]["talk"] == "none":
            self._dialog.say("There is no talk at this table.", "yellow")
        elif words := await self._dialog.line(f"To {audience}"):
            self._ask.recorded.chat(self._ask.seat, words, to)
            self._warn_of_bots(to)

    def _warn_of_bots(self, hearers: Sequence[int]) -> None:
        """Who sits where is no secret at a terminal."""
        players = self._ask.recorded.players
        bots = [seat for seat in hearers or range(len(players)) if kind_of(players[seat]["spec"]) == "bot"]
        if bots:
            mend = " Those that listen go by pledges: type p." if self._view.get("pledge_menu") else ""
            self._dialog.say(f"Bots cannot read free text.{mend}", "dim")

    async def _pledge(self) -> None:
        pledge = await choose_pledge(self._dialog, self._game, self._view["pledge_menu"], self._names)
        to = await self._choose_hearers("Keep it from all but")
        self._ask.recorded.chat(self._ask.seat, "", to, pledge=pledge)
        audience = listed([self._names[seat] for seat in to]) or "the table"
        heard = self._ask.recorded.state.as_heard(self._ask.seat, pledge).model_dump()
        self._dialog.say(f"To {audience}: {pledge_in_words(self._game.id, heard, self._names)}", "yellow")
        raise Back

    async def _wait(self) -> None:
        order = await self._dialog.choose("Sit out", _WAITS)
        self._ask.accept({"move": self._game.pass_move, "note": self._note, "wait": order})
        raise Back

    async def _choose_hearers(self, question: str) -> list[int]:
        others = [(name, seat) for seat, name in enumerate(self._names) if seat != self._ask.seat]
        return await self._dialog.choose_some(question, others if self._whispers else [])

    async def _whisper(self) -> None:
        if not self._whispers:
            self._dialog.say("This table allows no whispers.", "yellow")
            return
        if to := await self._choose_hearers("Whisper to"):
            await self._say(to)
        raise Back

    async def _write_note(self) -> None:
        self._note = await self._dialog.line("A note to yourself, shown at your later moves")

    async def _back(self) -> None:
        raise Back

    async def _quit(self) -> None:
        self._dialog.leave()
