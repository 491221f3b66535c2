"""`arena judge`."""

from pathlib import Path
from typing import Annotated

import typer

from arena.cli.arguments import DryRun, Json, ModelSettings, Paths, read_players
from arena.cli.render.judgements import print_estimate, print_findings
from arena.cli.render.output import print_json, progress
from arena.cli.render.progress import run_in_view
from arena.errors import Stopped
from arena.judging.run import JudgeRun
from arena.support.text import count


def command(
    paths: Paths,
    model: Annotated[str, typer.Option(metavar="SPEC", help="The judge, as PROVIDER/MODEL or NAME=SPEC.")],
    ask: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE.toml", help="Questions of your own, or collusion or referee; repeatable."),
    ] = None,
    check: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="Compare the judge with your own labels.")
    ] = None,
    settings: ModelSettings = None,
    budget: Annotated[
        float | None,
        typer.Option(
            metavar="D", help="The most dollars that this judge may spend on these matches, in all runs."
        ),
    ] = None,
    dry_run: DryRun = False,
    as_json: Json = False,
) -> None:

    [judge] = read_players([model], settings)
    run = JudgeRun(paths, judge, ask or (), check, budget)
    report = run.estimate() if dry_run else run_in_view(run.runner, run.run)
    progress().say(*(f"Not judged: {problem}" for problem in run.skipped), style="yellow")
    if as_json:
        print_json(report)
    elif dry_run:
        print_estimate(report)
    else:
        print_findings(report, run.files)
    if stop := run.runner.stopped:
        left = len(run.files) - len(run.skipped) - report["matches"]
        raise Stopped(
            stop.reason, f"{stop.message}; the next run goes on with {count(left, 'match', 'matches')} left"
        )
    if not dry_run and 0 < report["messages"] - report["known"] == report["unread"]:
        raise Stopped("unread", "no reply of this judge could be used; try another model or output_mode")
