"""`arena redact`."""

from pathlib import Path
from typing import Annotated

import typer

from arena.api.studying import redact
from arena.cli.arguments import Json, Names, Paths
from arena.cli.render.output import print_json, progress, results
from arena.support.text import count


def command(
    paths: Paths,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the copies.")],
    names: Names = None,
    as_json: Json = False,
) -> None:

    done = redact(*paths, out=out, names=names or ())
    remarks = [f"Not copied: {problem}" for problem in done["problems"]]
    if others := done["other_files"]:
        remarks.append(f"{out} holds more that this run did not write or redact, such as {others[0]}.")
    progress().say(*remarks, style="yellow")
    if as_json:
        print_json(done)
    else:
        copies, people = count(done["redacted"], "copy", "copies"), count(done["people"], "name")
        results().say(f"Wrote {copies} to {out}, without {people} or any address.")
        results().print(
            "Players may have typed other personal things, so read their speech before you publish."
        )
    if done["problems"]:
        raise typer.Exit(1)
