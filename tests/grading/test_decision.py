from random import Random

import numpy as np
import pytest

from arena.agents.agent import Observation
from arena.agents.player import Ask
from arena.engine.boss.moves import Offer
from arena.engine.furnace.game import FURNACE
from arena.engine.furnace.moves import Announce
from arena.grading.decision import DEFAULT_EFFORT, advised_move, grade_decision, label_of
from arena.grading.play_outs import PlayOuts, reference_for
from arena.grading.reference import Fitted, Prospects
from tests.support.boss_table import OPEN
from tests.support.scripts import Script

SETUP = FURNACE.setup(2, {"rounds": 1})


def asking(amount):
    return Offer(investors=[], ask=amount)


class Noisy(PlayOuts):
    """Twelve moves. Each is worth `worth` of its ask, with luck in common and luck of its own."""

    def __init__(self, worth, noise):
        super().__init__(SETUP)
        self.worth, self.noise = worth, noise

    def candidates(self, observation):
        return [asking(amount) for amount in range(12)]

    def play_out(self, observation, moves, seeds):
        luck = [np.random.default_rng(seed).normal(size=13) for seed in seeds]
        own = [[self.worth(m.ask) + 9 * each[12] + self.noise * each[m.ask] for m in moves] for each in luck]
        placing = np.stack([own, 100 - np.array(own)], axis=-1)
        return Prospects(placing, placing / 10)


def at(step):
    return Observation({"seat": 0, "step": step, "decision": "table", "game": "furnace"}, [], "", 0)


def test_noise_does_not_pass_for_a_loss():
    grades = [grade_decision(Noisy(lambda ask: 50, 15), at(step), asking(3), 1) for step in range(400)]
    assert sum(grade.best != grade.move for grade in grades) > 270
    assert abs(np.mean([grade.loss for grade in grades])) < 1
    assert sum(grade.label != "fine" for grade in grades) <= 26


def test_a_dear_move_is_priced_within_its_error_and_the_better_one_is_named():
    grade = grade_decision(Noisy(lambda ask: 70 if ask == 7 else 50, 5), at(0), asking(3), 4)
    assert (grade.label, grade.best["ask"]) == ("blunder", 7)
    assert 0 < abs(grade.loss - 20) < grade.error < 5
    assert grade.score_loss == pytest.approx(grade.loss / 10, abs=0.01)


def test_a_move_that_the_reference_did_not_think_of_can_be_the_best():
    reference = Noisy(lambda ask: 70 if ask == 11 else 50, 1)
    reference.candidates = lambda observation: [asking(0), asking(1)]
    grade = grade_decision(reference, at(0), asking(11), 1)
    assert (grade.best, grade.loss) == (grade.move, 0)


@pytest.mark.parametrize(
    ("loss", "error", "label"),
    [(2.9, 0, "fine"), (3, 1, "inaccuracy"), (6, 1, "mistake"), (12, 1, "blunder"), (30, 30, "fine")],
)
def test_a_label_needs_a_loss_beyond_its_error(loss, error, label):
    assert label_of(loss, error) == label


@pytest.mark.parametrize(("ask", "loss", "net"), [(0, 20, 0), (3, 25, 5), (5, 8, -12), (7, 0, -20)])
def test_net_loss_is_against_the_routine_move_and_credits_a_better_one(ask, loss, net):
    grade = grade_decision(Noisy(lambda ask: {3: 45, 5: 62, 7: 70}.get(ask, 50), 0), at(0), asking(ask), 1)
    assert (grade.loss, grade.net_loss) == (loss, net)


@pytest.mark.parametrize("effort", [1, 2, 16])
def test_a_hinted_move_is_no_error_at_any_effort(effort):
    reference, missed = Noisy(lambda ask: 50 + ask, 25), 0
    for seen in map(at, range(20)):
        hint = advised_move(reference, seen)
        grade = grade_decision(reference, seen, hint, effort, hinted=True)
        assert (grade.label, grade.loss, grade.best) == ("fine", 0, grade.move)
        missed += grade_decision(reference, seen, hint, effort).best != grade.move
    assert bool(missed) == (effort != DEFAULT_EFFORT)


def test_the_better_move_of_a_grade_is_the_hint():
    reference = Noisy(lambda ask: 30 if ask == 3 else 50, 10)
    grades = [(grade_decision(reference, at(step), asking(3), DEFAULT_EFFORT), step) for step in range(20)]
    flagged = [(grade.best["ask"], step) for grade, step in grades if grade.label != "fine"]
    assert len(flagged) > 16 and flagged == [(advised_move(reference, at(n)).ask, n) for _, n in flagged]


@pytest.mark.parametrize(("gap", "price", "loss", "net"), [(0, 8, 0, 8), (10, 8, 10, 18), (10, -4, 6, 6)])
def test_a_kinds_price_counts_in_net_loss_and_can_excuse_a_move_but_never_convicts_it(gap, price, loss, net):
    reference = Noisy(lambda ask: 50 + gap * (ask == 0), 0)
    reference.learned, reference.fitted = True, Fitted(prices={"0": price})
    reference.kind = lambda view, move: str(move.ask)
    grade = grade_decision(reference, at(0), asking(3), 1)
    assert (grade.loss, grade.net_loss) == (loss, net)


def test_talk_that_changes_nothing_is_no_real_choice():
    script = Script("furnace", 2, rounds=1)
    words = Announce(action="buy", buildings=[])
    assert (
        grade_decision(reference_for(script.state.setup), Ask(script.recorded, 0).observation, words, 1)
        is None
    )


def test_twin_games_give_a_seat_the_same_grade_whatever_it_could_not_know():
    def graded(twin):
        script = Script("boss", 3).play(OPEN)
        if twin:
            script.state.vary_secrets(2, Random(1))
            script.recorded.reseed(99)
        known = Ask(script.recorded, 1).observation
        return script.state.hands[2], grade_decision(reference_for(script.state.setup), known, asking(0), 1)

    (hand, grade), (other_hand, other_grade) = graded(False), graded(True)
    assert hand != other_hand and grade.net_loss != 0
    assert grade == other_grade
