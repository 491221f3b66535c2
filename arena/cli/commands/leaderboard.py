"""`arena leaderboard`."""

from pathlib import Path
from typing import Annotated

import typer

from arena.benching.leaderboard.write import REPLAY_MEGABYTES, write_leaderboard
from arena.cli.arguments import Json
from arena.cli.render.bench import print_ranking
from arena.cli.render.output import print_json, progress, results


def command(
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH...", help="Bench folders, or folders that hold them.")
    ],
    out: Annotated[Path, typer.Option(metavar="FILE.html", help="Where to write it.")] = Path(
        "leaderboard.html"
    ),
    replay_mb: Annotated[
        float | None,
        typer.Option(
            metavar="N",
            help=f"Megabytes for positions and replies: {REPLAY_MEGABYTES}, or 0 for a private suite.",
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    with progress().status("Marking the stored replies"):
        written = write_leaderboard(paths, out, replay_mb)
    if as_json:
        print_json(written)
        return
    print_ranking(written)
    results().say(f"Wrote {out}.")
