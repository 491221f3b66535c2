"""Tables outlive a killed server, an outage, a spent cap and a full disk."""

import json
import signal
import sys

import pytest

from arena.errors import Stopped
from arena.record.read import read_transcript
from arena.record.replay import replay
from arena.web.host_config import HostConfig
from tests.support.model_server import ModelServer
from tests.support.tables import Client, any_move, default_move, open_hall, running_server

ROLL = {"type": "roll"}


@pytest.fixture
def models():
    with ModelServer() as server:
        yield server


def config_of(models):
    return HostConfig({"mini": models.player("openai", name="mini", patience=0)})


def paused(seen):
    return seen["table"]["paused"]


@pytest.mark.slow
def test_a_table_survives_sigkill_in_the_middle_of_a_deal(tmp_path):
    with running_server(tmp_path) as server:
        table = server.create(
            "boss", ["human", "human", "remote", "random"], seed=5, options={"max_turns": 6}
        )
        tokens = [link["token"] for link in table["seats"]]

        def read(seat, **query):
            return server.call("GET", "/api/seat", tokens[seat], **query).json()

        def send(seat, body):
            return server.call("POST", "/api/seat/move", tokens[seat], body).status_code

        assert send(0, {"decision": read(0)["decision"]["id"], "type": "open_deal"}) == 200
        offer = {
            "decision": read(1, after=999, wait=30)["decision"]["id"],
            "type": "offer",
            "investors": [],
            "ask": 2,
        }
        assert send(1, offer) == 200
        server.call("POST", "/api/seat/say", tokens[2], {"say": "Wait for me", "to": [0]})
        before = [read(seat) for seat in range(3)]
        assert before[2]["view"]["deal"] and before[2]["decision"] and before[1]["table"]["sealed"]

        server.kill()
        with (server.out / f"{table['id']}.jsonl").open("ab") as transcript:
            transcript.write(b'{"record":"move","st')
        server.start()

        assert [read(seat) for seat in range(3)] == before
        assert server.call("GET", "/api/seat", table["watch_token"]).json()["view"]["hand"] is None
        assert send(1, offer) == 200 and send(1, {**offer, "ask": 3}) == 409
        while not read(0)["result"]:
            for seat in range(3):
                if (seen := read(seat, after=999, wait=0.02))["decision"]:
                    assert (
                        send(seat, {"decision": seen["decision"]["id"], "move": any_move(seen["view"])})
                        == 200
                    )
        transcript = server.transcript(table)
    assert replay(transcript).state.result()
    assert [
        move["move"]["ask"] for move in transcript.of("move") if (move["step"], move["seat"]) == (1, 1)
    ] == [2]
    assert not any(token in server.log.read_text(encoding="utf-8") for token in [*tokens, server.host_token])


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send these to one process")
@pytest.mark.parametrize("name", ["SIGINT", "SIGHUP"])
def test_a_stopped_server_keeps_the_call_that_is_in_flight(tmp_path, models, name):
    models.set(latency=1.0)
    before = signal.signal(signal.SIGHUP, signal.SIG_DFL)  # the server must not inherit a nohup
    try:
        arguments = ["-p", "mini=openai/m", "--with", f"mini.base_url={models.base_url('openai')}"]
        with running_server(tmp_path, *arguments) as server:
            table = server.create("furnace", ["human", "mini"])
            models.wait_for(1)
            server.process.send_signal(getattr(signal, name))
            assert server.process.wait() == 0
    finally:
        signal.signal(signal.SIGHUP, before)
    assert len(server.transcript(table).of("call")) == 1


async def test_the_links_of_a_finished_table_work_after_a_restart(tmp_path):
    async with open_hall(tmp_path) as hall:
        table, clients = await hall.create("furnace", ["remote", "random"], options={"rounds": 1})
        ending = await clients[0].play()
    async with open_hall(tmp_path) as hall:
        again = Client(hall.http, clients[0].token)
        assert await again.read(since="") == ending
        assert await again.read("/api/seat/replay")
        assert (await hall.row(table))["status"] == "finished"


@pytest.mark.parametrize(
    ("suffix", "damage", "named"),
    [
        (".jsonl", lambda text: text.replace('"event"', '"evnt"', 1), "line 2"),
        (".table.json", lambda text: text + " " * 10**6, "larger than the limit"),
        (".table.json", lambda text: text[:40], "not valid JSON"),
        (".table.json", lambda text: json.dumps({**json.loads(text), "format": 2}), "upgrade arena"),
    ],
)
async def test_a_damaged_table_is_named_and_the_others_go_on(tmp_path, caplog, suffix, damage, named):
    async with open_hall(tmp_path) as hall:
        broken, _ = await hall.create("boss", ["human"] * 3)
        _, clients = await hall.create("boss", ["human"] * 3)
    file = tmp_path / f"{broken.id}{suffix}"
    file.write_text(damaged := damage(file.read_text(encoding="utf-8")), encoding="utf-8")
    async with open_hall(tmp_path) as hall:
        await Client(hall.http, clients[0].token).move(ROLL)
        assert len((await hall.read("/api/tables"))["tables"]) == 1
    assert broken.id in caplog.text and named in caplog.text
    assert file.read_text(encoding="utf-8") == damaged


async def test_an_outage_pauses_the_table_before_the_people_have_moved(tmp_path, models):
    models.set(down=True)
    async with open_hall(tmp_path, config_of(models)) as hall:
        table, clients = await hall.create("furnace", ["human", "mini"], options={"rounds": 1})
        seen = await clients[0].until(paused)
        assert paused(seen) == "outage" and "mini" not in json.dumps(seen)
        assert (await hall.row(table))["status"] == "paused"
        await clients[0].move({"type": "pass"})
        models.set(down=False)
        assert (await hall.post(f"/api/tables/{table.id}/resume", {})).json()["status"] == "open"
        await clients[0].play()
    assert {move["source"] for move in read_transcript(table.transcript_path).of("move")} <= {
        "agent",
        "automatic",
    }
    assert replay(read_transcript(table.transcript_path)).state.result()


@pytest.mark.parametrize(("path", "body"), [("resume", {"budget": 50}), ("seats/1", {"player": "random"})])
async def test_a_spend_cap_pauses_the_table_until_the_host_acts(tmp_path, models, path, body):
    async with open_hall(tmp_path, config_of(models)) as hall:
        table, clients = await hall.create("furnace", ["human", "mini"], options={"rounds": 1}, budget=1e-9)
        assert paused(await clients[None].until(paused)) == "budget" and models.log() == []
        await hall.post(f"/api/tables/{table.id}/{path}", body)
        assert (await clients[0].play())["result"]
    assert bool(models.log()) == (path == "resume")


async def test_an_outage_in_a_hidden_window_shows_to_no_seat(tmp_path, models):
    models.set(down=True)
    async with open_hall(tmp_path, config_of(models)) as hall:
        table, clients = await hall.create("boss", ["human", "human", "mini"], seed=1)
        state = table.live.recorded.state
        state.hands[:] = [["recruit"] * 12, [], ["stop"]]
        for move in (ROLL, {"type": "draw"}):
            await clients[0].move(move)
        await clients[0].move({"type": "play_recruit", "investor": state.centre()[0]})
        before = await clients[1].until(lambda seen: seen["view"]["decision"] == "reaction")
        await table.live.poll.wait_for(lambda: table.live.stop is not None, 60)
        assert await clients[1].read(since="") == before and not paused(before)
        row = await hall.row(table)
        assert row["status"] == "paused" and row["waiting"] is None and "mini" not in row["problem"]


async def test_a_transcript_alone_never_gives_a_player_its_url(tmp_path, models):
    async with open_hall(tmp_path, config_of(models)) as hall:
        table, clients = await hall.create("boss", ["human", "human", "mini"])
    async with open_hall(tmp_path) as hall:
        assert paused(await Client(hall.http, clients[0].token).read()) == "player"
        assert "no longer one of this server's players" in (await hall.row(table))["problem"]
    async with open_hall(tmp_path, config_of(models)) as hall:
        assert (await hall.row(table))["status"] == "open"


async def test_a_full_disk_pauses_the_table_and_no_move_is_written_twice(tmp_path):
    async with open_hall(tmp_path) as hall:
        table, clients = await hall.create("boss", ["human"] * 3)
        seen = await clients[0].asked()
        body = {"decision": seen["decision"]["id"], "move": default_move(seen["view"])}
        sink = table.sink._file

        def write_half(_records):
            sink._file.write(b'{"record":"mo')
            raise Stopped("disk", "no room")

        sink.write = write_half
        for _ in range(2):
            assert (await clients[0].post("/api/seat/move", body)).status_code == 503
        assert paused(await clients[1].read()) == "disk"
        await hall.post(f"/api/tables/{table.id}/resume", {})
        assert (await clients[0].post("/api/seat/move", body)).status_code == 200
    transcript = read_transcript(table.transcript_path)
    assert len(transcript.of("move")) == 1 and replay(transcript)
