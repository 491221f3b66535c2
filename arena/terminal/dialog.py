"""Asking a person for one thing at a time. A wrong entry asks again."""

import asyncio
import sys
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from rich.console import Console
from rich.text import Text

from arena.errors import Stopped
from arena.support.text import one_line
from arena.support.threads import in_daemon_thread

T = TypeVar("T")

_LONGEST_LINE = 10_000


class Back(Exception):
    """The person wants to choose again from the list of moves."""


def _read_line() -> bytes:
    # The raw stream has no lock, so a thread that is left waiting here cannot block the program's exit.
    line: bytes = sys.stdin.buffer.raw.readline(_LONGEST_LINE)  # type: ignore[union-attr]
    return line


def _forget_typing() -> None:
    if not sys.stdin.isatty():
        return
    if sys.platform == "win32":
        import msvcrt

        while msvcrt.kbhit():
            msvcrt.getwch()
    else:
        import termios

        with suppress(termios.error):  # the terminal has closed, as the next read finds
            termios.tcflush(sys.stdin, termios.TCIFLUSH)


def numbered(items: Sequence[T], entry: str) -> T:
    """The item with this number, counted from 1. Raises `ValueError` if there is none."""
    return items[range(1, len(items) + 1).index(int(entry))]


class Dialog:
    def __init__(self, console: Console) -> None:
        self.console = console
        self.keys: dict[str, Callable[[], Awaitable[None]]] = {}  # work wherever a number is asked for
        self._left = asyncio.Event()

    def leave(self) -> None:
        """End the question that is open, and every later one."""
        self._left.set()

    def say(self, words: str, style: str = "") -> None:
        self.console.print(Text(one_line(words), style))

    async def line(self, question: str) -> str:
        if not self._left.is_set():
            self.console.print(Text(f"{one_line(question)} > ", "bold"), end="")
            typed = asyncio.ensure_future(in_daemon_thread(_read_line))
            left = asyncio.ensure_future(self._left.wait())
            try:
                await asyncio.wait([typed, left], return_when=asyncio.FIRST_COMPLETED)
                if typed.done() and not typed.exception() and typed.result():
                    return typed.result().decode("utf-8", "replace").strip()
            finally:
                typed.cancel()
                left.cancel()
            self.leave()
            self.console.print()
        raise Stopped("quit", "you left the table")

    async def fresh_line(self, question: str) -> str:
        """Ignores what was typed before: the last person's spare Enter must not answer for the next."""
        _forget_typing()
        return await self.line(question)

    async def ask(self, question: str, read: Callable[[str], T], mend: str) -> T:
        """`read` raises `ValueError` for an entry that will not do, and then `mend` is shown."""
        while True:
            entry = (await self.line(question)).lower()
            if entry in self.keys:
                await self.keys[entry]()
                continue
            try:
                return read(entry)
            except ValueError:
                self.say(f"{mend} Type ? for help.", "yellow")

    async def number(self, question: str, low: int, high: int, default: int | None = None) -> int:
        def read(entry: str) -> int:
            value = default if not entry and default is not None else int(entry.strip("$m "))
            if not low <= value <= high:
                raise ValueError(entry)
            return value

        if low == high:
            return low
        usual = "" if default is None else f", Enter for {default}"
        return await self.ask(
            f"{question} ({low} to {high}{usual})", read, f"Type a number from {low} to {high}."
        )

    def show_options(self, labels: Sequence[str]) -> None:
        for number, label in enumerate(labels, 1):
            self.console.print(Text.assemble((f"{number:>3}  ", "bold cyan"), one_line(label)))

    async def choose(self, question: str, options: Sequence[tuple[str, T]]) -> T:
        """One of the labelled values. A single option is taken without asking."""
        if len(options) > 1:
            self.show_options([label for label, _ in options])
        return options[await self.number(question, 1, len(options)) - 1][1]

    async def choose_some(self, question: str, options: Sequence[tuple[str, T]]) -> list[T]:
        """Any number of the labelled values, each once."""

        def read(entry: str) -> list[T]:
            chosen = {numbered(range(len(options)), word) for word in entry.replace(",", " ").split()}
            return [options[index][1] for index in sorted(chosen)]

        if not options:
            return []
        self.show_options([label for label, _ in options])
        mend = f"Type numbers from 1 to {len(options)} with spaces between them."
        return await self.ask(f"{question} (numbers, or Enter for none)", read, mend)
