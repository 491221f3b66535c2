import choix
import numpy as np
import pytest

from arena.analysis.ratings import fit as fitting
from arena.analysis.ratings.fit import POINTS, RIDGE, fit, fit_without_each, win_matrix
from arena.analysis.ratings.rate import CENTRE, pair_wins
from arena.analysis.standings import standings
from tests.support.results import in_blocks


def test_the_ratings_of_matches_with_ties_match_choix():
    matches = in_blocks({"a": 3, "b": 2, "c": 1, "d": 0}, 10, noise=5)
    assert any(len(set(match.ranks)) < 4 for match in matches)
    # choix knows no weights. In sixths of a game, a win counts twice and a tie once each way.
    sixths = [
        ("abcd".index(one.name), "abcd".index(other.name))
        for match in matches
        for one, own in zip(match.players, match.ranks, strict=True)
        for other, theirs in zip(match.players, match.ranks, strict=True)
        for _ in range((one != other) * ((own < theirs) + (own <= theirs)))
    ]
    expected = CENTRE + POINTS * choix.opt_pairwise(4, sixths, alpha=6 * RIDGE / 2, tol=1e-12)
    found = {row.name: row.rating.value for row in standings(matches).tables[0].rows}
    assert [found[name] for name in "abcd"] == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("start", [None, np.array([-30.0, 0, 30])])
def test_the_fit_finds_the_best_strengths_from_any_start_on_lopsided_results(start):
    wins = np.array([[0, 1e6, 5], [0, 0, 1e6], [1, 0, 0]])
    strength = fit(wins, start)
    chance = 1 / (1 + np.exp(strength - strength[:, None]))
    assert (wins - (wins + wins.T) * chance).sum(axis=1) == pytest.approx(RIDGE * strength, abs=1e-6)


def test_the_quick_refits_equal_fits_from_scratch(monkeypatch):
    monkeypatch.setattr(fitting, "_CELLS_AT_ONCE", 40)
    rng = np.random.default_rng(0)
    blocks = [{tuple(rng.choice(3, 2, replace=False)): 1.0 for _ in range(3)} for _ in range(9)]
    wins = win_matrix(blocks, 3)
    slow = [fit(win_matrix(blocks[:left] + blocks[left + 1 :], 3)) for left in range(9)]
    assert fit_without_each(blocks, wins, fit(wins)) == pytest.approx(np.array(slow), abs=1e-8)


def test_a_tie_is_half_a_win_and_a_players_pairs_add_up_to_one_game():
    assert pair_wins(["a", "b", "c"], [1, 1, 3]) == {
        ("a", "b"): 0.25,
        ("b", "a"): 0.25,
        ("a", "c"): 0.5,
        ("b", "c"): 0.5,
    }


def test_a_player_in_several_seats_is_their_average_and_never_meets_itself():
    assert pair_wins(["a", "a", "a", "b"], [1, 3, 4, 2]) == pytest.approx(
        {("a", "b"): 1 / 3, ("b", "a"): 2 / 3}
    )
