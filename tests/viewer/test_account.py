import pytest

import arena
from arena.record.grades import Outlook
from arena.record.replay import replay
from arena.record.transcript import Transcript
from arena.story.review import leads_to, move_in_words
from arena.viewer.account import Account
from tests.support.boss_table import OPEN, PASS, TAKE_OVER
from tests.support.grades import made_up_grades
from tests.support.matches import play
from tests.support.scripts import Script, seated

NAMES = ["Ann", "Bo", "Cy", "Di"]
GAMES = [("boss", {"deals": 4}), ("furnace", {"trading": True})]


def named(players):
    return NAMES[: len(players)]


@pytest.mark.parametrize(("game", "options"), GAMES)
def test_a_seats_sources_add_up_to_its_score(game, options):
    transcript = play(game, ["fair", "greedy", "hardball"], options=options)
    seats = Account(transcript, None, named).as_data()["seats"]
    sums = {own["seat"]: sum(source["amount"] for source in own["sources"]) for own in seats}
    assert sums == dict(enumerate(transcript.result["scores"]))
    assert [own["rank"] for own in seats] == sorted(transcript.result["ranks"])


@pytest.mark.parametrize(("game", "options"), GAMES)
def test_every_move_has_words_of_its_games_own_and_says_what_it_leads_to(game, options):
    transcript = play(game, ["random", "fair", "random"], seed=5, options=options)
    account, views, words = Account(transcript, None, named), {}, set()
    replay(transcript, on_step=lambda now: views.update({now.state.step: [*map(now.state.view, range(3))]}))
    for move in transcript.of("move"):
        words.add(account.move(move["move"], move["seat"], move["step"]))
        leads = leads_to(move["move"], views[move["step"]][move["seat"]], NAMES)
        assert leads.endswith(".")
        words.add(leads)
    assert len(words) > 30 and not [each for each in words if any(mark in each for mark in "[{_")]


def test_a_pass_has_the_words_of_its_button():
    transcript = play("boss", ["random", "fair", "random"], seed=5, options={"deals": 4})
    account = Account(transcript, None, named)
    passes = [move for move in transcript.of("move") if move["move"] == PASS]
    assert {(move["decision"], account.move(PASS, move["seat"], move["step"])) for move in passes} == {
        ("table", "Pass"),
        ("last_call", "Let it close"),
        ("reaction", "Let it happen"),
    }


def test_a_lesson_says_what_both_moves_lead_to_and_who_else_gains(tmp_path):
    transcript = arena.play("boss", ["fair"] * 3, seed=1, options={"deals": 2}, out=tmp_path / "a.jsonl")
    missed = next(move for move in transcript.of("move") if move["decision"] == "last_call")
    grades = made_up_grades(transcript, {(missed["step"], missed["seat"]): 15}, best=TAKE_OVER)
    [grade], seat = grades.dearest(), missed["seat"]
    rival = (seat + 1) % 3
    grade.outlooks = tuple(
        Outlook(placing=placing, scores=[{seat: own, rival: other}.get(each, 9) for each in range(3)])
        for placing, own, other in [(45, 21.2, 35), (60, 24, 28)]
    )
    lesson = Account(transcript, grades, named).lesson(grade)
    assert (lesson["made"], lesson["best"]) == ("Let it close", "Take over the deal")
    assert lesson["cost"] == "about 15% (± 2) in chances, and $3M"
    assert "the deal pays" in lesson["leads_to"][0] and f"{NAMES[seat]} is the boss" in lesson["leads_to"][1]
    assert lesson["outlooks"][0] == (
        f"Likely to end ahead of 45% of rivals, with about $21M ({NAMES[rival]}: $35M)"
    )


@pytest.mark.parametrize("move", [{"type": "plan", "action": "nap"}, {"type": "accept"}])
def test_a_stored_move_that_makes_no_sense_leads_to_nothing(move):
    assert leads_to(move, Script("furnace", 2).state.view(0), NAMES) == ""


def test_an_answer_to_a_proposal_names_the_amount_and_a_strange_move_stands_as_it_is():
    proposed = {"type": "proposed", "proposal": 4, "partners": [{"seat": 2, "amount": 3}]}
    accept = {"type": "accept", "proposal": 4}
    assert move_in_words("boss", accept, 2, [proposed], NAMES) == "Accept $3M"
    assert move_in_words("boss", accept, 2, [], NAMES) == "Accept: proposal 4"
    assert move_in_words("unknown", {"type": "split_it", "keep": 7}, 0, [], NAMES) == "Split it: keep 7"


def test_the_turning_point_is_the_chapter_that_moved_the_chances_and_names_its_mistake(tmp_path):
    options = {"rounds": 3, "talk": "none"}
    transcript = arena.play("furnace", ["extractor"] * 2, seed=1, options=options, out=tmp_path / "a.jsonl")
    chances = [[50, 50]] * 2 + [[52, 48]] * 2 + [[80, 20]] * 6  # a round has three steps
    grades = made_up_grades(transcript, {(3, 1): 25, (0, 1): 13, (6, 1): 14, (8, 1): 15}, chances=chances)
    account = Account(transcript, grades, named).as_data()
    [point] = account["turning_points"]
    assert (point["chapter"], point["step"], point["mistake"]["loss"]) == ("Round 2 of 3", 3, 25)
    assert point["changes"] == [
        {"seat": 0, "name": "Ann", "before": 52, "after": 80},
        {"seat": 1, "name": "Bo", "before": 48, "after": 20},
    ]
    assert point["text"].startswith("The cards are revealed")
    [bo] = [own for own in account["seats"] if own["seat"] == 1]
    assert [verdict["step"] for verdict in bo["players"][0]["dearest"]] == [3, 8, 6]


def test_a_die_is_luck_and_no_turning_point_unless_rolling_it_was_a_mistake(tmp_path):
    script = Script("boss", 3).play({"type": "roll"}, {"type": "draw"})
    transcript = Transcript(script.transcript.records, tmp_path / "a.jsonl")
    for losses, kind, other in [({}, "luck", "turning_points"), ({(0, 0): 20}, "turning_points", "luck")]:
        grades = made_up_grades(transcript, losses, chances=[[50, 50, 50]] + [[30, 70, 50]] * 2)
        account = Account(transcript, grades, named).as_data()
        [point] = account[kind]
        assert point["text"].startswith("Ann rolls") and not account[other]


def test_a_turning_point_names_a_trade_rather_than_what_was_announced_beside_it(tmp_path):
    players, options = ["fair", "random", "liar", "greedy"], {"trading": True}
    transcript = arena.play("furnace", players, seed=5, options=options, out=tmp_path / "a.jsonl")
    chances = [[50] * 4] * 26 + [[90, 50, 10, 50]] * 7
    grades = made_up_grades(transcript, {}, chances=chances)
    [point] = Account(transcript, grades, named).as_data()["turning_points"]
    assert point["text"].startswith("Bo accepts proposal 5")


def test_a_seat_that_changed_hands_is_named_after_all_who_moved_in_it():
    script = Script("boss", 3).play(OPEN)
    script.recorded.change_seat(0, seated("fair"))
    script.recorded.change_seat(1, seated("greedy"))
    script.play({}, {"type": "abandon"})
    assert Account(script.transcript, None).names == ["0 → fair (0)", "greedy (1)", "2 (2)"]
