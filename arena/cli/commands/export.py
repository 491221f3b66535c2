"""`arena export`."""

from pathlib import Path
from typing import Annotated, cast

import typer

from arena.api.exporting import ExportFormat, export
from arena.cli.arguments import Json, Names, Paths
from arena.cli.render.output import print_json, progress, results
from arena.support.text import count


def command(
    paths: Paths,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write in.")],
    format: Annotated[
        str, typer.Option(metavar="csv|parquet|chat", help="Tidy tables, or chat JSON Lines for fine-tuning.")
    ] = "csv",
    players: Annotated[
        list[str] | None,
        typer.Option("--player", metavar="NAME", help="Only this model's or bot's chats. Repeat for more."),
    ] = None,
    redact: Annotated[
        bool, typer.Option("--redact", help="Take out people's names and endpoint addresses.")
    ] = False,
    names: Names = None,
    forks: Annotated[bool, typer.Option("--forks", help="Include forks.")] = False,
    as_json: Json = False,
) -> None:
    shape, players, names = cast(ExportFormat, format.lower()), players or [], names or []
    done = export(*paths, out=out, format=shape, players=players, redact=redact, names=names, forks=forks)
    progress().say(*done["notes"], style="yellow")
    if as_json:
        print_json(done)
        return
    console, total = results(), done["matches"]["finished"] + done["matches"]["unfinished"]
    what = count(total, "match", "matches") if total else "the bench"
    how = ", redacted" if redact or names else ""
    console.say(f"Exported {what} to {out}{how}:")
    for file, rows in done["files"].items():
        console.print(f"  {Path(file).name:<22}{rows:>11,} {'row' if rows == 1 else 'rows'}")
