"""Names, links, invitations, talk after the end, and playing again."""

import asyncio

import pytest

import arena
from arena.record.read import read_transcript
from arena.web import table_store
from tests.support.tables import Client, open_hall
from tests.support.virtual_time import in_virtual_time

SHORT = {"options": {"rounds": 1, "talk_rounds": 1}}


@pytest.fixture
async def hall(tmp_path):
    async with open_hall(tmp_path) as opened:
        yield opened


def holder(hall, url):
    return Client(hall.http, url.rpartition("#")[2].rpartition("=")[2])


async def finished_table(hall, players=("Ada=human", "Bo=human")):
    table, clients = await hall.create("furnace", list(players), **SHORT)
    await asyncio.gather(*(client.play() for seat, client in clients.items() if seat is not None))
    return table, clients


@in_virtual_time
async def test_the_clock_waits_for_the_welcome(tmp_path):
    async with open_hall(tmp_path) as hall:
        _, clients = await hall.create("boss", ["human"] * 3, clock_seconds=30)
        await clients[0].read(ready=False)
        await asyncio.sleep(500)
        assert (await clients[0].read(ready=False))["decision"]["seconds_left"] is None
        seen = await clients[0].read()
        assert (seen["view"]["step"], seen["decision"]["seconds_left"]) == (0, 30)


async def test_a_person_keeps_their_name_and_only_their_own_words_through_a_hand_over(tmp_path):
    async with open_hall(tmp_path) as hall:
        table, clients = await hall.create("boss", ["human", "remote", "remote"], seed=1)
        await clients[0].post("/api/seat/name", {"name": "Ada"})
        await clients[0].post("/api/seat/say", {"say": "Back soon"})
        await clients[0].move({"type": "roll"})
        await clients[0].asked()
        await hall.post(f"/api/tables/{table.id}/seats/0", {"player": "fair"})
        seen = await clients[1].asked()
        texts = [line["text"] for line in seen["lines"] if line]
        assert seen["table"]["names"][0] == "Bot for Ada" and 'Ada says: "Back soon"' in texts
        assert any(text.startswith("Ada rolls") for text in texts)
        assert any(text.startswith("Bot for Ada ") for text in texts)
    async with open_hall(tmp_path) as hall:
        other = Client(hall.http, clients[1].token)
        assert (await other.read())["lines"] == seen["lines"]
        await hall.post(f"/api/tables/{table.id}/seats/0", {"player": "human"})
        back = await other.read()
        assert back["table"]["names"][0] == "Ada"
        assert [line["text"] for line in back["lines"] if line] == texts


async def test_talk_goes_on_after_the_end_and_stays_out_of_the_transcript(tmp_path):
    async with open_hall(tmp_path) as hall:
        table, clients = await finished_table(hall)
        written = table.transcript_path.read_bytes()
        for body in ({"say": "Good game"}, {"say": "I bluffed", "to": [1]}):
            assert (await clients[0].post("/api/seat/say", body)).status_code == 200
    async with open_hall(tmp_path) as hall:
        for seat, last in ((1, "I bluffed"), (None, "Good game")):
            assert (await Client(hall.http, clients[seat].token).read())["events"][-1]["say"] == last
    assert table.transcript_path.read_bytes() == written


async def test_another_game_starts_when_every_person_asks_and_the_links_follow(tmp_path):
    async with open_hall(tmp_path) as hall:
        first, clients = await hall.create("furnace", ["human", "Bo=human", "random"], **SHORT)
        await clients[0].post("/api/seat/name", {"name": "Ada"})
        assert (await clients[0].post("/api/seat/again", {})).status_code == 409
        ending, _ = await asyncio.gather(clients[0].play(), clients[1].play())
        assert (await clients[None].post("/api/seat/again", {})).status_code == 403
        await clients[0].post("/api/seat/again", {})
        assert (await clients[1].read())["table"]["again"] == {"wanted": [0], "needs_host": False}
        await clients[1].post("/api/seat/again", {})
        second = (await hall.post(f"/api/tables/{first.id}/again", {})).json()
        assert len((await hall.read("/api/tables"))["tables"]) == 2 and second["first_table"] == first.id
    async with open_hall(tmp_path) as hall:
        assert await holder(hall, ending["table"]["replay_url"]).read(f"/api/tables/{first.id}/replay")
        for client in clients.values():
            seen = await Client(hall.http, client.token).read()
            assert (seen["table"]["id"], seen["table"]["names"][:2]) == (second["id"], ["Ada", "Bo"])
    before, after = (read_transcript(tmp_path / f"{each}.jsonl") for each in (first.id, second["id"]))
    assert (after.players, after.header["options"]) == (before.players, before.header["options"])
    assert after.header["seed"] != before.header["seed"]


async def test_two_people_called_sam_stay_two_players_and_each_stays_one(hall):
    for key in ("one browser", "another", "one browser"):
        _, clients = await hall.create("furnace", ["human", "random"], **SHORT)
        await clients[0].post("/api/seat/name", {"name": "Sam", "key": key})
        await clients[0].play()
    rows = arena.score(hall.tables.folder)["games"]["furnace"]
    assert sorted(row["matches"] for row in rows if row["name"].startswith("Sam")) == [1, 2]


async def test_guests_cannot_start_a_game_that_may_cost_money(hall):
    table, clients = await finished_table(hall, ["human", "remote"])
    for seat in (0, 1):
        await clients[seat].post("/api/seat/again", {})
    assert (await hall.row(table))["again"] == {"wanted": [0, 1], "needs_host": True}


async def test_one_invitation_fills_each_free_seat_once(tmp_path):
    async with open_hall(tmp_path) as hall:
        body = {"game": "boss", "players": ["human", "human", "Cy=human", "human", "fair"]}
        made = (await hall.post("/api/tables", body)).json()
        await Client(hall.http, made["seats"][0]["token"]).read(ready=False)
    async with open_hall(tmp_path) as hall:
        friend = holder(hall, made["join_url"])
        seats = (await friend.read("/api/join"))["seats"]
        assert [seat["free"] for seat in seats] == [False, True, True, True, False]
        assert seats[4]["name"] == "Seat 4"
        assert (await friend.get()).status_code == 401
        taken = await asyncio.gather(*(friend.post("/api/join", {}) for _ in range(3)))
        assert [answer.json().get("seat") for answer in taken] == [3, 1, None]
        assert (await holder(hall, taken[0].json()["url"]).read())["view"]["seat"] == 3
        assert (await Client(hall.http, made["seats"][3]["token"]).get()).status_code == 401
        for seat, status in ((0, 409), (4, 409), (2, 200)):
            assert (await friend.post("/api/join", {"seat": seat})).status_code == status
        renewed = (await hall.post(f"/api/tables/{made['id']}/invitation", {})).json()
        assert (await friend.get("/api/join")).status_code == 401
        assert await holder(hall, renewed["url"]).read("/api/join")
        assert (await Client(hall.http, made["watch_token"]).get("/api/join")).status_code == 401


async def test_a_replay_link_opens_one_replay_until_the_spectators_link_is_replaced(hall):
    (table, _), (other, _) = await finished_table(hall), await finished_table(hall)
    friend = holder(hall, (await hall.row(table))["replay_url"])
    assert await friend.read(f"/api/tables/{table.id}/replay")
    for path in ("/api/seat", "/api/tables", f"/api/tables/{other.id}/replay"):
        assert (await friend.get(path)).status_code == 401
    await hall.post(f"/api/tables/{table.id}/links", {})
    assert (await friend.get(f"/api/tables/{table.id}/replay")).status_code == 401
    assert (await hall.row(table))["renewals"] == {"watch": 1}


async def test_every_ended_table_is_on_some_page(hall, monkeypatch):
    monkeypatch.setattr(table_store, "ENDED_LISTED", 2)
    tables = [(await hall.create("furnace", ["human"] * 2))[0] for _ in range(4)]
    for table in tables[1:]:
        table.close()
    pages = [await hall.read("/api/tables", skip=skip) for skip in (0, 2)]
    assert [len(page["tables"]) for page in pages] == [3, 2] and pages[0]["ended"] == 3
    assert {row["id"] for page in pages for row in page["tables"]} == {table.id for table in tables}
