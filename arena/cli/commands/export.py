"""`arena export`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from arena.api.exporting import export
from arena.cli.arguments import Json, Names, Paths
from arena.cli.render.output import print_json, progress, results
from arena.support.text import count


class ExportShape(StrEnum):
    CSV = "csv"
    PARQUET = "parquet"
    CHAT = "chat"


def command(
    paths: Paths,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write in.")],
    shape: Annotated[
        ExportShape,
        typer.Option(
            "--format", case_sensitive=False, help="Tidy tables, or chat JSON Lines for fine-tuning."
        ),
    ] = ExportShape.CSV,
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
    done = export(
        *paths,
        out=out,
        format=shape.value,
        players=players or (),
        redact=redact,
        names=names or (),
        forks=forks,
    )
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
