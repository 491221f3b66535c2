"""The entry point: gathers the commands, and turns errors into one line and an exit code."""

import atexit
import gc
import sys
from collections import UserDict
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from arena.engine.errors import InputError
from arena.errors import Stopped
from arena.program import LAUNCHER, PROGRAM
from arena.support.text import one_line
from arena.version import VERSION

# At Python's own 700, hundreds of open matches spend a quarter of their CPU on looking for cycles.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000

COMMANDS = {
    "Play": {
        "demo": "Rank bots that promise and betray, grade a game, and bench them. Needs no key.",
        "play": "Play one match, and tell it as it happens.",
        "resume": "Go on with a match that stopped. No reply that had arrived is paid for again.",
        "tournament": "Run a tournament and rate its players. The same command again resumes it.",
        "bench": "Score players alone on a fixed suite of positions, for a few dollars each.",
        "serve": "Host tables in the browser, for people, models, bots and remote programs.",
        "mcp": "Let an MCP client take a seat, over stdio.",
    },
    "Study": {
        "show": "Tell a match as a story. The numbers in the margin are steps.",
        "score": "Rate the players of some transcripts, with 95% intervals.",
        "grade": "Grade every move against the best one found, and say why a game was won. Calls no model.",
        "judge": "Have a model find the promises, threats and claims in speech, and answer your questions.",
        "report": "Write one HTML file of ratings, negotiation profiles and replays. It works offline.",
        "leaderboard": "Write one HTML page that ranks the players of any bench folders. It works offline.",
        "export": "Write transcripts as tidy tables with a data dictionary, or as chats for fine-tuning.",
        "redact": "Copy transcripts without people's names or addresses. The copies still verify and score.",
        "find": "Search speech, notes and moves, and get the step to open.",
        "fork": "Replay a match to a step, change something, and play on: what if?",
    },
    "Check": {
        "rules": "Show a game's rules as the players get them, with its moves, options and bots.",
        "doctor": "Try a model on about ten fixed positions: key, legal moves, speed, tokens and cost.",
        "verify": "Replay transcripts and name the first wrong line, or work a bench's scores out again.",
    },
}
_SUMMARIES = {name: summary for group in COMMANDS.values() for name, summary in group.items()}


class _LoadedOnUse(UserDict[str, Any]):
    """Only the command that runs is imported, so that `arena --help` stays quick."""

    def __getitem__(self, name: str) -> Any:
        summary, single = self.data[name], typer.Typer(add_completion=False, rich_markup_mode=None)
        single.command(name, help=summary)(import_module(f"arena.cli.commands.{name}").command)
        return typer.main.get_command(single)


class _Grouped(TyperGroup):
    def __init__(self, **settings: Any) -> None:
        super().__init__(**settings)
        self.commands = _LoadedOnUse(_SUMMARIES)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for heading, group in COMMANDS.items():
            with formatter.section(heading):
                formatter.write_dl([(name.ljust(10), summary) for name, summary in group.items()])


app = typer.Typer(
    name="arena",
    cls=_Grouped,
    rich_markup_mode=None,  # drawing the help with Rich would double the time that it takes
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.callback(
    help=f"Models, bots and people negotiate in board games. Try: {PROGRAM} demo", invoke_without_command=True
)
def arena(version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False) -> None:
    if version:
        print(f"arena {VERSION}")
        raise typer.Exit


def main() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # or Python searches the whole heap for cycles several times as it exits
    for stream in (sys.stdout, sys.stderr):
        # A pipe on Windows is not UTF-8 unless told, and players speak any language.
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    try:
        app(prog_name=LAUNCHER)
    except InputError as error:
        _fail(f"error: {error}", 2)
    except Stopped as stop:
        _fail(f"stopped: {stop}", 1)
    except BrokenPipeError:
        from arena.support.signals import discard  # it imports asyncio, which `--help` does without

        discard(sys.stdout.fileno())
        sys.exit(1)
    except OSError as error:
        _fail(f"error: {error.filename or 'the system'}: {error.strerror or error}", 1)


def _fail(message: str, code: int) -> None:
    print(one_line(message), file=sys.stderr)
    sys.exit(code)
