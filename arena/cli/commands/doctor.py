from typing import Annotated

import typer

from arena.cli.arguments import Json, with_settings
from arena.errors import Stopped


def command(
    spec: Annotated[str, typer.Argument(metavar="SPEC", help="A model, as PROVIDER/MODEL.")],
    settings: Annotated[
        list[str] | None,
        typer.Option(
            "--with", metavar="SETTING=VALUE", help="A setting, such as output_mode=json; repeatable."
        ),
    ] = None,
    game: Annotated[
        list[str] | None, typer.Option("--game", metavar="GAME", help="Try only this game; repeatable.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Try a model on about ten fixed positions: key, legal moves, speed, tokens and the cost of a game."""
    import asyncio

    from arena.agents.settings import parse_player
    from arena.cli.checkup import check_up, print_report
    from arena.cli.output import print_json
    from arena.games import find_game, game_ids

    [player] = with_settings([parse_player(spec)], settings)
    games = list(dict.fromkeys(find_game(name) for name in game or game_ids()))
    report = asyncio.run(check_up(player, games))
    (print_json if as_json else print_report)(report)
    if report["stopped"]:
        raise Stopped(**report["stopped"])
    if not report["legal"]:
        raise typer.Exit(1)
