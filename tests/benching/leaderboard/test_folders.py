import json

import pytest

from arena.benching.leaderboard.folders import read_folders
from arena.benching.leaderboard.rows import board_of
from arena.engine.errors import InputError
from tests.support.leaderboards import entry, episode, lab


def board(*paths):
    return board_of(read_folders(paths))


def test_a_folder_its_results_and_its_parent_all_name_one_bench(tmp_path):
    north = lab(tmp_path / "labs/north", entry("a"))
    assert [each.label for each in read_folders([north, north / "bench.json", tmp_path])] == ["north"]


def test_a_label_has_only_as_much_of_the_path_as_tells_folders_apart(tmp_path):
    for place in ("north/bench", "south/bench", "deep/west"):
        lab(tmp_path / place, entry("a"))
    assert [each.label for each in read_folders([tmp_path])] == ["west", "north/bench", "south/bench"]


def test_results_saved_with_a_mark_and_windows_line_ends_read_like_clean_ones(tmp_path):
    file = lab(tmp_path, entry("a")) / "bench.json"
    clean = board(tmp_path).ranking
    file.write_text(json.dumps(json.loads(file.read_text()), indent=1), "utf-8-sig", newline="\r\n")
    assert board(tmp_path).ranking == clean


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"suite": "1-abcd1234"}, "holds suite .1. and .* holds suite .1-abcd1234."),
        ({"pins": {"boss": {"rules": 1, "value": "b"}}}, "differ in boss value;"),
        ({"parts": {"boss": ["asking"]}}, "differ in parts;"),
        ({"drills": {}}, "differ in drills;"),
    ],
)
def test_different_suites_are_never_mixed(tmp_path, change, said):
    with pytest.raises(InputError, match=said):
        board(lab(tmp_path / "north", entry("a")), lab(tmp_path / "south", entry("b"), **change))


@pytest.mark.parametrize(
    ("entries", "said"),
    [
        ([entry("a"), entry("a")], "two players are named"),
        ([entry("a", folder="../other")], "folder"),
        ([entry("a", extra=[episode(9, name="/other")])], "name"),
        ([entry("a", extra=[episode(0)])], "an episode twice"),
        ([entry("a", whole_blocks={"boss": 10**15})], "lacks episodes"),
        ([entry("a", blocks={"boss": 9})], "marked as finished"),
        ([entry("a", blocks={})], "the suite's games"),
        ([entry("a", extra=[episode(9, gains={"luck": 1})])], "game or part"),
        ([entry("a", extra=[episode(9, drill="new")])], "a drill"),
        ([entry("a", extra=[episode(9, first_try=3)])], "more answers than decisions"),
        ([entry("a", gains=[float("nan")])], "gains"),
    ],
)
def test_results_that_no_bench_could_write_are_refused(tmp_path, entries, said):
    with pytest.raises(InputError, match=f"bench.json is damaged.*{said}"):
        board(lab(tmp_path, *entries))


def test_a_wrong_path_is_told_what_is_wanted(tmp_path):
    (tmp_path / "notes.txt").touch()
    for path, said in [
        ("missing", "does not exist"),
        ("notes.txt", "give the folder"),
        (".", "no bench.json"),
    ]:
        with pytest.raises(InputError, match=said):
            board(tmp_path / path)
    with pytest.raises(InputError, match="has no player"):
        board(lab(tmp_path))


def test_results_are_not_read_through_a_link_out_of_their_folder(tmp_path):
    (tmp_path / "theirs").mkdir()
    (tmp_path / "theirs/bench.json").symlink_to(lab(tmp_path / "ours", entry("a")) / "bench.json")
    with pytest.raises(InputError, match="not a file of that folder"):
        board(tmp_path / "theirs")


def test_adding_a_lab_moves_no_other_row(tmp_path):
    before = board(lab(tmp_path / "north", entry("a"), entry("b", [0, 4, -3, 0]))).ranking["players"]
    lab(tmp_path / "south", entry("c", [9, 8, 9, 7, 9, 9], size="standard"))
    assert board(tmp_path).ranking["players"][1:] == before


def test_different_players_of_one_name_each_have_a_row(tmp_path):
    lab(tmp_path / "north", entry("agent", identity="one"), entry("agent (north)", [-1] * 4))
    lab(tmp_path / "south", entry("Agent", [0, 1, 0, 1], identity="two"))
    found = board(tmp_path)
    assert list(found.rows) == ["agent (north)'", "Agent (south)", "agent (north)"]
    assert found.notes[0].startswith("Different players are named agent in north and south")


def test_a_repeat_of_the_same_results_has_one_row_from_the_fuller_folder(tmp_path):
    lab(tmp_path / "north", entry("bot", [1, 2, 3]))
    lab(tmp_path / "south", entry("bot", [1, 2, 3, 9]))
    [row] = board(tmp_path).ranking["players"]
    assert (row["name"], row["folder"], row["score"]) == ("bot", "south", 7.5)


def test_two_runs_of_one_player_that_differ_are_neither_pooled_nor_picked_from(tmp_path):
    lab(tmp_path / "north", entry("model", [1, 2, 3]))
    lab(tmp_path / "south", entry("model", [1, 2, 6]))
    found = board(tmp_path)
    assert {row["name"]: row["score"] for row in found.ranking["players"]} == {
        "model (south)": 6,
        "model (north)": 4,
    }
    assert "played differently" in found.notes[0]


def test_one_player_under_two_names_is_pointed_out(tmp_path):
    found = board(lab(tmp_path, entry("a", identity="same"), entry("b", identity="same")))
    assert list(found.rows) == ["a", "b"] and "a and b are names for one player" in found.notes[0]


def test_two_programs_are_not_called_one_player_for_sharing_an_identity(tmp_path):
    entries = [entry(name, identity="same") for name in "ab"]
    for each in entries:
        each["player"]["spec"] = "remote"
    assert board(lab(tmp_path, *entries)).notes == []


def test_too_many_players_are_refused_before_any_pair_is_compared(tmp_path):
    with pytest.raises(InputError, match="holds 200 players"):
        board(lab(tmp_path, *(entry(f"p{number}", [1]) for number in range(201))))
