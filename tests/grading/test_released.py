"""The grades and the bench episodes that 03c55e6 stored."""

import json
import shutil
from pathlib import Path

import arena
from arena.analysis.grades.graded import graded
from arena.viewer.data import replay_data
from tests.support.grades import made_up_grades
from tests.support.matches import run_arena

RELEASED = Path(__file__).parents[1] / "released" / "format_2"


def test_stored_grades_give_the_figures_that_they_gave(monkeypatch):
    monkeypatch.chdir(RELEASED / "disk")
    expected = json.loads((RELEASED / "expected.json").read_bytes())["grades"]
    found = graded([Path("finished"), Path("judged")])
    assert found["players"] == expected["players"]
    for then, now in zip(expected["worst"], found["worst"], strict=True):
        assert all(now[field] == then[field] for field in then if not field.endswith("_text"))


def test_stored_grades_show_with_what_both_moves_lead_to():
    path = RELEASED / "disk" / "finished" / "furnace.jsonl"
    shown = " ".join(run_arena("show", path, "--from", 3).stdout.split())
    assert "saw at step 3" in shown and "Better: Play Buy face down As things stand" in shown
    stored = json.loads(path.with_suffix(".grades.json").read_bytes())["grades"]
    assert sum("grade" in move for move in replay_data(arena.load(path))["moves"]) == len(stored)


def test_an_episodes_moves_are_the_benched_players_only_from_its_step(tmp_path):
    path = Path(shutil.copy(RELEASED / "disk/bench/matches/benched-6527fa/boss-0001.jsonl", tmp_path))
    episode = arena.load(path)
    own = [move["step"] for move in episode.of("move") if move["seat"] == 1 and move["source"] == "agent"]
    before, after = own[0], next(step for step in own if step > 111)
    made_up_grades(episode, {(before, 1): 20, (after, 1): 30})

    def story(*flags):
        return run_arena("show", path, *flags).stdout.partition("; seed")[2]

    assert "Blunder by fair (1)" in story("--to", 110) and "benched" not in story("--to", 110)
    assert "Blunder by benched (1)" in story("--from", after, "--to", 150)
    assert "fair (1)" not in story("--from", after, "--to", 150)
    [worst] = graded([path])["worst"]
    assert (worst["player"], worst["step"]) == ("benched", after)
