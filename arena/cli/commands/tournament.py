"""`arena tournament`."""

from pathlib import Path
from typing import Annotated

import typer

from arena.cli.arguments import Dask, DryRun, Host, Json, Port, PublicUrl
from arena.cli.render.dashboard import run_with_dashboard
from arena.cli.render.estimate import print_estimate
from arena.cli.render.output import print_json, progress, results
from arena.cli.render.standings import print_standings
from arena.engine.errors import InputError
from arena.errors import Stopped
from arena.record.spend import dollars
from arena.support.text import count
from arena.tournament.estimate import dry_run_of
from arena.tournament.run import Address


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE.toml", help="The games, players and blocks.")],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The folder for the plan and the transcripts.")
    ] = None,
    dry_run: DryRun = False,
    json: Json = False,
    dask: Dask = None,
    host: Host = "127.0.0.1",
    port: Port = 0,
    public_url: PublicUrl = None,
) -> None:
    if dry_run:
        estimated = dry_run_of(file, out)
        print_json(estimated.as_json()) if json else print_estimate(estimated)
        return
    if out is None:
        raise InputError(f"name a folder for the transcripts, as in --out runs/{file.stem}")

    outcome = run_with_dashboard(file, out, dask, Address(host, port, public_url))
    stop, standings = outcome.stopped, outcome.standings
    if json:
        stopped = stop and {"reason": stop.reason, "message": stop.message}
        print_json({**standings.as_json(), "spent": outcome.spent, "stopped": stopped})
    elif standings.finished or not stop:
        print_standings(results(), standings)
    if outcome.spent != 0 and not json:
        progress().say(f"Cost of all runs in {out}, with test calls: {dollars(outcome.spent)}")
    if stop:
        left = count(len(standings.unfinished), "match is", "matches are")
        raise Stopped(stop.reason, f"{stop}. {left} unfinished; the same command resumes")
