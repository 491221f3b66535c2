"""A model that hangs, fails or talks nonsense never holds up the host, and no paid reply is lost."""

import asyncio
import json

import pytest

from arena.match.verify import verify
from arena.record.read import read_transcript
from arena.record.spend import spend
from arena.web import table_row, watched_seat
from arena.web.host_config import HostConfig
from tests.support.model_server import ModelServer
from tests.support.tables import bearing, default_move, open_hall

SHORT = {"rounds": 1}


@pytest.fixture
def models(monkeypatch):
    monkeypatch.setattr(watched_seat, "_LOOK_SECONDS", 0.02)
    with ModelServer() as server:
        yield server


@pytest.fixture
async def hall(tmp_path, models):
    players = {name: models.player("openai", name, name=name, retries=0) for name in ("mini", "other")}
    players["brittle"] = models.player("openai", "brittle", name="brittle", patience=0)
    async with open_hall(tmp_path, HostConfig(players)) as opened:
        yield opened
        models.set(hold_after=None)


async def hung_table(hall, models, players=("human", "mini"), rounds=1, **fields):
    models.set(hold_after=0)
    table, clients = await hall.create("furnace", list(players), options={"rounds": rounds}, **fields)
    await asyncio.to_thread(models.wait_for, 1)
    return table, clients


async def with_late_replies(table, models):
    """The transcript once the model has answered after all. It must still verify."""
    models.set(hold_after=None)
    await table.leave()
    transcript = read_transcript(table.transcript_path)
    verify(transcript)
    assert spend(transcript.records).unsettled == 0 and not models.repeats()
    return transcript


async def test_a_reply_that_comes_after_a_hand_over_and_the_end_is_stored(hall, models):
    table, clients = await hung_table(hall, models)
    async with asyncio.timeout(60):  # the call hangs until it is let go
        assert (await hall.post(f"/api/tables/{table.id}/seats/1", {"player": "random"})).status_code == 200
        assert (await clients[0].play())["result"]
        assert await hall.read(f"/api/tables/{table.id}/replay")
    transcript = await with_late_replies(table, models)
    (call,) = transcript.of("call")
    assert call["late"] and call["problem"] is None and call["cost"] and transcript.result
    assert json.loads(table.transcript_path.read_bytes().splitlines()[-1]) == call
    table.transcript_path.write_bytes(table.transcript_path.read_bytes()[:-20])
    assert read_transcript(table.transcript_path).torn


async def test_closing_does_not_wait_for_a_call(hall, models):
    table, clients = await hung_table(hall, models)
    closed = await asyncio.wait_for(
        hall.http.delete(f"/api/tables/{table.id}", headers=bearing(hall.token)), 60
    )
    assert closed.json()["status"] == "closed" == (await clients[0].read())["table"]["paused"]
    transcript = await with_late_replies(table, models)
    assert transcript.of("call")[0]["late"] and not transcript.of("move")
    assert transcript.records[-1]["reason"] == "closed"


async def test_going_on_neither_waits_for_another_models_call_nor_repeats_it(hall, models):
    models.set(down=["brittle"], latency=0.3)
    table, clients = await hall.create("furnace", ["human", "mini", "brittle"], options=SHORT)
    await clients[0].until(lambda seen: seen["table"]["paused"])
    models.set(down=False, latency=0)
    assert (await hall.post(f"/api/tables/{table.id}/resume", {})).json()["status"] == "open"
    await clients[0].play()
    transcript = read_transcript(table.transcript_path)
    assert {move["source"] for move in transcript.of("move")} <= {"agent", "automatic"}
    assert sum(request["seat"] == 1 and request["step"] == 0 for request in transcript.of("request")) == 1


async def test_the_clock_moves_for_a_model_and_its_run_of_defaults_is_flagged(hall, models):
    table, clients = await hung_table(hall, models, ["random", "mini"], rounds=20, clock_seconds=0.1)
    seen = await clients[None].until(lambda seen: seen["table"]["notice"])
    assert seen["table"]["notice"].startswith("Seat 1 gives no usable answer")
    assert "The clock ran out" in (await hall.row(table))["players"][1]["trouble"]
    table.close()
    transcript = await with_late_replies(table, models)
    assert {move["source"] for move in transcript.of("move") if move["seat"] == 1} == {"timeout"}
    assert {call.get("late") for call in transcript.of("call")} == {True}


async def test_a_hung_model_is_noticed_and_can_get_its_seat_back(hall, models, monkeypatch):
    monkeypatch.setattr(watched_seat, "SLOW_SECONDS", 0.05)
    table, clients = await hung_table(hall, models)
    seen = await clients[0].until(lambda seen: seen["table"]["notice"])
    assert seen["table"]["notice"] == "Seat 1 is taking a long time to answer."
    row = (await hall.post(f"/api/tables/{table.id}/seats/1", {"player": "random"})).json()
    assert row["players"][1]["earlier"] == [{"name": "mini", "spec": "openai/mini"}]
    assert (await clients[0].until(lambda seen: seen["table"]["waiting"] == [0]))["table"]["notice"] is None
    models.set(hold_after=None)
    await hall.post(f"/api/tables/{table.id}/seats/1", {"player": "mini"})
    await clients[0].play()
    calls = (await with_late_replies(table, models)).of("call")
    assert [call.get("late") for call in calls[:2]] == [True, None]


async def test_a_503_shows_before_the_table_pauses(hall, models):
    models.set(down=True)
    table, clients = await hall.create("furnace", ["human", "mini"])
    seen = await clients[0].until(lambda seen: seen["table"]["notice"])
    assert not seen["table"]["paused"] and "mini" not in json.dumps(seen)
    assert "503" in (await hall.row(table))["players"][1]["trouble"]


async def test_a_model_that_only_falls_back_is_flagged(hall, models):
    models.set(mistakes=1.0)
    table, clients = await hall.create("furnace", ["human", "mini"])
    await clients[0].play(default_move, until=lambda seen: seen["table"]["notice"])
    assert "moves were default ones" in (await hall.row(table))["players"][1]["trouble"]


async def test_a_model_that_hangs_in_a_hidden_window_is_named_to_nobody(hall, models, monkeypatch):
    for module in (watched_seat, table_row):
        monkeypatch.setattr(module, "SLOW_SECONDS", 0.0)
    models.set(hold_after=0)
    table, clients = await hall.create("boss", ["human", "human", "mini"], seed=1)
    state = table.live.recorded.state
    state.hands[:] = [["recruit"] * 12, [], ["stop"]]
    for move in ({"type": "roll"}, {"type": "draw"}):
        await clients[0].move(move)
    await clients[0].move({"type": "play_recruit", "investor": state.centre()[0]})
    before = await clients[1].until(lambda seen: seen["view"]["decision"] == "reaction")
    await asyncio.to_thread(models.wait_for, 1)
    await asyncio.sleep(0.1)
    row = await hall.row(table)
    assert await clients[1].read(since="") == before and before["table"]["notice"] is None
    assert "no seat is named" in row["notice"] and not any(seat["trouble"] for seat in row["players"])
