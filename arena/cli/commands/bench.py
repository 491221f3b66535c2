"""`arena bench`."""

from pathlib import Path
from typing import Annotated

import typer

from arena.cli.arguments import Json, With
from arena.engine.errors import InputError


def command(
    specs: Annotated[
        list[str], typer.Argument(metavar="SPEC...", help="The players, each as SPEC or NAME=SPEC.")
    ],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where the episodes go. The same command resumes them.")
    ] = None,
    suite: Annotated[
        str, typer.Option(metavar="ID", help="The suite. ID:SECRET makes a private one of the same kind.")
    ] = "1",
    size: Annotated[
        str, typer.Option(metavar="quick|standard|large", help="About 200, 1,000 or 5,000 calls a player.")
    ] = "standard",
    settings: With = None,
    budget: Annotated[
        float | None,
        typer.Option(metavar="D", help="The most dollars that all runs of this folder may cost."),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Estimate calls and dollars; call nothing.")
    ] = False,
    dask: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Play on the workers of this Dask scheduler.")
    ] = None,
    host: Annotated[str, typer.Option(help="Where to serve human and remote players.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="Their port; 0 takes a free one.")] = 0,
    as_json: Json = False,
) -> None:
    raise InputError("the bench is being moved to suite 2")
