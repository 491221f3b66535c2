"""`arena serve`."""

from pathlib import Path
from typing import Annotated

import typer

from arena.cli.arguments import With, with_settings


def command(
    host: Annotated[
        str, typer.Option(help="The address to listen on; give yours for a home network.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 8000,
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="Where tables and their transcripts are kept.")
    ] = Path("runs/tables"),
    players: Annotated[
        list[str] | None,
        typer.Option("--player", "-p", metavar="NAME=SPEC", help="A player to offer by name; repeatable."),
    ] = None,
    settings: With = None,
    config: Annotated[
        Path | None,
        typer.Option(metavar="FILE.toml", help="Named players and game options, as in a tournament."),
    ] = None,
    public_url: Annotated[
        str | None, typer.Option(metavar="URL", help="The address that people use, behind a TLS proxy.")
    ] = None,
) -> None:
    """Host tables in the browser, for people, models, bots and remote programs."""
    import asyncio
    import logging

    from arena.agents.settings import parse_player
    from arena.cli.interrupt import run_interruptible
    from arena.web.hosting import host_tables
    from arena.web.house import read_house

    house = read_house(config, with_settings([parse_player(text) for text in players or ()], settings))
    log = logging.getLogger("arena.web")
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    stopping = asyncio.Event()
    run_interruptible(lambda: host_tables(out, house, host, port, public_url, stopping), stopping.set)
