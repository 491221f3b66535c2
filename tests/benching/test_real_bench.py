"""A real small model on a short bench, which `.ci/model.sh` starts. It tests the plumbing, not the play."""

import pytest

import arena
from arena.agents.settings import PlayerSettings
from tests.support.bench import run_bench, shrink
from tests.support.real_model import real_model

pytestmark = [pytest.mark.real_model, pytest.mark.timeout(1800)]


def test_a_real_model_finishes_a_short_bench_and_reaches_a_leaderboard(monkeypatch, tmp_path):
    server, name = real_model()
    shrink(monkeypatch, quick=4)
    # The context is the server's own, since another would make it load the model again.
    usual = {"base_url": server, "context": 8192, "timeout": 900, "extra_body": {"options": {"seed": 1}}}
    model = PlayerSettings(spec=f"ollama/{name}", max_tokens=300, **usual)

    ranking = run_bench([model], tmp_path)
    [row] = ranking["players"]
    assert ranking["stopped"] is None and row["finished"] and row["served"]
    assert row["calls"] == row["positions"] == 4 and row["legal_rate"] > 0
    arena.verify(tmp_path)
    assert run_bench([model], tmp_path)["players"] == [row]  # and so no more calls
    assert arena.leaderboard(tmp_path, out=tmp_path / "page.html")["players"][0]["score"] == row["score"]
