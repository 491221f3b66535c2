"""A real small model on a short bench, which `.ci/model.sh` starts. It tests the plumbing, not the play."""

import pytest

import arena
from arena.agents.settings import PlayerSettings
from tests.support.bench import run_bench, shrink
from tests.support.real_model import real_model

pytestmark = [pytest.mark.real_model, pytest.mark.timeout(3600)]


def test_a_real_model_finishes_a_short_bench_and_reaches_a_leaderboard(monkeypatch, tmp_path):
    server, name = real_model()
    shrink(monkeypatch, blocks=1, only="furnace")  # a turn of boss takes this model many minutes
    # The context is the server's own, since another would make it load the model again.
    usual = {"base_url": server, "context": 8192, "timeout": 900, "extra_body": {"options": {"seed": 1}}}
    model = PlayerSettings(spec=f"ollama/{name}", max_tokens=300, retries=1, **usual)

    run = run_bench([model], tmp_path)
    [row] = run.ranking()["players"]
    assert run.stopped is None and row["finished"] and row["blocks"] == {"furnace": 1}
    assert row["score"] is not None and row["served"]
    assert row["calls"] >= row["decisions"] > row["default_moves"]
    for path in tmp_path.glob("matches/*/*.jsonl"):
        arena.verify(arena.load(path))
    assert run_bench([model], tmp_path).ranking()["players"] == [row]  # and so no more calls

    page = arena.leaderboard(tmp_path, out=tmp_path / "page.html")
    assert page["players"][0]["score"] == row["score"] and page["replays"] and not page["warnings"]
