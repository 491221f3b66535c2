import json
from pathlib import Path

import pytest

from tests.support.matches import run_arena

PLUG_IN = {"PYTHONPATH": str(Path(__file__).parents[1] / "released" / "format_1" / "plug_in")}


@pytest.mark.slow
def test_a_game_that_is_only_its_rules_is_graded_by_playing_out_and_says_so(tmp_path):
    for seed in range(3):
        play = ["play", "ultimatum", "-p", "random", "-p", "random", "--seed", seed, "--out", f"{seed}.jsonl"]
        run_arena(*play, cwd=tmp_path, env=PLUG_IN)
    found = json.loads(run_arena("grade", ".", "--effort", 2, "--json", cwd=tmp_path, env=PLUG_IN).stdout)
    assert found["players"][0]["mean_loss"] > 0 and found["worst"][0]["best_text"]
    assert "no learned value" in found["notes"][0]
