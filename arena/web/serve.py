"""`arena serve`: tables until the host stops it."""

import asyncio
import logging
import os
from pathlib import Path

from arena.engine.errors import InputError
from arena.seats.access import SeatAccess
from arena.seats.server import checked_public_url, is_loopback, serving
from arena.seats.tokens import new_token
from arena.support.text import count
from arena.web.app import build_lobby_app
from arena.web.host_config import HostConfig
from arena.web.study.file import Design
from arena.web.study.study import Study
from arena.web.table_store import TableStore

TOKEN_VARIABLE = "ARENA_HOST_TOKEN"
_SHORTEST_ON_A_NETWORK = 16

log = logging.getLogger("arena.web")


async def host_tables(
    folder: Path,
    config: HostConfig,
    host: str,
    port: int,
    public_url: str | None,
    stopping: asyncio.Event,
    design: Design | None = None,
) -> None:
    given = os.environ.get(TOKEN_VARIABLE, "").strip()
    _check_token(given, exposed=bool(public_url) or not is_loopback(host))
    token = given or new_token()
    access = SeatAccess()
    tables = TableStore(folder, access, token, config)
    tables.public_url = public_url and checked_public_url(public_url)
    study = Study(design, tables) if design else None
    async with serving(access, host, port, tables.public_url, build_lobby_app(tables, study)) as url:
        try:
            restored = tables.restore()
            # A token that the host chose is not printed: output often ends in a log.
            print(f"Boardroom Arena is serving at {url}")
            print(f"Host token: {f'as in {TOKEN_VARIABLE}' if given else token}")
            print(f"Lobby: {tables.public_url or url}/{'' if given else '#' + token}", flush=True)
            if study:
                keys = study.design.keys
                with_id = f"?{keys.id_parameter}=PARTICIPANT" if keys.require_id else ""
                print(f"Study: {tables.public_url or url}{study.path}{with_id}", flush=True)
            log.info(
                "Transcripts go to %s. Ctrl-C stops the server; open tables go on at its next start.", folder
            )
            if restored:
                log.info("Going on with %s.", count(restored, "open table"))
            if host in ("0.0.0.0", "::") and not public_url:
                log.info(
                    "Open the lobby by this machine's network address: links are made from that address."
                )
            await stopping.wait()
            log.info("Stopping once the model calls in flight are in. Ctrl-C again stops at once.")
        finally:
            await tables.aclose()


def _check_token(token: str, exposed: bool) -> None:
    if not (token.isascii() and token.isprintable()):
        raise InputError(f"{TOKEN_VARIABLE} goes in an HTTP header; use ASCII letters, digits and marks")
    if token and exposed and len(token) < _SHORTEST_ON_A_NETWORK:
        raise InputError(
            f"{TOKEN_VARIABLE} could be guessed from the network; "
            f"use {_SHORTEST_ON_A_NETWORK} characters or more, or unset it to get a fresh one"
        )
