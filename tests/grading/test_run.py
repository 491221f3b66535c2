import json
from random import Random

import pytest

import arena
from arena.engine.boss.game import Boss
from arena.engine.errors import InputError
from arena.grading import run
from arena.grading.run import grade_files
from arena.record.grades import find_grades, grades_path
from arena.record.write import encode
from tests.support.boss_table import OPEN, PASS
from tests.support.matches import run_arena
from tests.support.scripts import Script, made


@pytest.fixture
def match(tmp_path):
    return arena.play("furnace", ["fair", "random"], seed=3, options={"rounds": 2}, out=tmp_path / "a.jsonl")


def grade(*files, effort=1, **more):
    return grade_files(files, effort, workers=1, **more)


def test_grading_changes_no_transcript_and_ends_on_the_true_placings(match):
    before = match.path.read_bytes()
    grade(match.path)
    grades = find_grades(match).grades
    assert match.path.read_bytes() == before and grades_path(match.path).name == "a.grades.json"
    assert grades.chances[-1] == [100, 0] and len(grades.chances) == match.last_step + 2
    assert grades.dearest(1) and {each.seat for each in grades.grades} == {0, 1}


def test_a_games_net_loss_is_on_a_scale_that_shrinks_large_sums(tmp_path):
    match = arena.play("furnace", ["fair", "random"], seed=1, options={"rounds": 8}, out=tmp_path / "a.jsonl")
    grade(match.path)
    grades = find_grades(match).grades
    assert grades.summed_net_losses()[1] > grades.net_losses[1] > 30 > grades.net_losses[0]


def test_an_interrupted_run_keeps_the_matches_that_it_finished(match, tmp_path):
    (other := tmp_path / "b.jsonl").write_bytes(match.path.read_bytes())

    def interrupt(done):
        if done > 1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        grade(match.path, other, on_progress=interrupt)
    assert not grades_path(other).exists() and grade(match.path, other).kept == 1
    assert grades_path(other).read_bytes() == grades_path(match.path).read_bytes()


def test_grading_ahead_writes_nothing_and_leaves_only_the_rest_to_do(match):
    grade(match.path, effort=None)
    whole, played = grades_path(match.path).read_bytes(), match.path.read_bytes()
    grades_path(match.path).unlink()
    for step in (3, 7):
        match.path.write_bytes(encode(match.before(step).records))
        run.grade_ahead(match.path, step)
    assert [*match.path.parent.iterdir()] == [match.path]
    match.path.write_bytes(played)
    shares = []
    grade(match.path, effort=None, on_progress=shares.append)
    assert shares[0] == 7 / (match.last_step + 2) and grades_path(match.path).read_bytes() == whole


@pytest.mark.parametrize("effort", [1, 8])
def test_a_recorded_hint_is_never_an_error(tmp_path, effort):
    def label(hinted):
        script = Script("furnace", 2, rounds=1, talk="none")
        if hinted:
            script.recorded.note_hint(0, idle)
        script.play({0: idle, 1: idle})
        (path := tmp_path / f"{hinted}.jsonl").write_bytes(encode(script.sink.records))
        grade(path, effort=effort)
        return find_grades(arena.load(path)).grades.grades[0].label

    idle = {"type": "plan", "action": "produce"}
    assert (label(False), label(True)) == ("blunder", "fine")


@pytest.mark.slow
def test_the_file_is_the_same_from_any_number_of_processes(tmp_path):
    path = arena.play(
        "boss", ["fair", "random", "greedy"], seed=2, options={"deals": 3}, out=tmp_path / "a.jsonl"
    ).path
    grade(path)
    alone = grades_path(path).read_bytes()
    grades_path(path).unlink()
    (other := tmp_path / "b.jsonl").write_bytes(path.read_bytes())
    grade_files([path, other], 1, workers=2)
    assert grades_path(path).read_bytes() == alone


class OpensAndPasses:
    """Shows nothing of its hand, so that twins never part."""

    def act(self, observation):
        view = observation.view
        return {"move": OPEN} if view["decision"] == "turn" else arena.find_game("boss").default_move(view)


def test_twin_games_that_differ_in_the_rivals_cards_give_a_seat_the_same_grades(tmp_path, monkeypatch):
    real = Boss.new_state

    def twins(game, setup, seed):
        state = real(game, setup, 7)
        if seed:  # other hands for the rivals, and so another deck
            for rival in (1, 2):
                state.vary_secrets(rival, Random(rival))
        return state

    def moves(transcript):
        return [(move["step"], move["seat"], move["move"]) for move in transcript.of("move")]

    monkeypatch.setattr(Boss, "new_state", twins)
    players, options = [OpensAndPasses() for _ in range(3)], {"max_turns": 4, "max_rounds": 2}
    games = [
        arena.play("boss", players, seed=n, options=options, out=tmp_path / f"{n}.jsonl") for n in (0, 1)
    ]
    grade(*(each.path for each in games))
    first, second = (find_grades(each).grades for each in games)
    assert moves(games[0]) == moves(games[1]) and first.chances != second.chances
    own = [[each for each in grades.grades if each.seat == 0] for grades in (first, second)]
    assert own[0] == own[1] and sum(each.error > 0 for each in own[0]) >= 3
    assert first.grades != second.grades


def test_grades_are_kept_unless_their_version_or_effort_is_another(match):
    grade(match.path, effort=5)
    assert grade(match.path, effort=None).kept == 1
    assert grade(match.path, effort=1).kept == 0
    stored = json.loads(grades_path(match.path).read_bytes())
    grades_path(match.path).write_text(json.dumps(stored | {"version": "older"}), encoding="utf-8")
    assert grade(match.path).kept == 0 and find_grades(match).grades.version == stored["version"]


def test_default_moves_are_not_graded_but_standing_passes_are(tmp_path):
    script = Script("boss", 3).play(OPEN, {1: made("timeout", PASS), 2: {**PASS, "wait": "deal"}})
    script.play({"type": "invite"}, {1: PASS})
    (path := tmp_path / "a.jsonl").write_bytes(encode(script.sink.records))
    grade(path)
    transcript = arena.load(path)
    sources = {(move["step"], move["seat"]): move["source"] for move in transcript.of("move")}
    assert set(sources.values()) == {"agent", "timeout", "standing"}
    graded = {sources[each.step, each.seat] for each in find_grades(transcript).grades.grades}
    assert graded == {"agent", "standing"}


def test_a_transcript_that_does_not_replay_is_named_and_the_others_are_graded(match, tmp_path):
    (bad := tmp_path / "bad.jsonl").write_bytes(encode([match.header | {"seed": 4}, *match.records[1:]]))
    outcome = grade(bad, match.path)
    assert outcome.files == [match.path] and "bad.jsonl, line" in outcome.problems[0]
    with pytest.raises(InputError, match=r"bad\.jsonl, line"):
        grade(bad)


@pytest.mark.parametrize("effort", [0, -1, 1001, 1.5, "2"])
def test_an_effort_out_of_range_is_refused(match, effort):
    with pytest.raises(InputError, match="from 1 to 1000"):
        arena.grade(match.path, effort=effort)


@pytest.mark.slow
def test_the_command_and_the_function_give_the_contract(match):
    printed = json.loads(run_arena("grade", match.path.parent, "--effort", 1, "--json").stdout)
    assert [player["name"] for player in printed["players"]] == ["fair", "random"]
    assert {"decisions", "mean_loss", "low", "high"} <= set(printed["players"][0])
    assert printed["worst"][0]["player"] == "random" and printed["graded"] == 1
    assert arena.grade(match.path, effort=1) == printed | {"graded": 0, "kept": 1}
    account = run_arena("grade", match.path, "--effort", 1).stdout
    assert f"Better: “{printed['worst'][0]['best_text']}" in account and "Turning points" in account
