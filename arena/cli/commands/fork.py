"""`arena fork`."""

import json
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from arena.cli.arguments import File, Json, NewSeats, Trust, With, new_seats, pairs, with_settings
from arena.cli.render.fork import print_answers, print_endings
from arena.cli.render.output import print_json, results
from arena.cli.render.progress import run_in_view
from arena.engine.errors import InputError
from arena.engine.validation import brief
from arena.errors import Stopped
from arena.forking.answers import Sampled
from arena.forking.fork import Forced, Fork
from arena.forking.study import MAX_RUNS, Endings, ForkChange, ForkStudy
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
    budget: Annotated[
        float | None, typer.Option(metavar="DOLLARS", min=0, help="The most that all forks in DIR may cost.")
    ] = None,
    trust: Trust = False,
    as_json: Json = False,
) -> None:
    speech, pledges = _by_seat(say, "--say", "N=TEXT"), _json_by_seat(pledge, "--pledge", "N=JSON")
    forced = Forced(_json_by_seat(move, "--move", "N=MOVE"), speech, sorted(set(to or ())), pledges)
    change = ForkChange(new_seats(seats), partial(with_settings, texts=settings), forced)
    study = ForkStudy(
        read_transcript(file),
        at,
        change,
        out,
        runs=runs,
        answers=answers,
        ask=ask or (),
        fresh_luck=fresh_luck,
        control=control,
        budget=budget,
        trust=trust,
    )
    _check_seatable(study, study.fork, "give the seat to another player with --seat {seat}=SPEC")
    _check_seatable(study, study.control or study.fork, "leave out --control")
    try:
        run_in_view(study.runner, study.play)
    except Stopped as stop:
        # The runs that end first are the short ones, so their mean would mislead.
        finished = f"{len(study.outcomes):,} of {count(len(study.runs), 'run')} finished"
        again = "a larger --budget" if stop.reason == "budget" else "the same command"
        raise Stopped(
            stop.reason, f"{stop.message.rstrip('.')}. {finished}; {again} goes on from there"
        ) from None
    found = (Sampled if study.asked else Endings)(study)
    if as_json:
        print_json(found.as_json())
    elif isinstance(found, Sampled):
        print_answers(results(), found)
    else:
        print_endings(results(), found)


def _by_seat(texts: list[str] | None, flag: str, shape: str) -> dict[int, str]:
    given = pairs(texts, flag, shape)
    for seat in given:
        if not (seat.isdecimal() and len(seat) < 10):
            raise InputError(f"{flag} takes {shape} with a seat number, not {brief(seat)}")
    by_seat = {int(seat): text for seat, text in given.items()}
    if len(by_seat) < len(texts or ()):
        raise InputError(f"{flag} names a seat twice; keep one")
    return by_seat


def _json_by_seat(texts: list[str] | None, flag: str, shape: str) -> dict[int, object]:
    """A bare word stays text."""
    found = {}
    for seat, text in _by_seat(texts, flag, shape).items():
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
