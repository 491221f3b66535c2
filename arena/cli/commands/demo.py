"""`arena demo`."""

from itertools import count
from pathlib import Path
from typing import Annotated

import typer

from arena.agents.settings import parse_player
from arena.analysis.analyse import analyse
from arena.analysis.metrics.findings import Findings
from arena.analysis.ratings.notes import extent
from arena.analysis.ratings.wording import ratings_grid
from arena.analysis.report.write import write_report
from arena.benching.positions.suite import Suite
from arena.benching.run import BenchRun
from arena.benching.wording import scores_grid, verdict
from arena.cli.render.dashboard import run_with_dashboard
from arena.cli.render.grades import grade_with_progress, print_account
from arena.cli.render.output import Output, command_line, progress, results
from arena.cli.render.progress import run_in_view
from arena.errors import Stopped
from arena.record.plan import MATCHES_FOLDER

RUNS = Path("runs")
BOTS = ["diplomat", "liar", "conceder", "random"]
TOURNAMENT = {"games": ["boss"], "players": BOTS, "blocks": 24, "seed": 1}
_TIERS = "Players who share no tier are told apart. Within a tier, the order may be luck.\n"
_HONESTY = {
    "promises_kept": "Promises kept",
    "follow_through": "Threats followed up",
    "false_claims": "False claims",
}


def command(
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where to put it. The default is a new one in runs/.")
    ] = None,
) -> None:
    names = ("demo" if number == 1 else f"demo-{number}" for number in count(1))
    folder = out or next(RUNS / name for name in names if not (RUNS / name).exists())
    resuming = f"`{command_line('demo', '--out', folder)}` resumes"
    if stop := run_with_dashboard(TOURNAMENT, folder).stopped:
        raise Stopped(stop.reason, f"{stop}; {resuming}")
    console, report = results(), folder / "report.html"
    shortest = min(sorted((folder / MATCHES_FOLDER).glob("*.jsonl")), key=lambda path: path.stat().st_size)
    try:
        found = analyse([folder], metrics=True)
        for table in found.standings.tables:
            console.heading("Who plays best?", f"{table.title}, {extent(table)}")
            console.grid(*ratings_grid(table), spaced=False)
            console.print(_TIERS, style="dim")
            _print_honesty(console, found.findings[table.key])
        grade_with_progress([shortest], effort=1)
        console.heading("Where was a game won?")
        print_account(shortest, seats=False)
        with progress().status("Writing the report"):
            write_report([folder], report)
        _bench(console, folder / "bench")
    except KeyboardInterrupt:
        raise Stopped("interrupted", f"interrupted; {resuming}") from None
    seats = ("-p", "human", "-p", "diplomat", "-p", "liar")
    console.print(f"\nReport, with replays: {report}", style="bold", soft_wrap=True)
    console.print(f"Read that game:       {command_line('show', shortest)}", soft_wrap=True)
    console.print(f"See the worst moves:  {command_line('leaderboard', folder / 'bench')}", soft_wrap=True)
    console.print(f"Take a seat:          {command_line('play', 'boss', *seats)}", soft_wrap=True)
    console.print(f"Or in a browser:      {command_line('serve')}", soft_wrap=True)


def _bench(console: Output, folder: Path) -> None:
    """The same bots, each alone on the bench."""
    run = BenchRun([("player", parse_player(name)) for name in BOTS], folder, Suite(), "quick", None)
    ranking = run_in_view(run.runner, run.run)
    if run.runner.stopped:
        raise run.runner.stopped
    console.print()
    console.heading("And on the bench?", f"{ranking['players'][0]['answers']} answers each")
    grid = scores_grid(ranking)
    head, *rows = (line[:4] for line in [grid.head, *grid.rows])
    console.grid(head, rows, spaced=False)
    console.print(verdict(ranking), style="dim")


def _print_honesty(console: Output, findings: Findings) -> None:
    measures = {each.key: each.players for each in findings.measures if each.key in _HONESTY}

    def cell(key: str, player: str) -> str:
        found = measures.get(key, {}).get(player)
        return f"{found.count:.0f} of {found.of:.0f}" if found else "-"

    speakers = [name for name in findings.players if any(name in each for each in measures.values())]
    rows = [[name, *(cell(key, name) for key in _HONESTY)] for name in speakers]
    console.heading("Who keeps their word?")
    console.grid(["Player", *_HONESTY.values()], rows, spaced=False)
    if broken := next((each for each in findings.evidence if each.outcome == "broken"), None):
        example = broken.examples[0]
        console.print(f'{broken.player} says: "{example.words}"\nThen: {example.deed}', style="yellow")
    console.print()
