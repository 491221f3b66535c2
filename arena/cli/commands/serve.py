"""`arena serve`."""

import asyncio
import logging
from pathlib import Path
from typing import Annotated

import typer

from arena.cli.arguments import Port, PublicUrl, With, read_players
from arena.cli.interrupt import run_interruptible
from arena.web.host_config import read_host_config
from arena.web.serve import host_tables
from arena.web.study.file import load_design


def command(
    host: Annotated[
        str, typer.Option(help="The address to listen on; give yours for a home network.")
    ] = "127.0.0.1",
    port: Port = 8000,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Where tables are kept: runs/tables, or runs/NAME for a study."),
    ] = None,
    players: Annotated[
        list[str] | None,
        typer.Option("--player", "-p", metavar="NAME=SPEC", help="A player to offer by name; repeatable."),
    ] = None,
    settings: With = None,
    config: Annotated[
        Path | None,
        typer.Option(metavar="FILE.toml", help="Named players and game options, as in a tournament."),
    ] = None,
    public_url: PublicUrl = None,
    study: Annotated[
        Path | None, typer.Option(metavar="FILE.toml", help="Run a study: consent, a game and a survey.")
    ] = None,
) -> None:

    host_config = read_host_config(config, read_players(players, settings))
    design = load_design(study, host_config) if study else None
    folder = out or Path("runs", study.stem if study else "tables")
    log = logging.getLogger("arena.web")
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    stopping = asyncio.Event()
    run_interruptible(
        lambda: host_tables(folder, host_config, host, port, public_url, stopping, design), stopping.set
    )
