"""Names, links, invitations, talk after the end, and playing again."""

import asyncio

import pytest

import arena
from arena.record.read import read_transcript
from arena.web import table_store
from tests.support.tables import Client, bearing, open_hall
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
        for seat in range(3):
            await clients[seat].read(ready=False)
        await asyncio.sleep(500)
        assert (await clients[0].read(ready=False))["decision"]["seconds_left"] is None
        seen = await clients[0].read()
        assert (seen["view"]["step"], seen["decision"]["seconds_left"]) == (0, 30)


@in_virtual_time
async def test_no_clock_runs_while_a_seat_is_empty_and_a_new_link_drops_a_typed_name(tmp_path):
    async with open_hall(tmp_path) as hall:
        table, clients = await hall.create("furnace", ["Ada=human", "human"], clock_seconds=30)
        await clients[0].read()
        await asyncio.sleep(500)
        await clients[1].read()
        await clients[1].post("/api/seat/name", {"name": "Stranger"})
        assert (await clients[0].read())["decision"]["seconds_left"] == 30
        links = [(await hall.post(f"/api/tables/{table.id}/links", {"seat": seat})).json() for seat in (0, 1)]
        ada, friend = (Client(hall.http, link["token"]) for link in links)
        assert (await ada.read())["table"]["names"] == ["Ada", "Seat 1"]
        await asyncio.sleep(500)
        assert (await friend.read())["table"]["needs_name"]
        await friend.post("/api/seat/name", {"name": "Bo"})
        assert (await ada.read())["table"]["names"] == ["Ada", "Bo"]
    assert not read_transcript(table.transcript_path).of("move")


async def test_votes_outlive_a_restart_and_an_old_game_offers_no_rematch(tmp_path):
    async with open_hall(tmp_path) as hall:
        first, clients = await finished_table(hall)
        await clients[0].post("/api/seat/again", {})
    async with open_hall(tmp_path) as hall:
        bo = Client(hall.http, clients[1].token)
        assert (await bo.read())["table"]["again"]["wanted"] == [0]
        await bo.post("/api/seat/again", {})
    async with open_hall(tmp_path) as hall:
        bo.http = hall.http
        second = (await bo.read())["table"]
        assert first.id in second["last_game_url"] and await bo.read(f"/api/tables/{first.id}/replay")
        assert (await hall.row(first))["again"] is None
        await bo.post("/api/seat/again", {})
        assert hall.tables.stored[second["id"]].again_wanted == []


async def test_a_seat_that_a_bot_kept_through_a_rematch_goes_back_to_its_person(hall):
    first, clients = await hall.create("furnace", ["human", "Bo=human"], **SHORT)
    await clients[0].post("/api/seat/name", {"name": "Ada", "key": "hers"})
    ada = first.live.recorded.players[0]
    await hall.post(f"/api/tables/{first.id}/seats/0", {"player": "random"})
    await clients[1].play()
    second = (await hall.post(f"/api/tables/{first.id}/again", {})).json()
    assert second["players"][0]["has_link"] and second["players"][0]["earlier"][0]["name"] == "Ada"
    await hall.post(f"/api/tables/{second['id']}/seats/0", {"player": "human"})
    assert (await clients[0].read())["table"]["playing"]
    assert hall.tables.find(second["id"]).live.recorded.players[0] == ada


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


async def test_a_replay_link_can_be_replaced_and_withdrawn_for_good(tmp_path):
    async with open_hall(tmp_path) as hall:
        table, clients = await finished_table(hall)
        replay, link = f"/api/tables/{table.id}/replay", f"/api/tables/{table.id}/replay_link"
        old = holder(hall, (await hall.row(table))["replay_url"])
        assert (await clients[0].post(link, {})).status_code == 403
        new = holder(hall, (await hall.post(link, {})).json()["replay_url"])
        assert (await old.get(replay)).status_code == 401 and new.token in (await new.read(replay))["url"]
        await hall.http.delete(link, headers=bearing(hall.token))
    async with open_hall(tmp_path) as hall:
        visitors = [Client(hall.http, each.token) for each in (old, new, clients[None], clients[0])]
        assert [(await each.get(replay)).status_code for each in visitors] == [401, 401, 403, 200]
        assert (await visitors[-1].read(replay))["url"] is (await hall.row(table))["replay_url"] is None


async def test_a_seats_link_opens_only_the_replays_of_games_that_it_played(hall):
    first, clients = await finished_table(hall)
    second = (await hall.post(f"/api/tables/{first.id}/again", {})).json()
    newcomer = holder(hall, (await hall.post(f"/api/tables/{second['id']}/links", {"seat": 0})).json()["url"])
    replay = f"/api/tables/{first.id}/replay"
    assert [(await each.get(replay)).status_code for each in (clients[0], newcomer)] == [401, 403]


async def test_every_ended_table_is_on_some_page(hall, monkeypatch):
    monkeypatch.setattr(table_store, "ENDED_LISTED", 2)
    tables = [(await hall.create("furnace", ["human"] * 2))[0] for _ in range(4)]
    for table in tables[1:]:
        table.close()
    pages = [await hall.read("/api/tables", skip=skip) for skip in (0, 2)]
    assert [len(page["tables"]) for page in pages] == [3, 2] and pages[0]["ended"] == 3
    assert {row["id"] for page in pages for row in page["tables"]} == {table.id for table in tables}
