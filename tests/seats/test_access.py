"""Serving the seats of matches that someone else runs, as a tournament does."""

import asyncio

import httpx
import pytest

from arena.engine.errors import InputError
from arena.errors import Stopped
from arena.seats.access import SeatAccess
from arena.seats.app import build_app
from arena.seats.server import serving
from tests.support.tables import Client, any_move, client_of, run_at_access


async def play_all(client):
    while not (found := await client.read("/api/seats", wait=30))["done"]:
        for row in filter(lambda row: row["decision"], found["matches"]):
            seen = await client.read(match=row["match"])
            body = {"decision": seen["decision"]["id"], "move": any_move(seen["view"])}
            assert (await client.post("/api/seat/move", body, match=row["match"])).status_code == 200
    return found["matches"]


async def test_one_token_finds_and_plays_all_its_matches():
    access = SeatAccess()
    token = access.invite("mine")
    tables = [["mine=remote", "random"], ["random", "mine=remote"], ["mine=remote"] * 2, ["random"] * 2]
    async with serving(access) as url, httpx.AsyncClient(base_url=url, timeout=60, trust_env=False) as http:
        program = asyncio.create_task(play_all(Client(http, token)))
        await asyncio.gather(*(run_at_access(access, specs) for specs in tables))
        await access.finish()
        played = await program
    assert sorted(row["seat"] for row in played) == [0, 0, 1, 1] and all(row["finished"] for row in played)


async def test_a_lasting_token_opens_only_its_own_seats_and_nothing_that_would_help_it_cheat():
    access = SeatAccess()
    async with client_of(build_app(access)) as http:
        mine, other = (Client(http, access.invite(name)) for name in ("mine", "other"))
        running = asyncio.create_task(run_at_access(access, ["mine=remote", "other=remote"]))
        match = (await mine.read("/api/seats", wait=30))["matches"][0]["match"]
        assert (await mine.read(match=match))["table"]["names"] == ["Seat 0", "Seat 1"]
        assert (await mine.get()).status_code == (await other.get(match=match)).status_code == 404
        assert (await mine.get("/api/seat/hint", match=match)).status_code == 403
        assert (await mine.get("/api/seat/replay", match=match)).status_code == 404
        assert (await mine.post("/api/tables", {})).status_code == 404

        access.halt("interrupted", "interrupted")
        with pytest.raises(Stopped):
            await running
        assert (await mine.read("/api/seats"))["matches"] == []


async def test_a_port_in_use_is_one_clear_line():
    async with serving(SeatAccess()) as url:
        with pytest.raises(InputError, match="choose another port"):
            async with serving(SeatAccess(), port=httpx.URL(url).port):
                pass
