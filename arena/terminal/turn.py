"""One decision by one person: the board, the menu, talk, and the keys that are always at hand."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from rich.markdown import Markdown

from arena.agents.hints import hinted_move
from arena.agents.model.prompt.builder import rules_text
from arena.agents.player import Ask
from arena.support.text import quoted
from arena.terminal.dialog import Back, Dialog
from arena.terminal.screen import Choice, screen_of
from engine.errors import IllegalMove
from engine.words import listed

_KEYS = ("? help", "r rules", "h hint", "l log", "s say", "w whisper", "n note", "b back", "q quit")
_INDENT = 5


class Turn:
    def __init__(self, dialog: Dialog, ask: Ask, names: Sequence[str], print_log: Callable[[], None]) -> None:
        self._dialog = dialog
        self._ask = ask
        self._view = ask.observation.view
        self._names = names
        self._print_log = print_log
        self._screen = screen_of(self._view["game"])
        self._note = ""

    async def take(self) -> None:
        dialog = self._dialog
        dialog.keys = {
            "?": self._help, "r": self._rules, "h": self._hint, "l": self._log, "s": self._say,
            "w": self._whisper, "n": self._write_note, "b": self._back, "q": self._quit,
        }  # fmt: skip
        dialog.keys |= {word: dialog.keys[key] for key, word in map(str.split, _KEYS)}
        try:
            dialog.console.print()
            dialog.console.print(self._screen.draw(self._view, self._names))
            if self._ask.observation.note:
                dialog.say(f"Your note: {quoted(self._ask.observation.note)}", "magenta")
            while not self._ask.answered:
                with suppress(Back):
                    await self._choose_and_send(self._screen.choices(self._view, self._names))
        finally:
            dialog.keys = {}

    async def _choose_and_send(self, choices: list[Choice]) -> None:
        def read(entry: str) -> Choice:
            if not 1 <= int(entry) <= len(choices):
                raise ValueError(entry)
            return choices[int(entry) - 1]

        dialog = self._dialog
        dialog.show_options([choice.label for choice in choices])
        self._show_keys()
        mend = f"Type the number of a move, from 1 to {len(choices)}."
        move = (await dialog.ask(f"{self._names[self._ask.seat]}, your move", read, mend)).move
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
        lines, room = [""], self._dialog.console.width - _INDENT
        for key in _KEYS:
            if lines[-1] and len(lines[-1] + key) > room:
                lines.append("")
            lines[-1] += f"{key}  "
        for line in lines:
            self._dialog.say(" " * _INDENT + line.rstrip(), "dim")

    async def _rules(self) -> None:
        self._dialog.console.print(Markdown(rules_text(self._ask.recorded.state.setup)))
        await self._dialog.line("Enter to go back")
        self._dialog.console.print(self._screen.draw(self._view, self._names))
        raise Back

    async def _hint(self) -> None:
        move = await hinted_move(self._ask.observation)
        if move is None:
            self._dialog.say("This game has no hints.")
            return
        self._dialog.say(f"A bot, seeing what you see, would play: {_in_words(move.model_dump())}", "green")

    async def _log(self) -> None:
        self._print_log()
        raise Back

    async def _say(self, to: Sequence[int] = ()) -> None:
        audience = listed([self._names[seat] for seat in to]) or "the table"
        if self._view["options"]["talk"] == "none":
            self._dialog.say("There is no talk at this table.", "yellow")
        elif words := await self._dialog.line(f"To {audience}"):
            self._ask.recorded.chat(self._ask.seat, words, to)

    async def _whisper(self) -> None:
        if self._view["options"]["talk"] != "private":
            self._dialog.say("This table allows no whispers.", "yellow")
            return
        others = [(name, seat) for seat, name in enumerate(self._names) if seat != self._ask.seat]
        if to := await self._dialog.choose_some("Whisper to", others):
            await self._say(to)
        raise Back

    async def _write_note(self) -> None:
        self._note = await self._dialog.line("A note to yourself, shown at your later moves")

    async def _back(self) -> None:
        raise Back

    async def _quit(self) -> None:
        self._dialog.leave()


def _in_words(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(
            _in_words(item) if key == "type" else f"{key} {_in_words(item)}" for key, item in value.items()
        )
    if isinstance(value, list):
        items = [f"({_in_words(item)})" if isinstance(item, dict) else _in_words(item) for item in value]
        return listed(items) or "none"
    return str(value).replace("_", " ")
