"""`arena tournament`."""

from pathlib import Path
from typing import Annotated

import typer

from arena.cli.arguments import Json
from arena.errors import Stopped
from arena.text import count
from engine.errors import InputError


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE.toml", help="The games, players and blocks.")],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The folder for the plan and the transcripts.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Estimate matches, calls, tokens and dollars; call nothing.")
    ] = False,
    json: Json = False,
    dask: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Play on the workers of this Dask scheduler.")
    ] = None,
    host: Annotated[str, typer.Option(help="Where to serve human and remote seats.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="Their port; 0 takes a free one.")] = 0,
) -> None:
    """Run a tournament and rate its players. The same command again resumes it."""
    if dry_run:
        _dry_run(file, out, json)
        return
    if out is None:
        raise InputError(f"name a folder for the transcripts, as in --out runs/{file.stem}")

    from arena.cli.dashboard import run_with_dashboard
    from arena.cli.output import print_json, progress, results
    from arena.cli.standings import print_standings
    from arena.record.spend import dollars

    outcome = run_with_dashboard(progress(), file, out, dask=dask, host=host, port=port)
    stop, standings = outcome.stopped, outcome.standings
    if json:
        stopped = stop and {"reason": stop.reason, "message": stop.message}
        print_json({**standings.as_json(), "spent": outcome.spent, "stopped": stopped})
    elif standings.finished or not stop:
        print_standings(results(), standings)
    if outcome.spent != 0 and not json:
        progress().print(
            f"Cost of all runs in {out}, with test calls: {dollars(outcome.spent)}", soft_wrap=True
        )
    if stop:
        left = count(len(standings.unfinished), "match is", "matches are")
        raise Stopped(stop.reason, f"{stop}. {left} unfinished; the same command resumes")


def _dry_run(file: Path, out: Path | None, json: bool) -> None:
    from arena.cli.dryrun import print_estimate
    from arena.cli.output import print_json, results
    from arena.tournament.estimate import estimate
    from arena.tournament.file import load_tournament
    from arena.tournament.survey import survey

    estimated = estimate(survey(load_tournament(file), out))
    if json:
        print_json(estimated.as_json())
    else:
        print_estimate(results(), estimated)
