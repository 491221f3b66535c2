from pathlib import Path
from typing import Annotated

import typer

from arena.cli.arguments import File, Json, NewSeats, Trust, With, new_seats, with_settings
from engine.errors import InputError


def command(
    file: File,
    at: Annotated[int, typer.Option(metavar="STEP", help="The first step to play afresh.")],
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="Where the runs go. The same command resumes them.")
    ],
    runs: Annotated[int, typer.Option(metavar="K", min=1, max=10_000, help="How often to play on.")] = 1,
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
    to: Annotated[
        list[int] | None, typer.Option(metavar="SEAT", help="Whisper --say to this seat; repeatable.")
    ] = None,
    fresh_luck: Annotated[
        bool, typer.Option("--fresh-luck", help="Give each run its own dice, deck and bots' chances.")
    ] = False,
    control: Annotated[
        bool, typer.Option("--control", help="Also play each run unchanged, and compare with that.")
    ] = False,
    budget: Annotated[
        float | None, typer.Option(metavar="DOLLARS", min=0, help="Stop before the runs cost more.")
    ] = None,
    trust: Trust = False,
    as_json: Json = False,
) -> None:
    """Replay a match to a step, change something, and play on: what if?"""
    from arena.cli.forking import check_seatable, forced_by, play_and_print
    from arena.match.fork import Fork, cut
    from arena.match.seating import stored_players
    from arena.record.read import read_transcript

    forced, parent = forced_by(move, say, to), read_transcript(file)
    start = cut(parent, at)
    players = with_settings(stored_players(start, trust, new_seats(seats)), settings)
    check_seatable(players, "give the seat to another player with --seat {seat}=SPEC")
    forks = [Fork(start, at, players, forced, fresh_luck)]
    if control:
        if not forks[0].changes:
            raise InputError("--control needs a change to compare with; add --seat, --with, --move or --say")
        unchanged = stored_players(start, trust)
        check_seatable(unchanged, "leave out --control")
        forks.append(Fork(start, at, unchanged, fresh_luck=fresh_luck))
    play_and_print(parent, forks, runs, out, budget, as_json)
