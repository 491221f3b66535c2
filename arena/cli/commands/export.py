"""`arena export`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from arena.analysis.export.write import export_chats, export_tables
from arena.analysis.loading import Matches
from arena.cli.arguments import Json, Paths
from arena.cli.render.output import print_json, progress, results
from arena.cli.render.standings import print_left_out
from arena.engine.errors import InputError
from arena.support.text import count, one_line


class Format(StrEnum):
    CSV = "csv"
    PARQUET = "parquet"
    CHAT = "chat"


def command(
    paths: Paths,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write in.")],
    shape: Annotated[
        Format,
        typer.Option(
            "--format", case_sensitive=False, help="Tidy tables, or chat JSON Lines for fine-tuning."
        ),
    ] = Format.CSV,
    players: Annotated[
        list[str] | None,
        typer.Option("--player", metavar="NAME", help="Only this model's or bot's chats. Repeat for more."),
    ] = None,
    redact: Annotated[
        bool, typer.Option("--redact", help="Take out people's names and endpoint addresses.")
    ] = False,
    forks: Annotated[bool, typer.Option("--forks", help="Include forks.")] = False,
    as_json: Json = False,
) -> None:

    matches = Matches(paths, forks, parallel=True)
    if shape is Format.CHAT:
        from arena.agents.model.prompt.unsent import unsent_prompt

        done = export_chats(matches, out, redact, players or (), unsent_prompt)
    elif players:
        raise InputError("--player chooses among chats; add --format chat, or filter the tables by `player`")
    else:
        done = export_tables(matches, out, shape, redact)
    print_left_out(progress(), matches.left_out)
    remarks = [f"Unfinished, and exported as far as it got: {path}" for path in done.unfinished]
    if redact and (others := sorted(file.name for file in out.iterdir() if file.name not in done.rows)):
        remarks.append(f"{out} holds more that this run did not write or redact, such as {others[0]}.")
    for remark in remarks:
        progress().print(one_line(remark), style="yellow", soft_wrap=True)
    if as_json:
        print_json(
            {
                "matches": {"finished": done.finished, "unfinished": len(done.unfinished)},
                "damaged": [str(damaged.path) for damaged in matches.left_out.damaged],
                "files": {str(out / name): rows for name, rows in done.rows.items()},
            }
        )
        return
    console, total = results(), count(done.finished + len(done.unfinished), "match", "matches")
    console.print(one_line(f"Exported {total} to {out}{', redacted' * redact}:"), soft_wrap=True)
    for name, rows in done.rows.items():
        console.print(f"  {name:<22}{rows:>11,} {'row' if rows == 1 else 'rows'}")
