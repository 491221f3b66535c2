import pytest

from arena.analysis.standings import standings
from tests.support.results import in_blocks


def conditions(lift, blocks=8, name="a"):
    talk = in_blocks({"a": 0, "b": 0}, blocks, noise=100, condition="talk", baseline=True)
    return talk, in_blocks({name: lift, "b": 0}, blocks, noise=100, condition="silent")


def shifts(matches):
    (experiment,) = standings(matches).experiments
    return experiment, {(shift.player, shift.measure): shift for shift in experiment.shifts}


def test_shared_luck_cancels_in_a_paired_difference():
    talk, silent = conditions(lift=3)
    experiment, found = shifts(silent + talk)
    assert (experiment.baseline, experiment.condition, experiment.pairs) == ("talk", "silent", 16)
    assert [found[name, "mean_score"].difference.value for name in ("a", "b", None)] == [3, 0, 1.5]
    assert found["a", "mean_score"].value - found["a", "mean_score"].baseline == pytest.approx(3)


def test_a_difference_has_an_interval_from_its_blocks():
    talk, _ = conditions(lift=0, blocks=30)
    _, found = shifts(talk + in_blocks({"a": 50, "b": 0}, 30, noise=100, seed=5, condition="silent"))
    helped, other = found["a", "mean_score"].difference, found["b", "mean_score"].difference
    assert 0 < helped.low < 50 < helped.high
    assert other.low < 0 < other.high
    assert helped.blocks == 30


def test_a_match_without_its_partner_is_left_out_and_counted():
    talk, silent = conditions(lift=3)
    experiment, found = shifts(talk + silent[3:])
    assert (experiment.pairs, experiment.unpaired) == (13, 3)
    assert found["a", "mean_score"].difference.value == 3


def test_a_player_is_paired_by_name_when_a_condition_changes_its_persona():
    talk, silent = conditions(lift=3, name="a#tough")
    assert shifts(talk + silent)[1]["a", "mean_score"].difference.value == 3


def test_conditions_of_different_tournaments_are_not_paired():
    other = in_blocks({"a": 0, "b": 0}, 8, condition="silent", tournament="other")
    assert standings(conditions(0)[0] + other).experiments == []
