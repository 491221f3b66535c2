import random
from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from arena.analysis.ratings.jackknife import SHARE, Estimate, jackknife, mean, ratio
from arena.analysis.ratings.student import critical_t, two_sided_p
from arena.analysis.ratings.tiers import holm, tiers
from benchmarks.rating_coverage import coverage, spread


@pytest.mark.parametrize("freedom", [1, 2, 3, 4, 5, 9, 29, 100, 2499])
def test_student_t_matches_scipy(freedom):
    assert critical_t(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), rel=1e-9)
    for t in (0, 0.3, -2.1, 6):
        assert two_sided_p(t, freedom) == pytest.approx(2 * stats.t.sf(abs(t), freedom), abs=1e-11)


def test_the_jackknife_of_a_mean_is_the_textbook_t_interval():
    values = [3, 9, 4, 12, 7]
    found = mean(enumerate(values))
    assert (found.low, found.high) == pytest.approx(stats.t.interval(0.95, 4, 7, stats.sem(values)))


def test_repeating_a_blocks_matches_does_not_narrow_an_interval():
    values = list(enumerate([3, 9, 4, 12, 7]))
    assert mean(values * 50) == mean(values)


def test_a_ratio_weighs_blocks_by_their_denominators_and_keeps_to_its_bounds():
    found = ratio([("a", 9, 10), ("b", 0, 1), ("c", 1, 1), ("empty", 0, 0)], SHARE)
    assert found == Estimate(10 / 12, 0, 1, 3)


def test_no_interval_is_claimed_from_two_blocks_or_from_blocks_that_all_agree():
    assert mean(enumerate([1, 5])) == Estimate(3, None, None, 2)
    assert mean(enumerate([0.1] * 40)).low is None
    assert mean([]) == Estimate()


def test_a_statistic_that_needs_one_block_has_no_interval():
    assert jackknife([(1, 2), (1, 0), (3, 0)], np.divide) == Estimate(2.5, None, None, 3)


def test_holm_multiplies_by_the_tests_that_are_left_and_keeps_the_order():
    assert holm([0.04, 0.01, 0.03, 0.5]) == pytest.approx([0.09, 0.04, 0.09, 0.5])


def test_a_player_too_close_to_both_neighbours_is_in_both_their_tiers():
    assert tiers(4, lambda high, low: low - high > 1 or low == 3) == [[0, 1], [1, 2], [3]]


def test_two_players_share_a_tier_exactly_if_they_are_not_told_apart():
    rng = random.Random(1)
    for players in [*range(1, 9)] * 20:
        pairs = list(combinations(range(players), 2))
        apart = {pair for pair in pairs if rng.random() < 0.5}
        found = tiers(players, lambda *pair, apart=apart: pair in apart)
        assert {pair for tier in found for pair in combinations(tier, 2)} == set(pairs) - apart
        assert set().union(*found) == set(range(players))


def test_blocks_that_agree_by_chance_do_not_make_an_interval_narrow():
    matches = [(0, 10), (0, 90), (1, 20), (1, 81), (2, 30), (2, 70)]
    found, independent = mean(matches), stats.sem([value for _, value in matches])
    assert found.high - found.value == pytest.approx(critical_t(2) * independent / 3**0.5)


def test_a_rate_of_none_or_all_has_wilsons_interval():
    never, always = (ratio([(block, hits, 10) for block in range(30)], SHARE) for hits in (0, 10))
    reach = critical_t(29) ** 2 / (300 + critical_t(29) ** 2)
    assert (never.low, never.high, always.low, always.high) == pytest.approx((0, reach, 1 - reach, 1))


@pytest.mark.slow
@pytest.mark.parametrize("blocks", [10])
def test_intervals_cover_the_truth_93_to_97_percent_of_the_time(blocks):
    found = coverage(spread(6), blocks, tournaments=300)
    assert 0.93 <= found.gaps <= 0.97
    assert 0.93 <= found.ratings <= 0.97
    assert found.withheld < 0.01


@pytest.mark.slow
def test_equal_players_are_seldom_told_apart():
    assert coverage(np.zeros(4), 10, tournaments=300).any_claim <= 0.06
