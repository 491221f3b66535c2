"""`arena bench`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from arena.agents.settings import parse_player
from arena.benching.estimate import estimate
from arena.benching.run import BenchRun
from arena.benching.suite import NEWEST_SUITE, Suite, size_named
from arena.cli.arguments import Json, With, with_settings
from arena.cli.interrupt import run_interruptible
from arena.cli.render.bench import print_estimate, print_ranking
from arena.cli.render.output import command_line, print_json, progress, results
from arena.cli.render.waits import showing_waits
from arena.engine.errors import InputError
from arena.errors import Stopped
from arena.support.text import one_line
from arena.tournament.run import Address

_PROGRESS_LINES = 10


def command(
    specs: Annotated[
        list[str], typer.Argument(metavar="SPEC...", help="The players, each as SPEC or NAME=SPEC.")
    ],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where the episodes go. The same command resumes them.")
    ] = None,
    suite: Annotated[
        str, typer.Option(metavar="ID", help="The suite. ID:SECRET makes a private one of the same kind.")
    ] = NEWEST_SUITE,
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
    if out is None and not dry_run:
        raise InputError("name a folder for the episodes, as in --out runs/bench")
    players = with_settings([parse_player(spec) for spec in specs], settings)
    # A dry run with no --out reads a folder that does not exist.
    run = BenchRun(players, out or Path(os.devnull), Suite.named(suite), size_named(size), budget)
    if dry_run:
        (print_json if as_json else print_estimate)(estimate(run))
        return
    run_interruptible(lambda: _watched(run, dask, Address(host, port, None)), lambda: _wind_down(run))
    stop = run.stopped
    if as_json:
        print_json({**run.ranking(), "stopped": stop and {"reason": stop.reason, "message": stop.message}})
    else:
        print_ranking(run.ranking())
        page = command_line("leaderboard", run.folder, "--out", "leaderboard.html")
        results().print(one_line(f"For a page with drills and episodes: {page}"), soft_wrap=True)
    if stop:
        again = "a larger --budget" if stop.reason == "budget" else "the same command"
        raise Stopped(stop.reason, f"{stop.message.rstrip('.')}; {again} goes on from here")


async def _watched(run: BenchRun, dask: str | None, address: Address) -> None:
    console, told = progress(), 0

    def tell_progress(share: float) -> None:
        nonlocal told
        if told < (reached := int(share * _PROGRESS_LINES)) < _PROGRESS_LINES:
            told = reached
            console.print(f"{reached / _PROGRESS_LINES:.0%} of the episodes are scored", style="dim")

    run.on_progress = tell_progress
    run.on_note = lambda note: console.print(one_line(note), style="yellow", soft_wrap=True)
    async with showing_waits(run, console):
        await run.run(dask, address=address)


def _wind_down(run: BenchRun) -> None:
    progress().print("\nStopping once the calls in flight are saved. Ctrl-C again stops at once.")
    run.stop(Stopped("interrupted", "interrupted"))
