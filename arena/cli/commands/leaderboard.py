"""`arena leaderboard`."""

from pathlib import Path
from typing import Annotated

import typer

from arena.cli.arguments import Json
from arena.engine.errors import InputError


def command(
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH...", help="Bench folders, or folders that hold them.")
    ],
    out: Annotated[Path, typer.Option(metavar="FILE.html", help="Where to write it.")] = Path(
        "leaderboard.html"
    ),
    replay_mb: Annotated[
        float | None,
        typer.Option(metavar="N", help="Megabytes for replays: 4, or 0 for a private suite."),
    ] = None,
    as_json: Json = False,
) -> None:
    raise InputError("the bench is being moved to suite 2")
