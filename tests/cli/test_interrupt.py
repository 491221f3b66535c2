import os
import signal
import subprocess
import sys

import pytest

from arena.record.read import read_transcript
from tests.support.matches import ARENA, run_arena
from tests.support.model_server import ModelServer

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and pipes")

PLAY = [
    "play",
    "furnace",
    "-p",
    "openai/m",
    "-p",
    "openai/m",
    "--set",
    "talk_rounds=1",
    "--out",
    "match.jsonl",
]
PLAN = """
games = ["furnace"]
seats = 2
blocks = 1
players = { m = { spec = "openai/m", price = { input = 1, output = 4 } }, f = "fair" }
"""


def start(arguments, server, folder):
    (folder / "plan.toml").write_text(PLAN, encoding="utf-8")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    process = subprocess.Popen([*ARENA, *arguments], cwd=folder, env={**os.environ, **server.env()}, **pipes)
    assert server.wait_for(3)  # the third is held
    return process


def assert_every_call_was_saved(folder):
    transcripts = [read_transcript(path) for path in folder.rglob("*.jsonl")]
    assert any(each.of("request") for each in transcripts)
    for each in transcripts:
        assert len(each.of("call")) == len(each.of("request"))
        assert each.records[-1]["record"] == "stopped"


def test_a_closed_terminal_saves_the_calls_in_flight_and_the_stop_is_told_once(tmp_path, request):
    before = signal.signal(signal.SIGHUP, signal.SIG_DFL)  # the command must not inherit a nohup
    request.addfinalizer(lambda: signal.signal(signal.SIGHUP, before))
    with ModelServer(hold_after=2) as server, start(PLAY, server, tmp_path) as process:
        process.send_signal(signal.SIGHUP)
        assert any("Stopping" in line for line in process.stderr)
        process.send_signal(signal.SIGHUP)
        server.set(hold_after=None)
        assert "stopped" not in process.stdout.read()
        assert "arena resume" in process.stderr.read()
    assert process.returncode == 1
    assert_every_call_was_saved(tmp_path)


def test_a_story_that_nothing_reads_stops_the_match_and_says_how_to_go_on(tmp_path):
    with ModelServer(hold_after=2) as server, start(PLAY, server, tmp_path) as process:
        process.stdout.close()
        server.set(hold_after=None)
        assert "arena resume match.jsonl" in process.stderr.read()
    assert process.returncode == 1
    assert_every_call_was_saved(tmp_path)


def test_ctrl_c_that_also_ends_tee_saves_a_tournaments_calls(tmp_path):
    arguments = ["tournament", "plan.toml", "--out", "out"]
    with ModelServer(hold_after=2, latency=0.2) as server, start(arguments, server, tmp_path) as process:
        process.stdout.close()
        process.stderr.close()
        process.send_signal(signal.SIGINT)
        server.set(hold_after=None)
    assert process.returncode == 1
    assert_every_call_was_saved(tmp_path)
    with ModelServer() as server:
        resumed = run_arena(*arguments, cwd=tmp_path, env=server.env())
    assert resumed.returncode == 0 and "in this run, $" in resumed.stderr
