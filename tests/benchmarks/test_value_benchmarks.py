"""Small runs of the scripts that train and measure the learned value."""

from dataclasses import replace
from importlib import import_module
from importlib.resources import files
from pathlib import Path
from random import Random

import numpy as np
import pytest


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    return import_module


def races(games, rng):
    """Three seats; each goes on to score its first feature, give or take a little."""
    features = rng.normal(size=(games, 1, 3, 2)).astype(np.float32).repeat(2, axis=1)
    finals = (features[:, 0, :, 0] + rng.normal(0, 0.3, (games, 3))).astype(np.float32)
    episode = import_module("episodes").Episode
    return [
        episode(*each) for each in zip(features, np.zeros((games, 2, 3), np.float32), finals, strict=True)
    ]


def test_each_gradient_is_the_slope_of_the_loss(script):
    training, rng = script("train_value"), np.random.default_rng(0)
    network, lessons = training.untrained(2, 1, rng), training.Lessons(races(4, rng))
    network.weights = {name: each + rng.normal(0, 0.1, each.shape) for name, each in network.weights.items()}
    loss, slopes = training.gradients(network, lessons, np.arange(8))
    for name, slope in slopes.items():
        nudge = rng.normal(0, 1e-7, slope.shape)
        network.weights[name] += nudge
        moved = training.gradients(network, lessons, np.arange(8))[0]
        network.weights[name] -= nudge
        assert moved - loss == pytest.approx((slope * nudge).sum(), rel=1e-3)


def test_training_learns_who_will_finish_ahead(script):
    network = script("train_value").train(
        races(1500, np.random.default_rng(0)), 1, passes=6, trace=0.9, seed=0
    )
    features = np.array([[[1.5, 0], [0, 0], [-1.5, 0]]], np.float32)
    placing, scores = network.prospects(features, np.zeros((1, 3), np.float32))
    assert placing[0] == pytest.approx([100, 50, 0], abs=12)
    assert scores[0] == pytest.approx([1.5, 0, -1.5], abs=0.5)


@pytest.mark.parametrize("game", ["boss", "furnace"])
def test_a_training_game_follows_from_its_seed_and_fits_the_shipped_weights(script, game):
    self_play = script(f"{game}_self_play")
    episode = self_play.training_game("a seed")
    assert all(map(np.array_equal, episode, self_play.training_game("a seed")))
    with np.load(files(f"arena.games.{game}.bots.value") / "weights.npz") as weights:
        assert len(weights["alone"]) == episode.features.shape[-1]


def test_tuning_sees_that_selling_for_nothing_loses_placing(script):
    tuning, rng = script("tune_manner"), Random(0)
    reference, own = tuning.BossReference(tuning.BOSS.setup(4)), tuning.OWN
    games = [tuning.some_game(reference, own, rng) for _ in range(8)]
    cheap = tuning.placings_with(reference, replace(own, first_ask=0, last_ask=0), games)
    assert cheap.mean() < tuning.placings_with(reference, own, games).mean()


@pytest.mark.slow
@pytest.mark.parametrize("game", ["boss", "furnace"])
def test_calibration_fails_a_value_that_is_the_wrong_way_round(script, game, monkeypatch):
    value = script("value")
    monkeypatch.setattr(value, "MOST_ERROR", 45)
    assert value.calibration(game, range(25)) == 0
    placings = value.placings
    monkeypatch.setattr(value, "placings", lambda scores: 100 - placings(scores))
    assert value.calibration(game, range(8)) == 1
