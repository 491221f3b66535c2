"""`arena show`."""

import sys
from typing import Annotated

import typer

from arena.cli.arguments import File
from arena.engine.errors import InputError
from arena.engine.validation import require_seats
from arena.record.read import read_transcript


def command(
    file: File,
    seat: Annotated[int | None, typer.Option(metavar="N", help="Show only what this seat knew.")] = None,
    first: Annotated[int, typer.Option("--from", metavar="STEP", help="Begin at this step.")] = 0,
    last: Annotated[int | None, typer.Option("--to", metavar="STEP", help="End with this step.")] = None,
    prompt: Annotated[
        int | None,
        typer.Option(metavar="STEP", help="Print the prompt of --seat's move at this step, even a bot's."),
    ] = None,
) -> None:
    transcript = read_transcript(file)
    require_seats([] if seat is None else [seat], len(transcript.players))
    if last is not None and last < first:
        raise InputError(f"--to {last} comes before step {first}; give a later step")
    if prompt is None:
        from arena.cli.render.story import print_story

        print_story(transcript, seat, range(first, sys.maxsize if last is None else last + 1))
    else:
        from arena.cli.render.prompt import print_prompt

        print_prompt(transcript, prompt, seat)
