"""`arena mcp`."""

import asyncio
from typing import Annotated

import typer

from arena.agents.scripted import bots_of
from arena.cli.arguments import (
    GameOptions,
    MatchBudget,
    TranscriptOut,
    With,
    game_options,
    read_players,
    transcript_path,
)
from arena.engine.errors import InputError
from arena.errors import require_extra
from arena.registry import find_game, game_ids


def command(
    link: Annotated[
        str | None, typer.Argument(envvar="ARENA_SEAT_LINK", help="A seat's link. Without one, host a table.")
    ] = None,
    game: Annotated[str | None, typer.Option(help="The game to host; by default the first.")] = None,
    player: Annotated[
        list[str] | None,
        typer.Option(
            "--player", "-p", metavar="[NAME=]SPEC", help="The next seat; the client's is `remote`."
        ),
    ] = None,
    options: GameOptions = None,
    settings: With = None,
    out: TranscriptOut = None,
    budget: MatchBudget = None,
) -> None:
    require_extra("mcp", "mcp", "the MCP server")

    from arena.mcp.run import host_table, join_table

    if link:
        if game or player or options or settings or out or budget is not None:
            raise InputError("a link joins a table that exists; leave out the link, or the other options")
        asyncio.run(join_table(link))
        return
    rules = find_game(game or game_ids()[0])
    rivals = ["fair" if "fair" in bots_of(rules.id) else "random"] * (rules.seat_counts[0] - 1)
    players = read_players(player or ["mcp=remote", *rivals], settings)
    setup = rules.setup(len(players), game_options(options))
    asyncio.run(host_table(setup, players, transcript_path(out, rules.id), budget))
