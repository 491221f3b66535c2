"""Grades in the terminal: in the story, and for a person after a game."""

import subprocess

import pytest

import arena
from arena.analysis.grades.graded import graded
from arena.record.write import encode
from tests.support.boss_table import OPEN, offer
from tests.support.grades import made_up_grades
from tests.support.matches import ARENA, run_arena
from tests.support.scripts import Script, seated


def test_show_tells_a_mistake_in_its_round_and_to_no_other_seat(tmp_path):
    options = {"rounds": 2, "talk": "none"}
    match = arena.play("furnace", ["extractor"] * 2, seed=1, options=options, out=tmp_path / "a.jsonl")
    made_up_grades(
        match, {(2, 1): 20}, {"type": "extract", "iron": 6, "coal": 0}, [[50, 50]] * 3 + [[90, 10]] * 4
    )
    story = run_arena("show", match.path).stdout
    better = "Better: Extract with 6 on iron and 0 on coal"
    assert story.index("Blunder by extractor (1)") < story.index(better) < story.index("Round 2 of 2")
    assert "Turning points" in story and "from iron and coal" in story
    as_other = run_arena("show", match.path, "--seat", 0).stdout
    assert "all fine" in as_other and not any(word in as_other for word in ("lunder", "Turning points"))


def test_moves_are_told_and_graded_as_those_of_whoever_held_the_seat_then(tmp_path):
    script = Script("boss", 3, header={"names_shown": True}).play(OPEN, {1: offer("", 1)}, {"type": "invite"})
    script.recorded.chat(1, "Mine")
    script.recorded.change_seat(1, seated("greedy"))
    script.play({1: offer("", 2)}, {"type": "invite"}, {1: offer("", 3)})
    script.recorded.change_seat(2, seated("fair"))
    (path := tmp_path / "a.jsonl").write_bytes(encode(script.sink.records))
    made_up_grades(arena.load(path), {(1, 1): 20, (5, 1): 30})
    for flags in ([], ["--seat", 0], ["--from", 5]):
        story = run_arena("show", path, *flags).stdout
        assert "greedy (1) asks $3M" in story and "greedy (1) asks $1M" not in story
        assert ("1 (1) asks $1M" in story and '1 (1) says: "Mine"' in story) == ("--from" not in flags)
    assert "What greedy (1) saw at step 5" in story and "Blunder by greedy (1)" in story
    worst = graded([path])["worst"]
    assert [(each["player"], each["loss"]) for each in worst] == [("greedy", 30), ("1", 20)]


@pytest.mark.slow
def test_a_person_gets_the_review_after_the_game_and_no_grade_during_it(tmp_path):
    command = [
        *ARENA,
        "play",
        "furnace",
        "-p",
        "human",
        "-p",
        "fair",
        "--set",
        "rounds=2",
        "--set",
        "talk=none",
    ]
    done = subprocess.run(
        command, cwd=tmp_path, input="1\n" * 20, capture_output=True, encoding="utf-8", check=True
    )
    during, _, after = done.stdout.partition("The game is over")
    assert "human (0) made" in after and "cannot credit persuasion" in " ".join(after.split())
    assert " made " not in during and "Better:" not in during


@pytest.mark.slow
def test_a_folder_gets_a_table_of_players_and_the_way_to_its_dearest_move(tmp_path):
    for seed in range(3):
        arena.play(
            "furnace", ["fair", "random"], seed=seed, options={"rounds": 3}, out=tmp_path / f"{seed}.jsonl"
        )
    printed = run_arena("grade", ".", "--effort", 1, cwd=tmp_path).stdout
    assert "Graded 3 matches." in printed and "Blunder by random" in printed
    assert "95% interval" in printed and ".jsonl --from " in printed
