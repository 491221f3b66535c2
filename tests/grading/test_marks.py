"""The one opinion of a move."""

from dataclasses import replace

import numpy as np
import pytest

from arena.benching.positions.suite import Suite
from arena.engine.boss import moves
from arena.grading.marks import Opinion, fitted_for, mark_of, placing_gained, worths
from arena.grading.play_outs import reference_for
from arena.grading.reference import Prospects


def position_with(move, part):
    positions = Suite().positions("standard")
    return next(p for p in positions if p.part == part and any(each.move == move for each in p.options))


def test_a_greater_loss_gets_a_lower_mark_until_it_is_twice_the_stakes():
    marks = [mark_of("boss", "asking", moves.Pass(), loss, stakes=5) for loss in (-3, 0, 1, 10, 20, 90)]
    weight = fitted_for("boss").weights["asking"] * fitted_for("boss").factors["pass"]
    assert marks == pytest.approx([0, 0, -weight / 10, -weight, -2 * weight, -2 * weight])


@pytest.mark.parametrize("game", ["boss", "furnace"])
def test_no_gain_passes_first_or_last_place(game):
    fair = fitted_for(game).fair
    gains = [placing_gained(game, gain) for gain in (-1e9, -1, 0, 1, 1e9)]
    assert gains == sorted(gains) and gains[2] == 0
    assert (gains[0], gains[-1]) == pytest.approx((-fair, 100 - fair))


def test_a_stop_has_a_price_early_in_the_game_and_none_at_the_end():
    alike = Prospects(np.full((2, 4), 50.0), np.zeros((2, 4)))
    for part, price in (("cards", fitted_for("boss").prices["play_stop"]), ("the end", 0)):
        position = position_with(moves.PlayStop(), part)
        view, reference = position.observation().view, reference_for(position.setup)
        stop, wait = worths(reference, view, [moves.PlayStop(), moves.Pass()], alike)
        assert stop - wait == pytest.approx(price)
    assert fitted_for("boss").prices["play_stop"] < 0


@pytest.mark.parametrize("place", range(4))
def test_an_opinion_does_not_depend_on_the_seed_of_the_match(place):
    position = Suite().positions("quick")[place]
    seen, reference = position.observation(), reference_for(position.setup)
    assert Opinion(reference, seen).options == Opinion(reference, replace(seen, seed=1)).options
