"""`arena grade`."""

from typing import Annotated

import typer

from arena.analysis.grades.graded import graded
from arena.cli.arguments import Json, Paths
from arena.cli.render.grades import grade_with_progress, print_account, print_losses
from arena.cli.render.output import print_json, progress, results
from arena.errors import Stopped
from arena.grading.decision import DEFAULT_EFFORT
from arena.record.grades import grades_path
from arena.record.read import find_transcripts
from arena.support.text import count


def command(
    paths: Paths,
    effort: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help=f"How hard to look; {DEFAULT_EFFORT} by default. Four times as much halves the errors.",
        ),
    ] = None,
    as_json: Json = False,
) -> None:

    try:
        outcome = grade_with_progress(find_transcripts(paths), effort)
    except KeyboardInterrupt:
        raise Stopped("interrupted", "interrupted; the same command goes on from here") from None
    progress().say(*(f"Not graded: {problem}" for problem in outcome.problems), style="yellow")
    files, console = outcome.files, results()
    if as_json:
        print_json(graded(*outcome))
        return
    if len(files) == 1:
        print_account(files[0])
        console.say(f"Grades: {grades_path(files[0])}")
        return
    for table in graded(files)["tables"]:
        print_losses(console, table["title"], table)
    kept = f" ({outcome.kept:,} of them earlier)" * bool(outcome.kept)
    console.print(
        f"Graded {count(len(files), 'match', 'matches')}{kept}. The grades are beside the transcripts."
    )
