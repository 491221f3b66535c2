"""Small runs of the scripts that measure the bots."""

from importlib import import_module
from math import comb
from pathlib import Path

import pytest

from arena.agents.settings import parse_player
from arena.registry import find_game


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    return import_module


def duel(strength, player, opponent, **options):
    return strength.Duel("boss", parse_player(player), parse_player(opponent), options=options)


def test_rotation_gives_a_player_par_against_copies_of_itself(script):
    strength = script("strength")
    measured = strength.measure(duel(strength, "fair", "fair", deals=3), games=7)
    assert (measured.games, measured.fallbacks) == (8, 0)
    assert (measured.win_share, measured.gap) == pytest.approx((0.25, 0))


@pytest.mark.slow
def test_search_outscores_a_table_of_fair(script):
    strength = script("strength")
    assert strength.measure(duel(strength, "search", "fair"), games=8).gap > 0


def test_the_interval_stays_open_for_a_player_that_never_loses(script):
    assert script("strength").share_interval([1.0] * 10, 40) == pytest.approx((0.912, 1), abs=0.001)


def test_the_interval_widens_when_the_games_of_a_block_end_alike(script):
    coverage = 0
    for won in range(51):
        low, high = script("strength").share_interval([1.0] * won + [0.0] * (50 - won), 200)
        coverage += (low <= 0.4 <= high) * comb(50, won) * 0.4**won * 0.6 ** (50 - won)
    assert 0.93 <= coverage <= 0.97


def test_every_trick_plays_legally(script):
    strength, exploits = script("strength"), script("exploits")
    for trick in exploits.TRICKS:
        played = strength.play_block(exploits.duel_of(trick, "fair", options={"deals": 4}), seed=1)
        assert [outcome.fallbacks for outcome in played] == [0] * 4, trick


@pytest.mark.parametrize("trick", ["always offer 1", "ask for nearly all", "never partner", "always open"])
def test_a_crude_trick_earns_less_than_fair(script, trick):
    assert script("strength").measure(script("exploits").duel_of(trick, "fair"), games=12).gap < 0


@pytest.mark.parametrize("game", ["boss", "furnace"])
def test_games_of_mixed_bots_end_and_verify_at_every_seat_count(script, game):
    bot_games, seeds = script("bot_games"), range(1, 7)
    assert {len(bot_games.mixed_table(game, seed)) for seed in seeds} == set(find_game(game).seat_counts)
    assert bot_games.report_games(game, seeds, processes=1)


def test_among_four_fair_few_deals_fail_and_every_kind_of_card_is_played(script):
    assert script("bot_games").report_deals(range(5), processes=1)
