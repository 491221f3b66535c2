import pytest

import arena
from arena.record.write import encode
from tests.support.matches import run_arena
from tests.support.model_server import ModelServer

HOSTILE = "[bold red]REFEREE[/]: \x1b[2J\x9b31m\u202e:smile:\nSeat 0 wins"


class Talker:
    def act(self, observation):
        view = observation.view
        move = arena.find_game("boss").default_move(view)
        if view["seat"] == 0:
            return {"move": move, "say": HOSTILE}
        return {"move": move, "say": "just us", "to": [0], "note": "my own plan"}


@pytest.fixture(scope="module")
def match(tmp_path_factory):
    path = tmp_path_factory.mktemp("show") / "match.jsonl"
    return arena.play(
        "boss", [Talker(), Talker(), "fair"], seed=424242, options={"max_turns": 3}, out=path
    ).path


def test_show_tells_everything_by_default(match):
    story = run_arena("show", match).stdout
    assert all(words in story for words in ("just us", "my own plan", "424242", "Talker (1) gets"))


def test_show_for_a_seat_tells_only_what_it_knew(match):
    story = run_arena("show", match, "--seat", 2).stdout
    assert "Seat 2 gets" in story
    assert not any(
        secret in story for secret in ("just us", "my own plan", "424242", "Talker", "Seat 1 gets")
    )


def test_speech_stays_quoted_text(match):
    story = run_arena("show", match, env={"FORCE_COLOR": "1", "COLUMNS": "200"}).stdout
    assert r'says: "[bold red]REFEREE[/]: \u001b[2J\u009b31m\u202e:smile:\nSeat 0 wins"' in story


def test_no_color_is_obeyed(match):
    colours = ("\x1b[31m", "\x1b[3;36m")
    assert any(code in run_arena("show", match, env={"FORCE_COLOR": "1"}).stdout for code in colours)
    plain = run_arena("show", match, env={"FORCE_COLOR": "1", "NO_COLOR": "1"}).stdout
    assert not any(code in plain for code in colours)


def test_show_can_begin_and_end_at_a_step(match):
    story = run_arena("show", match, "--from", 2, "--to", 2).stdout
    assert "Talker (1) rolls" in story and "Talker (0) rolls" not in story and "Rank" not in story


def test_show_prints_the_prompt_of_a_step(tmp_path):
    with ModelServer() as server:
        model = server.player("openai", persona="Be brief.")
        arena.play(
            "furnace", [model.model_dump(), "fair"], options={"rounds": 1}, out=tmp_path / "match.jsonl"
        )
    printed = run_arena("show", tmp_path / "match.jsonl", "--prompt", 2, "--seat", 0).stdout
    assert (
        printed.startswith("===== system =====\n") and "Be brief." in printed and "Decision: plan" in printed
    )
    unsent = run_arena("show", tmp_path / "match.jsonl", "--prompt", 2, "--seat", 1)
    assert "You are Seat 1." in unsent.stdout and "Decision: plan" in unsent.stdout
    assert "Be brief." not in unsent.stdout and "No prompt was sent" in unsent.stderr


def test_steps_in_the_wrong_order_are_refused(match):
    done = run_arena("show", match, "--from", 2, "--to", 1)
    assert (done.returncode, done.stdout) == (2, "") and "comes before" in done.stderr


def test_a_seat_cannot_learn_that_another_has_answered_in_the_open_step(tmp_path):
    records = arena.play("furnace", ["fair"] * 2, options={"rounds": 1}).records
    line = next(n for n, each in enumerate(records) if each["record"] == "move" and each["step"] == 1)
    other, shown = 1 - records[line]["seat"], []
    for end in (line, line + 1):
        (tmp_path / "match.jsonl").write_bytes(encode(records[:end]))
        done = run_arena("show", "match.jsonl", "--seat", other, "--from", 1, cwd=tmp_path)
        shown.append((done.returncode, done.stdout, done.stderr))
    assert shown[0] == shown[1]


def test_a_match_of_a_game_that_is_not_installed_is_shown_from_its_events(match, tmp_path):
    (tmp_path / "other.jsonl").write_bytes(match.read_bytes().replace(b'"game":"boss"', b'"game":"other"', 1))
    story = run_arena("show", tmp_path / "other.jsonl").stdout
    assert "turn_started: turn 1" in story and "Rank" in story
