"""Full disks. The slow tests mount a small file system, so they need root."""

import errno
import subprocess
import sys
from contextlib import suppress

import pytest

from arena.errors import Stopped
from arena.record import room
from arena.record.calls import read_calls
from arena.record.read import read_transcript
from arena.record.room import ReplyRoom
from tests.support.matches import ARENA, play, run_arena
from tests.support.model_server import ModelServer
from tests.support.tables import Server
from tests.support.tournaments import models, saved, short_tournament, wait_until

REPLY = 30_000  # bytes


def request(number):
    return [{"record": "request", "id": number, "room": REPLY}]


def test_after_one_refusal_a_file_takes_no_request(tmp_path, monkeypatch):
    def full(reserve, size):
        raise OSError(errno.ENOSPC, "No space left on device")

    held = ReplyRoom(tmp_path / "match.jsonl")
    with monkeypatch.context() as patch, pytest.raises(Stopped, match="No space left"):
        patch.setattr(room._Reserve, "_grow", full)
        held.claim(request(0), 100, 0)
    with pytest.raises(Stopped, match="No space left"):
        held.claim(request(1), 100, 0)


def test_only_calls_use_the_room_and_a_reply_that_outgrows_it_is_named(tmp_path):
    def failing(times):
        tries = iter(range(times))

        def write():
            if next(tries, None) is not None:
                raise OSError(errno.ENOSPC, "No space left on device")

        return write

    held = ReplyRoom(tmp_path / "match.jsonl")
    held.claim(request(0) + request(1), 100, 0)
    with pytest.raises(Stopped, match=r"^cannot write"):
        held.store([{"record": "move"}], 100, failing(1))
    held.store([{"record": "call", "request": 0}], REPLY, failing(1))
    with pytest.raises(Stopped, match="a reply that was paid for is lost"):
        held.store([{"record": "call", "request": 1}], 10 * REPLY, failing(2))
    assert not list(tmp_path.iterdir())


@pytest.fixture
def disk(tmp_path):
    (folder := tmp_path / "disk").mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=12m", "tmpfs", folder]
    if sys.platform != "linux" or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("cannot mount a file system")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)


def fill(disk):
    with suppress(OSError), (disk / "filler").open("wb", buffering=0) as filler:
        while True:
            filler.write(bytes(4096))


def replies_in(folder):
    return sum(len(read_transcript(path).of("call")) for path in folder.rglob("*.jsonl"))


def command_for(name, server, tmp_path, out):
    """The words, how many calls it has in flight at once, and how many test calls come first."""
    seat = ["--with", f"base_url={server.base_url()}", "--with", "max_tokens=8000"]
    if name == "play":
        return (
            [
                "play",
                "furnace",
                *["-p", "openai/m"] * 4,
                "--set",
                "rounds=1",
                *seat,
                "--out",
                out / "m.jsonl",
            ],
            4,
            0,
        )
    if name == "fork":
        parent = play("furnace", ["fair", "fair"], options={"rounds": 1}, path=tmp_path / "parent.jsonl").path
        return ["fork", parent, "--at", 0, "--seat", "0=openai/m", *seat, "--runs", 12, "--out", out], 12, 0
    keys = {"games": "furnace", "options": {"rounds": 1}, "blocks": 1}
    file = saved(short_tournament(models(server, max_tokens=8000), **keys), tmp_path / "t.json")
    return ["tournament", file, "--out", out], 9, 3


@pytest.mark.slow
@pytest.mark.parametrize("name", ["play", "fork", "tournament"])
def test_a_disk_that_fills_with_calls_in_flight_loses_no_reply(disk, tmp_path, name):
    with ModelServer(speech=REPLY) as server:
        words, in_flight, tests = command_for(name, server, tmp_path, disk / "out")
        server.set(hold_after=tests)
        with subprocess.Popen([*ARENA, *map(str, words)], stderr=subprocess.PIPE, text=True) as process:
            assert server.wait_for(tests + in_flight)
            fill(disk)
            server.set(hold_after=None)
            said = process.stderr.read()
        assert process.returncode == 1 and "No space left on device; free some space" in said
        assert replies_in(disk) == len(server.log()) - tests >= in_flight
        (disk / "filler").unlink()
        again = ["resume", words[-1], "--trust"] if name == "play" else words
        assert run_arena(*again).returncode == 0
        assert replies_in(disk) == len(server.log()) - tests


@pytest.mark.slow
def test_a_served_table_keeps_its_replies_on_a_full_disk_and_pauses(disk, tmp_path):
    with ModelServer(speech=REPLY, hold_after=0) as provider:
        config = saved({"players": models(provider, max_tokens=8000)}, tmp_path / "host.json")
        server = Server(disk / "tables", ["--config", config])
        server.log = tmp_path / "log"
        server.start()
        try:
            server.create("furnace", list("abc"))
            assert provider.wait_for(3)
            fill(disk)
            provider.set(hold_after=None)
            wait_until(lambda: '"reason":"disk"' in server.call("GET", "/api/tables").text)
            wait_until(lambda: replies_in(disk) == len(provider.log()), 10)
        finally:
            server.kill()
            server.http.close()


@pytest.mark.slow
def test_questions_in_flight_keep_their_replies_on_a_full_disk(disk):
    with ModelServer(speech=40) as speaker:
        play("boss", [speaker.player(), "fair", "fair"], 1, {"deals": 2}, path=disk / "m.jsonl")
    with ModelServer(speech=REPLY, hold_after=0) as server:
        words = ["judge", disk, "--model", "openai/m", "--with", f"base_url={server.base_url()}"]
        with subprocess.Popen([*ARENA, *map(str, words)], stderr=subprocess.PIPE, text=True) as process:
            assert server.wait_for(2)
            fill(disk)
            server.set(hold_after=None)
            said = process.stderr.read()
        assert process.returncode == 1 and "No space left on device" in said and "Traceback" not in said
        (disk / "filler").unlink()
        run_arena(*words)
        stored = read_calls(disk / "m.judgements.calls")
        assert (stored.spend().calls, len(stored.replies), stored.edited) == (*[len(server.log())] * 2, None)
