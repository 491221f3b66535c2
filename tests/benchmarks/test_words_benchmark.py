from arena.benching.papers import Paper
from arena.benching.positions.suite import Suite
from benchmarks.words import persuasion


def test_the_benchmark_recovers_the_gain_from_a_planted_listener(capsys):
    persuasion(Paper("2", "quick", Suite()), range(3))
    assert capsys.readouterr().out.count(": 100.0% of 3\n") == 3
