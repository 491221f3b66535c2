"""The task under Inspect AI's own command, in an environment of its own, against a loopback model."""

import json
import os
import subprocess
import sys

import pytest

from tests.support.bench import run_bench
from tests.support.installs import BIN, cloned, run, uv
from tests.support.model_server import ModelServer

pytestmark = [pytest.mark.installed, pytest.mark.timeout(900)]


def test_the_same_replies_get_the_same_score_as_from_arena_bench(tmp_path, no_refusals):
    uv("venv", "--python", sys.executable, environment := tmp_path / "environment")
    uv("pip", "install", "--python", environment, f"{cloned(tmp_path)}[inspect]", "openai")
    inspect = environment / BIN / "inspect"
    with ModelServer(mistakes=0.2) as server:
        [row] = run_bench([server.player(output_mode="prompt")], tmp_path / "bench")["players"]
        sent = [entry["key"] for entry in server.log()]
        loopback = {"LOOPBACK_BASE_URL": server.base_url(), "LOOPBACK_API_KEY": "none"}
        subprocess.run(
            [
                inspect,
                "eval",
                "boardroom_arena/bench",
                "--model",
                "openai-api/loopback/m",
                "-T",
                "size=quick",
            ],
            cwd=tmp_path,
            env={"PATH": os.environ["PATH"], "HOME": str(tmp_path), "INSPECT_DISPLAY": "none", **loopback},
            check=True,
        )
        theirs = [entry["key"] for entry in server.log()[len(sent) :]]
    assert len(theirs) == row["positions"] and set(theirs) <= set(sent)
    [log] = (tmp_path / "logs").iterdir()
    [scores] = json.loads(run(inspect, "log", "dump", "--header-only", log))["results"]["scores"]
    figures = {name: each["value"] for name, each in scores["metrics"].items()}
    assert figures == pytest.approx({name: row[name] for name in ("score", "low", "high", "legal_rate")})
    assert 0.6 < row["legal_rate"] < 1
