"""`arena demo`."""

from itertools import count
from pathlib import Path
from typing import Annotated

import typer

from arena.analysis.report.write import write_report
from arena.cli.render.dashboard import run_with_dashboard
from arena.cli.render.output import command_line, progress, results
from arena.cli.render.standings import print_standings
from arena.errors import Stopped

RUNS = Path("runs")
TOURNAMENT = {
    "games": ["boss", "furnace"],
    "players": ["fair", "greedy", "hardball", "random"],
    "blocks": 8,
    "seed": 1,
}


def command(
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where to put it. The default is a new one in runs/.")
    ] = None,
) -> None:

    names = ("demo" if number == 1 else f"demo-{number}" for number in count(1))
    folder = out or next(RUNS / name for name in names if not (RUNS / name).exists())
    outcome = run_with_dashboard(progress(), TOURNAMENT, folder)
    if stop := outcome.stopped:
        raise Stopped(stop.reason, f"{stop}; `{command_line('demo', '--out', folder)}` resumes")
    console = results()
    print_standings(console, outcome.standings)
    report = folder / "report.html"
    with progress().status("Writing the report"):
        write_report([folder], report)
    first = min((folder / "matches").glob("*.jsonl"))
    console.print(f"\nReport, with replays: {report}", style="bold", soft_wrap=True)
    console.print(f"Read a match:         {command_line('show', first)}", soft_wrap=True)
    console.print("Take a seat:          arena play boss -p human -p fair -p greedy", soft_wrap=True)
