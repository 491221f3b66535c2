import asyncio
import json

import pytest

from arena.record.read import read_transcript
from arena.record.replay import replay
from arena.seats import schemas
from arena.web import schemas as host_schemas
from tests.support.matches import run_arena
from tests.support.tables import Client, default_move, open_hall
from tests.support.virtual_time import in_virtual_time, now

ROLL = {"type": "roll"}


@pytest.fixture
async def hall(tmp_path):
    async with open_hall(tmp_path) as opened:
        yield opened


def moves_of(table):
    return read_transcript(table.transcript_path).of("move")


async def test_each_refused_move_gets_its_own_answer_and_changes_nothing(hall):
    table, clients = await hall.create("boss", ["remote"] * 3, seed=1)
    old = (await clients[0].asked())["decision"]["id"]
    await clients[0].move(ROLL)
    before = await clients[0].asked()
    current, written = before["decision"]["id"], table.transcript_path.read_bytes()
    draw = {"type": "draw"}
    for client, body, status, code in [
        (Client(hall.http, "not-a-token"), {"decision": current, "move": draw}, 401, "unknown_token"),
        (hall, {"decision": current, "move": draw}, 401, "unknown_token"),
        (clients[None], {"decision": current, "move": draw}, 403, "spectator"),
        (clients[1], {"decision": current, "move": draw}, 409, "stale_decision"),
        (clients[1], {"decision": old, "move": ROLL}, 409, "stale_decision"),
        (clients[0], {"decision": old, "move": draw}, 409, "stale_decision"),
        (clients[0], {"decision": current, "move": ROLL}, 422, "wrong_time"),
        (clients[0], {"decision": current, "move": {"type": "cheat"}}, 422, "malformed"),
        (clients[0], {"decision": current, "move": draw, "say": "hi", "to": [7]}, 422, "no_such_seat"),
        (clients[0], {"move": draw}, 422, "malformed"),
    ]:
        refused = await client.post("/api/seat/move", body)
        assert (refused.status_code, refused.json()["code"]) == (status, code), body
        assert await clients[0].read(since="") == before
        assert table.transcript_path.read_bytes() == written


async def test_a_double_click_counts_once(hall):
    table, clients = await hall.create("boss", ["remote"] * 3, seed=1)
    body = {"decision": (await clients[0].asked())["decision"]["id"], "move": ROLL, "say": "Here goes"}
    clicks = await asyncio.gather(*(clients[0].post("/api/seat/move", body) for _ in range(2)))
    await clients[0].asked()
    clicks.append(await clients[0].post("/api/seat/move", body))
    assert [click.status_code for click in clicks] == [200, 200, 200]
    assert [(move["move"], move["say"]) for move in moves_of(table)] == [(ROLL, "Here goes")]


async def test_an_answer_may_be_written_flat_and_its_note_comes_back(hall):
    _, clients = await hall.create("boss", ["remote"] * 3, seed=1)
    decision = (await clients[0].asked())["decision"]["id"]
    await clients[0].post("/api/seat/move", {"decision": decision, "type": "roll", "note": "remember"})
    seen = await clients[0].asked()
    assert (seen["decision"]["kind"], seen["table"]["note"]) == ("landed", "remember")


@pytest.mark.parametrize(("game", "options"), [("boss", {"max_turns": 8}), ("furnace", {"trading": True})])
async def test_a_table_makes_an_ordinary_transcript_and_answers_have_their_stated_shapes(hall, game, options):
    table, clients = await hall.create(game, ["human", "remote", "random"], seed=2, options=options)
    schemas.Seat.model_validate(await clients[0].asked())
    schemas.Hint.model_validate(await clients[0].read("/api/seat/hint"))
    endings = await asyncio.gather(clients[0].play(), clients[1].play())
    assert replay(read_transcript(table.transcript_path)).state.result()._asdict() == endings[0]["result"]
    schemas.Seat.model_validate(endings[1])
    assert schemas.Matches.model_validate(await clients[0].read("/api/seats")).done
    assert schemas.Rules.model_validate(await clients[0].read("/api/seat/rules")).text.startswith("# ")
    assert (
        host_schemas.TableList.model_validate(await hall.read("/api/tables")).tables[0].status == "finished"
    )
    host_schemas.Offer.model_validate(await hall.read("/api/games"))


@in_virtual_time
async def test_a_wait_holds_until_there_is_news(tmp_path):
    async with open_hall(tmp_path) as hall:
        _, clients = await hall.create("boss", ["remote"] * 3, seed=1)
        known = len((await clients[1].read())["events"])
        assert (await clients[1].read(after=known, wait=7))["events"] == [] and now() == 7
        assert (await clients[0].read(after=99, wait=7))["decision"] and now() == 7
        waiting = asyncio.create_task(clients[1].read(after=known, wait=30))
        await asyncio.sleep(2)
        await clients[2].post("/api/seat/say", {"say": "<b>Hurry</b>"})
        news = await waiting
        assert now() == 9 and [event["say"] for event in news["events"]] == ["<b>Hurry</b>"]
        assert news["lines"] == [{"text": 'Seat 2 says: "<b>Hurry</b>"', "tone": "speech"}]


@pytest.mark.parametrize(
    ("talk", "to", "status"), [("none", [], 422), ("public", [1], 422), ("public", [], 200)]
)
async def test_free_talk_follows_the_talk_option(hall, talk, to, status):
    _, clients = await hall.create("boss", ["remote"] * 3, options={"talk": talk})
    assert (await clients[2].post("/api/seat/say", {"say": "hello", "to": to})).status_code == status
    assert ("hello" in (await clients[1].get()).text) == (status == 200)


async def test_a_person_gives_one_name_that_nobody_else_has(hall):
    table, clients = await hall.create("boss", ["human", "Bo=human", "random"])
    for bad in ("", "  ", "bo", "Seat 2", "x" * 25):
        assert (await clients[0].post("/api/seat/name", {"name": bad})).status_code == 422, bad
    for _ in range(2):
        assert (await clients[0].post("/api/seat/name", {"name": " آدا "})).status_code == 200
    assert (await clients[0].post("/api/seat/name", {"name": "Eve"})).status_code == 409
    assert (await clients[None].read())["table"]["names"] == ["آدا", "Bo", "Seat 2"]
    assert read_transcript(table.transcript_path).players[0]["name"] == "آدا"


async def test_a_person_is_ranked_under_the_name_that_they_gave(hall, tmp_path):
    _, clients = await hall.create("furnace", ["human", "random"], options={"rounds": 1})
    await clients[0].post("/api/seat/name", {"name": "Ada"})
    await clients[0].play()
    rows = json.loads(run_arena("score", tmp_path, "--json").stdout)["games"]["furnace"]
    assert sorted((row["name"], row["matches"]) for row in rows) == [("Ada", 1), ("random", 1)]


@in_virtual_time
async def test_a_clock_starts_when_the_person_sits_down_and_marks_a_time_out(tmp_path):
    async with open_hall(tmp_path) as hall:
        table, clients = await hall.create("boss", ["human", "remote", "remote"], clock_seconds=30)
        await asyncio.sleep(500)
        first = await clients[0].read()
        assert first["decision"]["seconds_left"] == 30
        await asyncio.sleep(20)
        assert (await clients[0].read())["decision"]["seconds_left"] == 10  # a reload gains no time
        await clients[None].until(lambda seen: seen["view"]["step"] == 1)
        assert now() == 530
        assert [(move["move"], move["source"]) for move in moves_of(table)] == [(ROLL, "timeout")]
        late = await clients[0].post("/api/seat/move", {"decision": first["decision"]["id"], "move": ROLL})
        assert late.status_code == 409


async def test_a_preview_shows_the_result_or_the_refusal_and_changes_nothing(hall):
    table, clients = await hall.create("furnace", ["remote", "random"], options={"talk_rounds": 0})
    await clients[0].move({"type": "plan", "action": "extract"})
    await clients[0].asked()
    written = table.transcript_path.read_bytes()

    async def preview(iron):
        move = {"type": "extract", "iron": iron, "coal": 2}
        return (await clients[0].post("/api/seat/preview", {"move": move})).json()

    assert (await preview(4))["preview"]["stock"]["iron"] == 5 + 4
    assert "6" in (await preview(5))["refusal"]
    assert table.transcript_path.read_bytes() == written


async def test_the_host_can_turn_hints_off(hall):
    _, clients = await hall.create("boss", ["remote"] * 3, hints=False)
    assert (await clients[0].get("/api/seat/hint")).status_code == 403


async def test_a_seat_goes_to_a_bot_and_comes_back(hall):
    table, clients = await hall.create("furnace", ["Ada=human", "remote"], seed=1)
    decision = (await clients[0].asked())["decision"]["id"]
    assert (await hall.post(f"/api/tables/{table.id}/seats/0", {"player": "random"})).status_code == 200
    seen = await clients[0].read()
    assert (seen["decision"], seen["table"]["playing"]) == (None, False)
    assert (
        await clients[0].post("/api/seat/move", {"decision": decision, "type": "pass"})
    ).status_code == 409
    assert (await clients[0].post("/api/seat/say", {"say": "It is still me"})).status_code == 409
    await clients[1].play(default_move, until=lambda seen: seen["view"]["round"] == 2)
    await hall.post(f"/api/tables/{table.id}/seats/0", {"player": "Ada=human"})
    await asyncio.gather(clients[0].play(), clients[1].play())
    transcript = read_transcript(table.transcript_path)
    assert [change["player"]["spec"] for change in transcript.of("seat_change")] == ["random", "human"]
    assert replay(transcript).state.result()


async def test_a_hand_over_to_nobody_changes_nothing(hall):
    table, clients = await hall.create("boss", ["human"] * 3)
    for path, player, status in [("0", "nobody", 422), ("0", "x.py:Agent", 422), ("3", "random", 404)]:
        refused = await hall.post(f"/api/tables/{table.id}/seats/{path}", {"player": player})
        assert refused.status_code == status
    assert (await clients[0].read())["decision"] and not read_transcript(table.transcript_path).of(
        "seat_change"
    )


async def test_a_new_link_shuts_out_the_old_one_even_while_it_waits(hall):
    table, clients = await hall.create("boss", ["human"] * 3)
    waiting = asyncio.create_task(clients[1].get(after=99, wait=30))
    await clients[0].asked()
    link = (await hall.post(f"/api/tables/{table.id}/links", {"seat": 1})).json()
    assert (await waiting).status_code == 401
    assert (await Client(hall.http, link["token"]).read())["view"]["seat"] == 1


async def test_a_closed_table_takes_no_move(hall):
    table, clients = await hall.create("boss", ["human"] * 3)
    decision = (await clients[0].asked())["decision"]["id"]
    await hall.http.delete(f"/api/tables/{table.id}", headers={"Authorization": f"Bearer {hall.token}"})
    assert (await clients[0].read())["table"]["paused"] == "closed"
    assert (await clients[0].post("/api/seat/move", {"decision": decision, "move": ROLL})).status_code == 409
    assert (await hall.post(f"/api/tables/{table.id}/resume", {})).status_code == 409
    assert (await clients[0].read("/api/seats", wait=5))["done"]
    assert moves_of(table) == []
