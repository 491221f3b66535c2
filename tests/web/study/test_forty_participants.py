"""Forty people at once, at a real server that is killed while they play."""

import asyncio
import csv
from collections import Counter
from contextlib import suppress

import httpx
import pytest

from tests.support.matches import run_arena
from tests.support.studies import Visitor, study_file
from tests.support.tables import HOST_TOKEN, Client, any_move, running_server

IDS = [f"subject-{number}" for number in range(40)]


async def take_part(visitor, moves):
    """As the pages do: whatever fails, ask again where things stand."""
    while True:
        with suppress(httpx.TransportError):
            page = (await visitor.send()).json()
            if (stage := page.get("stage")) == "done":
                return page["code"]
            if stage == "consent":
                await visitor.send("/consent")
            elif stage == "survey":
                await visitor.send("/survey", answers={"fun": 1 + IDS.index(visitor.who["link"]["id"]) % 7})
            elif stage == "game":
                seat = Client(visitor.http, page["token"])
                while not (seen := await seat.asked())["result"]:
                    await seat.move(any_move(seen["view"]))
                    moves.append(seat.token)
        await asyncio.sleep(0.5)


async def run_study(server):
    limits, moves = httpx.Limits(max_connections=None), []
    async with httpx.AsyncClient(base_url=server.url, timeout=90, trust_env=False, limits=limits) as http:
        key = (await Client(http, HOST_TOKEN).read("/api/study"))["url"].rpartition("/")[2]
        everyone = asyncio.gather(*(take_part(Visitor(http, key, name), moves) for name in IDS))
        while len(moves) < len(IDS) and not everyone.done():
            await asyncio.sleep(0.01)
        server.kill()
        assert not everyone.done()
        await asyncio.to_thread(server.start)
        return await everyone


@pytest.mark.slow
def test_forty_participants_cross_a_sigkill_into_an_export_with_forty_ids_and_no_name(tmp_path):
    path = study_file(tmp_path, 'opponents = ["fair", "random", "fair"]\nparticipants = 40')
    with running_server(tmp_path, "--study", path) as server:
        codes = asyncio.run(run_study(server))
    assert run_arena("verify", server.out).returncode == 0
    assert run_arena("export", server.out, "--out", tmp_path / "export").returncode == 0

    def rows(name):
        with (tmp_path / "export" / f"{name}.csv").open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    people = rows("participants")
    assert sorted((row["external_id"], row["code"]) for row in people) == sorted(zip(IDS, codes, strict=True))
    assert len({row["participant"] for row in people}) == len(set(codes)) == len(rows("matches")) == 40
    assert {row["game"] for row in people} == {"finished"}
    assert list(Counter((row["condition"], row["seat"]) for row in people).values()) == [5] * 8
    fun = {row["participant"]: float(row["number"]) for row in rows("answers") if row["question"] == "fun"}
    assert fun == {row["participant"]: 1 + IDS.index(row["external_id"]) % 7 for row in people}
    assert {row["player"] for row in rows("seats")} == {"people", "fair", "random"}
