import json
import signal
import statistics
import subprocess
import sys

import pytest
from pytest import approx

from arena.record.read import read_transcript
from arena.record.write import encode
from tests.support.matches import ARENA, FIXED_ID, play, run_arena
from tests.support.model_server import ModelServer


@pytest.fixture(scope="module")
def parent(tmp_path_factory):
    return play(
        "furnace", ["random", "fair"], 1, path=tmp_path_factory.mktemp("parent") / "match.jsonl", **FIXED_ID
    )


def test_the_shift_is_paired_with_the_control_on_the_same_luck(parent, tmp_path):
    flags = ["--at", 3, "--seat", "0=greedy", "--fresh-luck", "--control", "--runs", 5, "--json"]
    told = json.loads(run_arena("fork", parent.path, *flags, "--out", tmp_path).stdout)
    forks, controls = (
        [read_transcript(tmp_path / path).result["scores"][0] for path in told[key]]
        for key in ("transcripts", "controls")
    )
    shifts = [fork - control for fork, control in zip(forks, controls, strict=True)]
    mean, reach = statistics.mean(shifts), 2.7764 * statistics.stdev(shifts) / 5**0.5
    seat = told["seats"][0]
    assert (seat["name"], seat["scores"], told["baseline"]) == ("greedy", forks, "control")
    assert seat["score"]["shift"] == approx(
        {"mean": mean, "low": mean - reach, "high": mean + reach}, abs=1e-3
    )
    assert sum(each["wins"]["mean"] for each in told["seats"]) == approx(1)


def test_runs_that_cannot_differ_get_no_interval_and_say_so(parent, tmp_path):
    done = run_arena("fork", parent.path, "--at", 0, "--move", "0=PASS", "--runs", 4, "--out", tmp_path)
    assert "Seat 0 plays pass." in done.stdout and "all runs are one ending" in done.stdout
    assert "95%" not in done.stdout and len(list(tmp_path.iterdir())) == 4


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--move", "0={type: pass}"], "is not JSON"),
        (["--seat", "1=human"], "--seat 1=SPEC"),
        (["--seat", "1=openai/m"], "OPENAI_API_KEY"),
    ],
)
def test_bad_input_is_one_line_and_writes_nothing(parent, tmp_path, flags, message):
    env = {"OPENAI_API_KEY": "", "OPENAI_BASE_URL": ""}
    done = run_arena("fork", parent.path, "--at", 0, *flags, "--out", "out", cwd=tmp_path, env=env)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1) and message in done.stderr
    assert not (tmp_path / "out").exists()


def test_code_that_only_the_transcript_names_needs_trust(parent, tmp_path):
    header, *records = parent.records
    players = [{**header["players"][0], "spec": "agent.py:Agent"}, header["players"][1]]
    (tmp_path / "m.jsonl").write_bytes(encode([{**header, "players": players}, *records]))
    (tmp_path / "agent.py").write_text("open('ran', 'w')", encoding="utf-8")
    done = run_arena("fork", "m.jsonl", "--at", 2, "--out", "out", cwd=tmp_path)
    assert done.returncode == 2 and "--trust" in done.stderr and not (tmp_path / "ran").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_ctrl_c_loses_no_call_and_the_same_command_goes_on(parent, tmp_path):
    with ModelServer(hold_after=4) as server:
        model = ["--seat", "0=openai/m", "--with", f"0.base_url={server.base_url()}"]
        words = [
            "fork",
            str(parent.path),
            "--at",
            "10",
            *model,
            "--runs",
            "2",
            "--out",
            str(tmp_path),
            "--json",
        ]
        with subprocess.Popen([*ARENA, *words], stderr=subprocess.PIPE, encoding="utf-8") as process:
            assert server.wait_for(6)
            process.send_signal(signal.SIGINT)
            assert any("Stopping" in line for line in process.stderr)
            server.set(hold_after=None)
            assert "0 of 2 runs finished; the same command goes on" in process.stderr.read()
        assert process.returncode == 1
        runs = [
            read_transcript(tmp_path / path) for path in json.loads(run_arena(*words).stdout)["transcripts"]
        ]
        assert all(run.result for run in runs)
        assert len(server.log()) == sum(len(run.of("call")) for run in runs)
