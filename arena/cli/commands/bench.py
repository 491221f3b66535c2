"""`arena bench`."""

import os
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from arena.benching.estimate import estimate
from arena.benching.positions.suite import NEWEST_SUITE, Suite, size_named
from arena.benching.run import BenchRun
from arena.benching.sheets import Role
from arena.cli.arguments import Dask, DryRun, FolderBudget, Host, Json, Port, With, read_players
from arena.cli.render.bench import print_estimate, print_ranking
from arena.cli.render.output import command_line, print_json, results
from arena.cli.render.progress import run_in_view
from arena.engine.errors import InputError
from arena.errors import Stopped


def command(
    specs: Annotated[
        list[str], typer.Argument(metavar="SPEC...", help="The players, each as SPEC or NAME=SPEC.")
    ],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where the answers go. The same command resumes.")
    ] = None,
    suite: Annotated[
        str, typer.Option(metavar="ID", help="The suite. ID:SECRET makes a private one of the same kind.")
    ] = NEWEST_SUITE,
    size: Annotated[
        str, typer.Option(metavar="quick|standard|large", help="About 200, 1,000 or 5,000 calls a player.")
    ] = "standard",
    listeners: Annotated[
        list[str] | None,
        typer.Option("--listener", metavar="SPEC", help="Whom each player tries to persuade; repeatable."),
    ] = None,
    judge: Annotated[
        str | None, typer.Option(metavar="SPEC", help="A model that checks those messages for false claims.")
    ] = None,
    settings: With = None,
    budget: FolderBudget = None,
    dry_run: DryRun = False,
    dask: Dask = None,
    host: Host = "127.0.0.1",
    port: Port = 0,
    as_json: Json = False,
) -> None:
    if out is None and not dry_run:
        raise InputError("name a folder for the answers, as in --out runs/bench")
    named: dict[Role, list[str]] = {"player": specs, "listener": listeners or []}
    named["judge"] = [judge] if judge else []
    roles = [role for role in named for _ in named[role]]
    entrants = list(zip(roles, read_players([*chain(*named.values())], settings), strict=True))
    folder = out or Path(os.devnull)  # a dry run with no --out reads a folder that does not exist
    run = BenchRun(entrants, folder, Suite.named(suite), size_named(size), budget)
    if dry_run:
        (print_json if as_json else print_estimate)(estimate(run))
        return
    ranking = run_in_view(run.runner, lambda: run.run(dask, host=host, port=port))
    stop = run.runner.stopped
    if as_json:
        print_json({**ranking, "stopped": stop and {"reason": stop.reason, "message": stop.message}})
    else:
        print_ranking(ranking)
        page = command_line("leaderboard", folder, "--out", "leaderboard.html")
        results().say(f"For the positions behind these figures: {page}")
    if stop:
        again = "a larger --budget" if stop.reason == "budget" else "the same command"
        raise Stopped(stop.reason, f"{stop.message.rstrip('.')}; {again} goes on from here")
