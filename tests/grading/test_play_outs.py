import numpy as np

from arena.agents.agent import Observation
from arena.engine.furnace import moves
from arena.engine.furnace.game import FURNACE
from arena.grading.best_move import best_move
from arena.grading.play_outs import PlayOuts
from arena.grading.reference import Prospects, placings

SETUP = FURNACE.setup(2, {"rounds": 1, "talk": "none"})
START = Observation(FURNACE.new_state(SETUP, 0).view(0), [], "", 0)
EXTRACT, PRODUCE = moves.Plan(action="extract"), moves.Plan(action="produce")


def test_placing_is_the_share_of_rivals_beaten_with_a_tie_as_half():
    assert placings([[9, 4, 4], [1, 2, 3]]).tolist() == [[100, 25, 25], [0, 50, 100]]


def test_candidates_are_distinct_and_begin_with_the_default():
    found = PlayOuts(SETUP).candidates(START)
    assert found[0] == EXTRACT
    assert sorted(move.action for move in found) == sorted(moves.ACTIONS)


def test_a_move_meets_the_same_world_in_any_call():
    reference = PlayOuts(SETUP)
    together = reference.play_out(START, [EXTRACT, PRODUCE], range(8))
    alone = reference.play_out(START, [PRODUCE], [5])
    assert together.scores[5, 1].tolist() == alone.scores[0, 0].tolist()
    assert together.scores[:, 0, 0].mean() > together.scores[:, 1, 0].mean()


def test_placings_of_a_state_average_fifty():
    assert PlayOuts(SETUP).value(FURNACE.new_state(SETUP, 0)).placing.mean() == 50


class Noisy(PlayOuts):
    """A move is a number, its true placing; each world adds much luck in common and a little apart."""

    spent = 0

    def play_out(self, observation, tried, seeds):
        self.spent += len(tried) * len(seeds)
        luck = [np.random.default_rng(seed).normal(size=100) for seed in seeds]
        placing = np.array([[[move + 20 * each[0] + each[move]] for move in tried] for each in luck])
        return Prospects(placing, 0 * placing)


def test_the_best_move_is_found_through_shared_luck_within_the_budget():
    reference = Noisy(SETUP)
    assert best_move(reference, START, [50, 40, 53, 49], 200) == 53
    assert 0 < reference.spent <= 200


def test_with_no_budget_to_compare_moves_the_first_is_played():
    assert best_move(Noisy(SETUP), START, [40, 60], 7) == 40
