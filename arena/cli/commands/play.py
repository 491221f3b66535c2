"""`arena play`."""

from typing import Annotated

import typer

from arena.cli.arguments import (
    GameId,
    GameOptions,
    Json,
    MatchBudget,
    TranscriptOut,
    With,
    game_options,
    read_players,
    transcript_path,
)
from arena.cli.running import run_match
from arena.engine.errors import InputError
from arena.match.seating import new_match
from arena.registry import find_game
from arena.running.runner import Runner


def command(
    game: GameId,
    player: Annotated[
        list[str] | None,
        typer.Option(
            "--player",
            "-p",
            metavar="[NAME=]SPEC",
            help="The next seat: fair, greedy, search, random, human, PROVIDER/MODEL or FILE.py:Class.",
        ),
    ] = None,
    seed: Annotated[int | None, typer.Option(help="Fixes the luck. Random unless given.")] = None,
    options: GameOptions = None,
    settings: With = None,
    out: TranscriptOut = None,
    show_names: Annotated[bool, typer.Option("--show-names", help="Tell agents who sits where.")] = False,
    budget: MatchBudget = None,
    as_json: Json = False,
) -> None:

    rules = find_game(game)
    players = read_players(player, settings)
    if len(players) not in rules.seat_counts:
        raise InputError(
            f"{rules.seats_needed(len(players))}; give one -p SPEC for each seat, such as -p fair"
        )
    setup = rules.setup(len(players), game_options(options))
    path = transcript_path(out, rules.id)
    more = {"names_shown": True} if show_names else {}
    run_match(
        Runner(budget),
        lambda services: new_match(setup, players, services, path, seed, **more),
        path,
        players,
        as_json,
    )
