"""Small runs of the scripts that fit the marks and try them."""

from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

from arena.benching.positions.suite import Suite
from arena.grading.marks import fitted_for, placing_gained


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    return import_module


def answers_of(script, game, players, number):
    positions = [each for each in Suite().positions("quick") if each.game == game][:number]
    return [script("answers").answered(each, players) for each in positions]


@pytest.mark.parametrize("game", ["boss", "furnace"])
def test_the_trial_marks_a_move_as_the_bench_does(script, game):
    rows = answers_of(
        script, game, {name: script("players").bot(game, name) for name in ("random", "greedy")}, 6
    )
    marks = script("bench").marks_of(game, script("answers").Sheets(rows))
    for row in rows:
        for name, chosen in row.chosen.items():
            assert marks[name][row.position.id] == pytest.approx(
                row.position.mark(row.moves[chosen]).mark, abs=0.02
            )


def test_the_fit_finds_placings_that_were_made_from_other_weights(script):
    players = dict(list(script("players").field("furnace", "pool").items())[92:101])
    sheets, fitted = (
        script("answers").Sheets(answers_of(script, "furnace", players, 16)),
        fitted_for("furnace"),
    )
    means = sheets.marks(fitted._replace(weights=dict.fromkeys(fitted.weights, 3))).mean(axis=1)
    true = [fitted.fair + placing_gained("furnace", mean - means[-1]) for mean in means]
    truth = {name: [script("mixed_tables").Block(each)] for name, each in zip(players, true, strict=True)}
    found, placing = script("fit_marks").fit("furnace", sheets, truth, np.ones(16))
    assert placing == pytest.approx(true, abs=2)
    assert found.weights["planning"] == pytest.approx(3, rel=0.2)
