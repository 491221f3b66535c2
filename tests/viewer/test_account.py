import pytest

import arena
from arena.record.transcript import Transcript
from arena.story.review import move_in_words
from arena.viewer.account import Account, played_by
from tests.support.boss_table import OPEN
from tests.support.grades import made_up_grades
from tests.support.matches import play
from tests.support.scripts import Script, seated

NAMES = ["Ann", "Bo", "Cy"]
GAMES = [("boss", {"deals": 4}), ("furnace", {"trading": True})]


@pytest.mark.parametrize(("game", "options"), GAMES)
def test_a_seats_sources_add_up_to_its_score(game, options):
    transcript = play(game, ["fair", "greedy", "hardball"], options=options)
    seats = Account(transcript, None, NAMES).as_data()["seats"]
    sums = {own["seat"]: sum(source["amount"] for source in own["sources"]) for own in seats}
    assert sums == dict(enumerate(transcript.result["scores"]))
    assert [own["rank"] for own in seats] == sorted(transcript.result["ranks"])


@pytest.mark.parametrize(("game", "options"), GAMES)
def test_every_move_has_words_of_its_games_own(game, options):
    transcript = play(game, ["random", "fair", "random"], seed=5, options=options)
    account = Account(transcript, None, NAMES)
    words = {account.move(move["move"], move["seat"]) for move in transcript.of("move")}
    assert len(words) > 15 and not [each for each in words if any(mark in each for mark in ":[{_")]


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
    account = Account(transcript, grades, NAMES[:2]).as_data()
    [point] = account["turning_points"]
    assert (point["chapter"], point["step"], point["mistake"]["loss"]) == ("Round 2 of 3", 3, 25)
    assert point["changes"] == [
        {"seat": 0, "before": 52, "after": 80},
        {"seat": 1, "before": 48, "after": 20},
    ]
    assert point["text"].startswith("The cards are revealed") and "Points after round 2" in point["text"]
    [bo] = [own for own in account["seats"] if own["seat"] == 1]
    assert [verdict["step"] for verdict in bo["dearest"]] == [3, 8, 6]


def test_a_turning_point_at_a_draw_names_the_deal_that_was_passed_up(tmp_path):
    script = Script("boss", 3).play({"type": "roll"}, {"type": "draw"})
    transcript = Transcript(script.transcript.records, tmp_path / "a.jsonl")
    grades = made_up_grades(transcript, {}, chances=[[50, 50, 50]] * 2 + [[30, 70, 50]])
    [point] = Account(transcript, grades, NAMES).as_data()["turning_points"]
    assert point["text"].startswith("Ann rolls") and point["text"].endswith("Ann draws 3 cards.")


def test_a_turning_point_names_a_trade_rather_than_what_was_announced_beside_it(tmp_path):
    players, options = ["fair", "random", "liar", "greedy"], {"trading": True}
    transcript = arena.play("furnace", players, seed=5, options=options, out=tmp_path / "a.jsonl")
    chances = [[50] * 4] * 26 + [[90, 50, 10, 50]] * 7
    grades = made_up_grades(transcript, {}, chances=chances)
    [point] = Account(transcript, grades, [*NAMES, "Di"]).as_data()["turning_points"]
    assert point["text"].startswith("Bo accepts proposal 5")


def test_a_seat_that_changed_hands_is_named_after_all_who_moved_in_it():
    script = Script("boss", 3).play(OPEN)
    script.recorded.change_seat(0, seated("fair"))
    script.recorded.change_seat(1, seated("greedy"))
    script.play({}, {"type": "abandon"})
    assert [each["name"] for each in played_by(script.transcript)] == ["0 → fair", "greedy", "2"]
