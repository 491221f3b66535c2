"""Serving MCP over stdio, for a seat at someone's table or at a table of the client's own."""

import asyncio
import os
from collections.abc import Sequence
from contextlib import aclosing, suppress
from pathlib import Path

from arena.agents.roster import make_player
from arena.agents.settings import PlayerSettings
from arena.engine.errors import InputError
from arena.engine.setup import Setup
from arena.errors import Stopped
from arena.match.orchestrator import Match
from arena.match.seating import continue_match, new_match
from arena.mcp.seat import Seat, SeatError
from arena.mcp.tools import build_server
from arena.program import PROGRAM
from arena.record.spend import spend
from arena.record.write import TranscriptFile
from arena.registry import find_game, game_ids
from arena.running.runner import Runner
from arena.seats.access import SeatAccess
from arena.seats.remote_player import remote_player
from arena.seats.server import serving
from arena.support.signals import on_interrupts


async def join_table(link: str) -> None:
    async with aclosing(Seat(link)) as seat:
        try:
            await seat.matches()
        except SeatError as error:
            raise InputError(f"cannot take that seat: {error}") from None

        async def take_seat() -> Seat:
            return seat

        await build_server([find_game(name) for name in game_ids()], take_seat).run_stdio_async()


class _OwnTable:
    """A table that opens at the first tool call, as clients start their servers long before any play."""

    def __init__(self, runner: Runner, setup: Setup, players: Sequence[PlayerSettings], out: Path) -> None:
        self._runner, self._setup, self._players, self._out = runner, setup, players, out
        self._access = SeatAccess()
        self._opening = asyncio.Lock()
        self._table: tuple[Seat, asyncio.Task[None]] | None = None

    async def take_seat(self) -> Seat:
        async with self._opening:
            self._table = self._table or await self._open()
        seat, playing = self._table
        if playing.done():
            playing.result()  # raises the reason, if the match stopped
        return seat

    async def _open(self) -> tuple[Seat, asyncio.Task[None]]:
        stack, access = self._runner.stack, self._access
        match = self._new_or_unfinished_match()
        token = access.invite(next(player.name for player in self._players if player.kind == "remote"))
        url = await stack.enter_async_context(serving(access))
        stack.enter_context(access.serve(match))
        stack.enter_context(self._runner.here.while_open(match))
        playing = asyncio.create_task(self._play(match))
        stack.push_async_callback(self._stop, playing)
        return await stack.enter_async_context(aclosing(Seat(f"{url}/table#{token}"))), playing

    def _new_or_unfinished_match(self) -> Match:
        runner, setup = self._runner, self._setup
        if not self._out.exists():
            return runner.stack.enter_context(new_match(setup, self._players, runner.services, self._out))
        file, stored = TranscriptFile.reopen(self._out)
        runner.stack.enter_context(file)
        if stored.result or (stored.header["game"], len(stored.players)) != (setup.game, setup.seats):
            file.close()
            raise InputError(f"{self._out} holds a finished or another match; choose another --out")
        match = continue_match(stored, self._players, runner.services, file)
        runner.charge(spend(stored.records))
        return match

    async def _play(self, match: Match) -> None:
        await match.run()
        await self._access.finish()

    async def _stop(self, playing: asyncio.Task[None]) -> None:
        reason = ("interrupted", "the MCP client left")
        self._runner.stop(Stopped(*reason))
        self._access.halt(*reason)
        with suppress(Stopped):
            await playing


async def host_table(
    setup: Setup, players: Sequence[PlayerSettings], out: Path, budget: float | None
) -> None:
    kinds = [player.kind for player in players]
    if kinds.count("remote") != 1 or "human" in kinds:
        raise InputError(
            f"give `-p remote` once, for the client's seat; for people too, use `{PROGRAM} serve`"
        )
    game, runner, told_to_stop = find_game(setup.game), Runner(budget), asyncio.Event()
    with on_interrupts(told_to_stop.set, _exit_now):
        async with runner.opened(outside=remote_player):
            for player in players:
                make_player(player, game, runner.services)  # so that a bad player is refused at the start
            table = _OwnTable(runner, setup, players, out)
            server = asyncio.create_task(build_server([game], table.take_seat).run_stdio_async())
            server.add_done_callback(lambda _: told_to_stop.set())
            await told_to_stop.wait()
    if not server.done():
        _exit_now()
    server.result()


def _exit_now() -> None:
    """The MCP library reads standard input in a thread that nothing can interrupt."""
    os._exit(1)
