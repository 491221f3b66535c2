import asyncio
import base64
import json
import zlib

import pytest
from playwright.sync_api import expect

from arena.record.grades import grades_path
from tests.support.browser import chromium, watched_page
from tests.support.tables import bearing, open_hall, running_server

ONE_ROUND = {"options": {"rounds": 1}}


def unpacked(replay):
    return json.loads(zlib.decompress(base64.b64decode(replay["packed"])))


async def test_nothing_is_graded_during_a_game_nor_where_the_replay_is_kept_from_seats(tmp_path):
    async with open_hall(tmp_path) as hall:
        table, clients = await hall.create("furnace", ["remote", "random"], reveal=False, **ONE_ROUND)
        _, others = await hall.create("furnace", ["remote", "random"], **ONE_ROUND)
        assert (await others[0].post("/api/seat/grades", {})).status_code == 409
        assert (await hall.post(f"/api/tables/{table.id}/grades", {})).status_code == 409
        await clients[0].play()
        assert (await clients[0].post("/api/seat/grades", {})).status_code == 403
    assert not list(tmp_path.glob("*.grades.json"))


@pytest.mark.slow
async def test_a_finished_table_is_graded_into_its_replay(tmp_path):
    async with open_hall(tmp_path) as hall:
        table, clients = await hall.create("furnace", ["remote", "random"], **ONE_ROUND)
        await clients[0].play()
        while (status := (await clients[0].post("/api/seat/grades", {})).json()["status"]) == "grading":
            pass
        assert status == "graded" and grades_path(table.transcript_path).exists()
        assert any(
            "grade" in move for move in unpacked(await clients[None].read("/api/seat/replay"))["moves"]
        )


@pytest.mark.slow
async def test_a_persons_game_is_graded_unasked_and_the_hints_that_it_followed_are_no_errors(tmp_path):
    async with open_hall(tmp_path) as hall:
        table, clients = await hall.create(
            "furnace", ["human", "random"], options={"rounds": 3}, pace_seconds=0, seed=1
        )
        person, grades = clients[0], grades_path(table.transcript_path)
        while not table.live.finished:
            assert not grades.exists()
            if (hint := await person.get("/api/seat/hint")).is_success:
                await person.move(hint.json()["move"])
            await asyncio.sleep(0.05)
        while not grades.exists():
            await asyncio.sleep(0.1)
    labels = {(each["seat"], each["label"]) for each in json.loads(grades.read_bytes())["grades"]}
    assert {label for seat, label in labels if seat == 0} == {"fine"} and (1, "blunder") in labels


async def test_only_the_host_can_look_back_on_a_table_that_was_closed_early(tmp_path):
    async with open_hall(tmp_path) as hall:
        table, clients = await hall.create("furnace", ["remote", "random"])
        await hall.http.delete(f"/api/tables/{table.id}", headers=bearing(hall.token))
        assert unpacked(await hall.read(f"/api/tables/{table.id}/replay"))["result"] is None
        assert (await clients[0].get("/api/seat/replay")).status_code == 409


@pytest.mark.browser
def test_the_link_to_a_review_ends_in_the_graph_and_the_seats_own_grades(tmp_path):
    with running_server(tmp_path) as server, chromium() as browser, watched_page(browser) as page:
        table = server.create("furnace", ["random", "fair"], seed=3, pace_seconds=0, **ONE_ROUND)
        seen = {"result": None, "table": {"version": ""}}
        while not seen["result"]:
            seen = server.call(
                "GET", "/api/seat", table["watch_token"], since=seen["table"]["version"]
            ).json()
        page.goto(f"{server.url}{seen['table']['replay_url']}&seat=0&step=end")
        expect(page.locator(".seat-account.viewers")).to_contain_text(" made ", timeout=120_000)
        expect(page.locator(".graph")).to_be_visible()
