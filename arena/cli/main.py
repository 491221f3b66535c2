"""The entry point: gathers the commands, and turns errors into one line and an exit code."""

import gc
import sys
from importlib import import_module
from itertools import chain
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from arena.errors import Stopped
from arena.text import one_line
from arena.version import VERSION
from engine.errors import InputError

# At Python's own 700, hundreds of open matches spend a quarter of their CPU on looking for cycles.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000

COMMANDS = {
    "Play": ["demo", "play", "resume", "tournament", "serve", "mcp"],
    "Study": ["show", "score", "report", "export", "find", "fork"],
    "Check": ["rules", "doctor", "verify"],
}


class _Grouped(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for heading, names in COMMANDS.items():
            with formatter.section(heading):
                formatter.write_dl(
                    [(name.ljust(10), self.commands[name].get_short_help_str(120)) for name in names]
                )


app = typer.Typer(
    name="arena",
    cls=_Grouped,
    rich_markup_mode=None,  # drawing the help with Rich would double the time that it takes
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"arena {VERSION}")
        raise typer.Exit


@app.callback()
def arena(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Models, bots and people negotiate in board games. Try: arena demo"""


for name in chain.from_iterable(COMMANDS.values()):
    app.command(name)(import_module(f"arena.cli.commands.{name}").command)


def main() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    for stream in (sys.stdout, sys.stderr):
        # A pipe on Windows is not UTF-8 unless told, and players speak any language.
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    try:
        app()
    except InputError as error:
        _fail(f"error: {error}", 2)
    except Stopped as stop:
        _fail(f"stopped: {stop}", 1)
    except BrokenPipeError:
        from arena.signals import discard  # it imports asyncio, which `--help` does without

        discard(sys.stdout.fileno())
        sys.exit(1)
    except OSError as error:
        _fail(f"error: {error.filename or 'the system'}: {error.strerror or error}", 1)


def _fail(message: str, code: int) -> None:
    print(one_line(message), file=sys.stderr)
    sys.exit(code)
