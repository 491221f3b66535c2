"""`arena show`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from arena.cli.arguments import File
from arena.record.read import read_transcript
from arena.support.text import one_line, printable
from engine.errors import InputError
from engine.words import listed

if TYPE_CHECKING:
    from arena.record.format import Record
    from arena.record.transcript import Transcript


def command(
    file: File,
    seat: Annotated[int | None, typer.Option(metavar="N", help="Show only what this seat knew.")] = None,
    first: Annotated[int, typer.Option("--from", metavar="STEP", help="Begin at this step.")] = 0,
    last: Annotated[int | None, typer.Option("--to", metavar="STEP", help="End with this step.")] = None,
    prompt: Annotated[
        int | None, typer.Option(metavar="STEP", help="Print what was sent to --seat's model at this step.")
    ] = None,
) -> None:

    transcript = read_transcript(file)
    seats = len(transcript.players)
    if seat is not None and not 0 <= seat < seats:
        raise InputError(f"there is no seat {seat}; this match has seats 0 to {seats - 1}")
    if last is not None and last < first:
        raise InputError(f"--to {last} comes before step {first}; give a later step")
    if prompt is None:
        _print_story(transcript, seat, range(first, sys.maxsize if last is None else last + 1))
    else:
        _print_prompt(transcript, prompt, seat)


def _print_story(transcript: "Transcript", seat: int | None, steps: range) -> None:
    from arena.cli.render.output import command_line, results
    from arena.registry import installed_game
    from arena.story.tell import player_names, seat_names
    from arena.terminal.scoreboard import scoreboard
    from arena.terminal.story import Story

    header, console = transcript.header, results()
    game = installed_game(header["game"])
    anonymous = seat is not None and not header.get("names_shown")
    names = seat_names(len(header["players"])) if anonymous else player_names(header["players"])
    angle = f"seed {header['seed']}" if seat is None else f"as {names[seat]} saw it"
    console.print(
        one_line(f"{game.title if game else header['game']}: {', '.join(names)}; {angle}"), style="bold"
    )
    known = [record for record in transcript.records if "step" in record and _may_know(seat, record)]
    told = [record for record in known if record["step"] in steps]
    if not told and steps.start:
        last = max((record["step"] for record in known), default=0)
        raise InputError(f"nothing happened in those steps; try --from {last} or less")
    Story(console, header["game"], names, seat).print_records(told)
    if transcript.result is None:
        in_tournament = "tournament" in header
        mend = "run its tournament again" if in_tournament else command_line("resume", transcript.path)
        console.print(one_line(f"The match is unfinished. To go on: {mend}"), soft_wrap=True)
    elif transcript.last_step in steps:
        console.print(
            scoreboard(transcript, names if anonymous else player_names(transcript.players), seat is None)
        )


def _may_know(seat: int | None, record: "Record") -> bool:
    """That another seat has answered in a window is a secret too."""
    return seat is None or record["record"] in ("event", "chat") or record.get("seat") == seat


def _print_prompt(transcript: "Transcript", step: int, seat: int | None) -> None:
    from arena.record.prompts import prompt_of

    requests = [request for request in transcript.of("request") if seat in (None, request["seat"])]
    wanted = [request for request in requests if request["step"] == step]
    if not wanted:
        nearest = sorted({request["step"] for request in requests}, key=lambda other: abs(other - step))[:5]
        mend = (
            f"try step {', '.join(map(str, sorted(nearest)))}" if nearest else "only models are sent prompts"
        )
        raise InputError(
            f"no prompt was sent{'' if seat is None else f' to seat {seat}'} at step {step}; {mend}"
        )
    if len(asked := sorted({str(request["seat"]) for request in wanted})) > 1:
        raise InputError(f"seats {listed(asked)} were asked at step {step}; pick one with --seat")
    # The last request holds the earlier tries and their corrections. A pipe gets it byte for byte.
    for message in prompt_of(transcript, wanted[-1]):
        text = f"===== {message['role']} =====\n{message['content']}"
        print(printable(text) if sys.stdout.isatty() else text)
