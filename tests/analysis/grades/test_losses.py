import re

import pytest

import arena
from arena.analysis.grades.graded import graded
from arena.analysis.report.write import write_report
from arena.cli.render.grades import print_losses
from arena.cli.render.output import Output
from arena.record.grades import grades_path
from tests.support.grades import made_up_grades


def graded_match(folder, seed, losses, rounds=3):
    path = folder / f"{seed}.jsonl"
    options = {"rounds": rounds, "talk_rounds": 1}
    played = arena.play("furnace", ["ann=extractor", "bo=extractor"], seed=seed, options=options, out=path)
    made_up_grades(played, losses, best={"type": "plan", "action": "buy"})
    return played


@pytest.fixture
def folder(tmp_path):
    for seed in range(3):
        graded_match(tmp_path, seed, {(1, 1): 18 * (seed + 1)})
    return tmp_path


def test_mean_loss_is_over_decisions_with_an_interval_over_seeds(folder):
    found = graded([folder])
    ann, bo = found["players"]
    assert (ann["name"], ann["mean_loss"], bo["decisions"], bo["mean_loss"]) == ("ann", 0, 27, 4)
    assert bo["high"] - 4 == pytest.approx(4.303 * 2 / 3**0.5, abs=0.01)
    assert bo["labels"]["blunder"] == 3 and bo["parts"]["late"]["mean_loss"] == 0
    assert [(each["loss"], each["player"], each["best_text"]) for each in found["worst"]] == [
        (loss, "bo", "Play Buy face down") for loss in (54, 36, 18)
    ]


def test_net_loss_is_a_games_sum_with_an_interval_over_seeds(folder):
    ann, bo = (each["net_loss"] for each in graded([folder])["players"])
    assert (ann["value"], bo["value"], bo["games"]) == (-9, 36 - 9, 3)
    assert bo["high"] - 27 == pytest.approx(4.303 * 18 / 3**0.5, abs=0.01)


def test_net_loss_has_no_impossible_interval(tmp_path):
    for seed, loss in enumerate([0, 90, 99]):
        graded_match(tmp_path, seed, {(1, 1): loss})
    assert graded([tmp_path])["players"][1]["net_loss"]["high"] == 100


def test_a_narrow_terminal_cuts_no_figure(folder):
    console = Output(width=50, record=True)
    print_losses(console, "Furnace", graded([folder]))
    assert re.search(r"bo +27 +4\.00 .* 0 +0 +3\n", console.export_text())


class AnswersOnlyInRoundOne:
    def act(self, observation):
        return (
            arena.find_game("furnace").default_move(observation.view)
            if observation.view["round"] == 1
            else {}
        )


def test_a_seat_of_mostly_default_moves_gets_no_net_loss_and_comes_last(tmp_path):
    players = [AnswersOnlyInRoundOne(), "bo=extractor"]
    made_up_grades(arena.play("furnace", players, seed=1, out=tmp_path / "1.jsonl"), {(2, 1): 50})
    bo, mute = graded([tmp_path])["players"]
    assert (bo["name"], mute["mean_loss"], mute["net_loss"]) == ("bo", 0, None)
    assert bo["net_loss"]["games"] == 1 and bo["net_loss"]["low"] is None


def test_one_game_has_an_interval_over_its_decisions_and_says_so(tmp_path):
    graded_match(tmp_path, 1, {(1, 1): 24}, rounds=4)
    found = graded([tmp_path])
    assert found["players"][1]["high"] == pytest.approx(2 + 2.201 * 2, abs=0.01)
    assert any("does not rank the players" in note for note in found["notes"])


def test_the_table_of_grades_has_a_row_for_each_graded_decision(folder):
    rows = arena.tables(folder)["grades"]
    dearest = max(rows, key=lambda row: row["loss"])
    assert len(rows) == 54 and dearest["match_id"] == arena.load(folder / "2.jsonl").header["match_id"]
    contract = ("step", "seat", "player", "best", "loss", "error", "score_loss", "label")
    assert [dearest[name] for name in contract] == [
        *(1, 1, "bo", '{"type": "plan", "action": "buy"}'),
        *(54, 5.4, 10.8, "blunder"),
    ]


def test_stale_grades_are_left_out_of_tables_with_a_warning(folder):
    grades_path(folder / "1.jsonl").write_bytes(grades_path(folder / "2.jsonl").read_bytes())
    with pytest.warns(UserWarning, match=r"1\.grades\.json is stale"):
        assert len(arena.tables(folder)["grades"]) == 36


def test_the_report_leads_from_each_part_to_its_dearest_move_and_names_stale_grades(folder):
    grades_path(folder / "1.jsonl").write_bytes(grades_path(folder / "2.jsonl").read_bytes())
    write_report([folder], folder / "report.html")
    page = (folder / "report.html").read_text(encoding="utf-8")
    early = page[page.index("<h4>Early</h4>") : page.index("<h4>Late</h4>")]
    assert "bo: Play Extract face down" in early
    assert re.search(r'href="#replay=[^"]+step=1&amp;move=1"', early)
    assert "2 graded matches" in page and "1.grades.json is stale" in page
