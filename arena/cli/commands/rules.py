from typing import Annotated

import typer

from arena.cli.arguments import GameId, GameOptions, game_options
from engine.errors import InputError


def command(
    game: GameId,
    options: GameOptions = None,
    seats: Annotated[
        int | None, typer.Option(metavar="N", help="The number of seats; by default 4, or the nearest.")
    ] = None,
    components: Annotated[
        bool,
        typer.Option(
            "--components", help="Print the built-in components file, to change for --set content=FILE."
        ),
    ] = False,
) -> None:
    """Show a game's rules as the players get them, with its moves, options and bots."""
    from arena.cli.rulebook import print_rulebook
    from arena.games import find_game
    from engine.datafile import read_text

    rules = find_game(game)
    setup = rules.setup(rules.usual_seats if seats is None else seats, game_options(options))
    if not components:
        print_rulebook(rules, setup)
    elif rules.content_file is None:
        raise InputError(f"{rules.id} has no components file; leave out --components")
    else:
        print(read_text(rules.content_file), end="")
