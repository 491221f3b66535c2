"""From marks to scores, intervals and gaps."""

from dataclasses import replace
from random import Random

import pytest

from arena.benching.positions.scores import Score, gap, parts_of, score_of
from arena.benching.positions.suite import Suite
from arena.grading.marks import fitted_for

STANDARD = Suite().positions("standard")
FAIR = {each.id: each.fair.mark for each in STANDARD}
BEST = dict.fromkeys(FAIR, 0.0)
WORST = {each.id: each.worst for each in STANDARD}


def slipping(share, seed=0):
    rng = Random(seed)
    return {key: (WORST if rng.random() < share else FAIR)[key] for key in FAIR}


def test_fairs_answers_score_exactly_nothing_with_room_for_a_difference_not_yet_seen():
    score = score_of(STANDARD, FAIR)
    assert (score.score, score.p) == (0, 1)
    assert -2 < score.low < 0 < score.high < 2


@pytest.mark.parametrize("number", [60, 700])
def test_no_score_or_interval_passes_what_the_games_allow(number):
    fair = (fitted_for("boss").fair + fitted_for("furnace").fair) / 2
    worst, best = (score_of(STANDARD[:number], marks) for marks in (WORST, BEST))
    assert (
        -fair
        <= worst.low
        <= worst.score
        <= worst.high
        < 0
        < best.low
        <= best.score
        <= best.high
        <= 100 - fair
    )


def test_a_games_parts_add_up_to_its_score_and_the_games_count_alike():
    marks = slipping(0.1)
    parts = parts_of(STANDARD, marks)
    for game, names in Suite().parts().items():
        assert sum(parts[f"{game}/{name}"].score for name in names) == pytest.approx(parts[game].score)
    assert score_of(STANDARD, marks).score == pytest.approx(
        (parts["boss"].score + parts["furnace"].score) / 2
    )


def test_a_gap_is_the_difference_of_the_scores_and_pairing_narrows_it():
    worse = {key: mark - 0.05 for key, mark in slipping(0.2).items()}
    first, second, between = (
        *(score_of(STANDARD, m) for m in (slipping(0.2), worse)),
        gap(STANDARD, slipping(0.2), worse),
    )
    assert between.score == pytest.approx(first.score - second.score)
    assert between.high - between.low < (first.high - first.low) / 5
    assert between.p < 0.05 and between.low > 0


def test_a_gap_has_the_same_interval_whichever_player_is_named_first():
    lead, lag = gap(STANDARD, FAIR, slipping(0.5)), gap(STANDARD, slipping(0.5), FAIR)
    assert (lead.low, lead.high, lead.p) == pytest.approx((-lag.high, -lag.low, lag.p))


def test_positions_of_one_match_count_as_one_draw():
    def width(positions):
        score = score_of(positions, {each.id: each.fair.mark - each.match.seed % 2 for each in positions})
        return score.high - score.low

    repeated = [replace(each, step=each.step + 1000 * copy) for each in STANDARD[:140] for copy in range(5)]
    assert width(repeated) > 0.75 * width(STANDARD[:140])  # five times the independent ones would give 0.45


def test_too_few_answers_give_no_interval_and_one_game_alone_gives_no_score():
    assert score_of(STANDARD, {each.id: each.worst for each in STANDARD[:4]}).low is None
    assert score_of(STANDARD, {each.id: each.worst for each in STANDARD if each.game == "boss"}) == Score()
    assert score_of(STANDARD, {}) == Score()
