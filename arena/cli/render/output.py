"""Results go to standard output, progress to standard error."""

import json
import os
import shlex
import subprocess
from collections.abc import Callable
from functools import cache
from typing import Any

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from arena.program import PROGRAM
from arena.support.signals import discard
from arena.support.text import one_line

_NARROWEST_NAME = 10
_GAP = 2


class Output(Console):
    """A console that outlives its pipe's reader. Rich's would exit, and lose the calls in flight."""

    def __init__(self, **options: Any) -> None:
        # Markup and emoji codes are off because most of what is printed holds players' text.
        super().__init__(markup=False, emoji=False, highlight=False, **options)
        self.when_unread: Callable[[], None] | None = None  # in place of ending the program

    def say(self, *lines: str, style: str | None = None) -> None:
        """Print each as one line of plain text that is never wrapped, so that a path in it can be copied."""
        for line in lines:
            self.print(one_line(line), style=style, soft_wrap=True)

    def heading(self, title: str, remark: str = "") -> None:
        self.print(Text.assemble((one_line(title), "bold cyan"), (remark and f"  {remark}", "dim")))

    def grid(self, head: list[str], rows: list[list[str]], labels: int = 1, spaced: bool = True) -> None:
        """Print a table whole, however narrow the terminal. A `spaced` one has a blank line below it."""
        self.print(drawn_grid(self.width, head, rows, labels), crop=False)
        self.line(int(spaced))

    def on_broken_pipe(self) -> None:
        self.quiet = True
        discard(self.file.fileno())
        if self.when_unread:
            self.when_unread()
        elif not self.stderr:
            raise SystemExit(1)


@cache
def results() -> Output:
    return Output(stderr=False)


@cache
def progress() -> Output:
    return Output(stderr=True)


def drawn_grid(width: int, head: list[str], rows: list[list[str]], labels: int = 1) -> Table:
    """Long names fold onto more lines. A number is never cut, even if the table must overflow."""
    widths = [max(map(cell_len, column)) for column in zip(head, *rows, strict=True)]
    while sum(widths) + _GAP * (len(widths) - 1) > width and max(widths[:labels]) > _NARROWEST_NAME:
        widths[widths.index(max(widths[:labels]))] -= 1
    drawn = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0), pad_edge=False)
    drawn.width = sum(widths) + _GAP * (len(widths) - 1)
    for index, title in enumerate(head):
        drawn.add_column(
            Text(title),
            justify="left" if index < labels else "right",
            width=widths[index],
            overflow="fold",
            style="bold" if title == "Rating" else "",
        )
    for row in rows:
        drawn.add_row(*map(_folded, row, widths))
    return drawn


def _folded(cell: str, width: int) -> Text:
    """A model's name that does not fit breaks after its provider."""
    return Text(cell.replace("/", "/\n", 1) if cell_len(cell) > width else cell)


def print_json(data: object) -> None:
    print(json.dumps(data, allow_nan=False))


def command_line(*arguments: object) -> str:
    """One of our commands, to paste into this system's shell."""
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return f"{PROGRAM} {join(list(map(str, arguments)))}"
