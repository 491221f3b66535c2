"""`arena fork`."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from arena.cli.arguments import (
    File,
    FolderBudget,
    Json,
    NewSeats,
    Trust,
    With,
    by_seat,
    new_seats,
    with_settings,
)
from arena.cli.render.fork import print_answers, print_endings
from arena.cli.render.output import print_json
from arena.cli.render.progress import run_in_view
from arena.engine.errors import InputError
from arena.engine.validation import brief
from arena.errors import Stopped
from arena.forking.fork import Change, Fork
from arena.forking.results import results_of
from arena.forking.study import MAX_RUNS, ForkOptions, ForkStudy
from arena.record.read import read_transcript
from arena.support.text import count


def command(
    file: File,
    at: Annotated[int, typer.Option(metavar="STEP", help="The first step to play afresh.")],
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="Where the runs go. The same command resumes them.")
    ],
    runs: Annotated[int, typer.Option(metavar="K", min=1, max=MAX_RUNS, help="How often to play on.")] = 1,
    answers: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, max=MAX_RUNS, help="Sample that step N times, and do not play on."),
    ] = None,
    ask: Annotated[
        list[int] | None, typer.Option(metavar="SEAT", help="With --answers, ask only this seat; repeatable.")
    ] = None,
    seats: NewSeats = None,
    settings: With = None,
    move: Annotated[
        list[str] | None,
        typer.Option(
            metavar="N=MOVE", help="Force seat N's answer at that step: JSON, or a word such as pass."
        ),
    ] = None,
    say: Annotated[
        list[str] | None, typer.Option(metavar="N=TEXT", help="Make seat N say this just before that step.")
    ] = None,
    pledge: Annotated[
        list[str] | None, typer.Option(metavar="N=JSON", help="Make seat N give this pledge, likewise.")
    ] = None,
    to: Annotated[
        list[int] | None, typer.Option(metavar="SEAT", help="Whisper those to this seat; repeatable.")
    ] = None,
    fresh_luck: Annotated[
        bool, typer.Option("--fresh-luck", help="Give each run its own dice, deck and bots' chances.")
    ] = False,
    control: Annotated[
        bool, typer.Option("--control", help="Also play each run unchanged, and compare with that.")
    ] = False,
    budget: FolderBudget = None,
    trust: Trust = False,
    as_json: Json = False,
) -> None:
    speech, pledges = by_seat(say, "--say", "N=TEXT"), _json_by_seat(pledge, "--pledge", "N=JSON")
    moves, adjusted = _json_by_seat(move, "--move", "N=MOVE"), partial(with_settings, texts=settings)
    change = Change(moves, speech, sorted(set(to or ())), pledges, new_seats(seats), adjusted)
    options = ForkOptions(runs, answers, ask or (), fresh_luck, control, budget, trust)
    study = ForkStudy(read_transcript(file), at, change, out, options)
    _check_seatable(study, study.fork, "give the seat to another player with --seat {seat}=SPEC")
    _check_seatable(study, study.control or study.fork, "leave out --control")
    try:
        run_in_view(study.runner, study.play)
    except Stopped as stop:
        # The runs that end first are the short ones, so their mean would mislead.
        done = sum(bool(run.outcome) for run in study.runs)
        finished = f"{done:,} of {count(len(study.runs), 'run')} finished"
        again = "a larger --budget" if stop.reason == "budget" else "the same command"
        raise Stopped(
            stop.reason, f"{stop.message.rstrip('.')}. {finished}; {again} goes on from there"
        ) from None
    show: Callable[..., None] = print_answers if study.asked else print_endings
    if as_json:
        print_json(results_of(study))
    else:
        show(results_of(study), out)


def _json_by_seat(texts: list[str] | None, flag: str, shape: str) -> dict[int, object]:
    """A bare word stays text."""
    found = {}
    for seat, text in by_seat(texts, flag, shape).items():
        try:
            found[seat] = json.loads(text) if text.startswith("{") else text
        except (ValueError, RecursionError):
            raise InputError(
                f"""{flag} {brief(text)} is not JSON; quote it whole, as in {flag} '1={{"type": "..."}}'"""
            ) from None
    return found


def _check_seatable(study: ForkStudy, fork: Fork, mend: str) -> None:
    for seat, player in fork.job(study.asked).seated.items():
        if player.kind in ("human", "remote"):
            raise InputError(
                f"seat {seat} is {player.kind}, and a fork asks nobody; {mend.format(seat=seat)}"
            )
