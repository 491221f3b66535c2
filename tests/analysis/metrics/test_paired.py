from pytest import approx

import arena
from tests.support.boss_table import offer, propose
from tests.support.results import save
from tests.support.scripts import BossScript


def played(folder, condition, block, paid):
    header = {
        "condition": condition,
        "block": block,
        "block_seed": block,
        "rotation": 0,
        "baseline": condition == "a",
    }
    game = BossScript(header=header).deal({1: offer("B", paid)}, propose("A", (1, "B", paid)), {})
    result = {"record": "result", "scores": [12 - paid, paid, 0, 0], "ranks": [1, 2, 3, 3], "reason": "over"}
    save(folder / f"{condition}{block}.jsonl", [*game.sink.records, result])


def test_an_experiment_gives_each_metric_a_paired_difference_in_which_shared_luck_cancels(tmp_path):
    for block, (before, gain) in enumerate([(1, 1), (5, 2), (9, 1), (3, 2)] * 6):
        played(tmp_path, "a", block, before)
        played(tmp_path, "b", block, before + gain)
    played(tmp_path, "a", 99, 11)  # it has no partner
    (experiment,) = arena.score(tmp_path, metrics=True)["experiments"]
    measures = {each["key"]: each for each in experiment["metrics"]}
    found = measures["partner_share"]["players"]["1"]
    assert (found["baseline"], found["condition"], found["value"]) == approx((4.5 / 12, 6 / 12, 1.5 / 12))
    reach = 2.0687 * (0.5 / 12) / 23**0.5
    assert (found["low"], found["high"]) == approx((1.5 / 12 - reach, 1.5 / 12 + reach), abs=2e-4)
    assert measures["partner_share"]["unit"] == "share_gap"
    assert measures["boss_share"]["players"]["(whole table)"]["value"] == approx(-1.5 / 12)
