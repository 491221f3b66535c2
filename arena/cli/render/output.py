"""Results go to standard output, progress to standard error."""

import json
import os
import shlex
import subprocess
from collections.abc import Callable
from functools import cache

from rich.console import Console
from rich.text import Text

from arena.program import PROGRAM
from arena.support.signals import discard
from arena.support.text import one_line


class Output(Console):
    """A console that outlives its pipe's reader. Rich's would exit, and lose the calls in flight."""

    def __init__(self, stderr: bool) -> None:
        # Markup and emoji codes are off because most of what is printed holds players' text.
        super().__init__(stderr=stderr, markup=False, emoji=False, highlight=False)
        self.when_unread: Callable[[], None] | None = None  # in place of ending the program

    def say(self, *lines: str, style: str | None = None) -> None:
        """Print each as one line of plain text that is never wrapped, so that a path in it can be copied."""
        for line in lines:
            self.print(one_line(line), style=style, soft_wrap=True)

    def heading(self, title: str, remark: str = "") -> None:
        self.print(Text.assemble((one_line(title), "bold cyan"), (remark and f"  {remark}", "dim")))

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


def print_json(data: object) -> None:
    print(json.dumps(data, allow_nan=False))


def command_line(*arguments: object) -> str:
    """One of our commands, to paste into this system's shell."""
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return f"{PROGRAM} {join(list(map(str, arguments)))}"
