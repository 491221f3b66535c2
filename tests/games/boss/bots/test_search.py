from random import Random

import pytest

from arena.games.boss.bots.search.evaluation import win_chance
from arena.games.boss.bots.search.playout import World
from tests.support.boss_bots import answer_of, move_of
from tests.support.boss_table import ABANDON, PASS, TAKE_OVER, Table, accept, offer, opened, propose, travel


def last_deal(money, **arranged):
    """Its pot is 15, and the game ends with it."""
    table = opened(tiles_placed=14, **arranged)
    table.state.money = money
    return table


def last_call(money, hands):
    return last_deal(money, hands=hands).steps({}, propose("A", (1, "E", 5)), {1: accept(1)})


def test_search_spoils_a_last_deal_that_would_cost_it_the_game_though_it_is_paid():
    table = last_call([45, 48, 0, 0], {1: ["travel_A"]})
    assert move_of("fair", table, 1) == PASS
    assert move_of("search", table, 1) == travel("A", 0)


def test_search_lets_a_last_deal_close_when_that_wins_it_the_game():
    assert move_of("search", last_call([45, 52, 0, 0], {1: ["travel_A"]}), 1) == PASS


def test_search_takes_over_when_that_wins_it_the_game():
    assert move_of("search", last_call([45, 45, 0, 0], {1: ["boss", "clan_A"]}), 1) == TAKE_OVER


def test_search_does_not_pay_a_partner_the_money_that_wins_it_the_game():
    table = last_deal([40, 48, 0, 0], max_rounds=1).step({1: offer("E", 5)})
    assert move_of("fair", table, 0) == propose("A", (1, "E", 5))
    assert move_of("search", table, 0) == ABANDON


def test_search_answers_alike_whatever_the_others_really_hold():
    table = last_call([45, 45, 0, 0], {0: ["stop", "stop"], 1: ["boss", "clan_A"], 2: ["boss"]})
    before = [answer_of("search", table, 1, seed) for seed in range(3)]
    for seat in (0, 2):
        table.state.vary_secrets(seat, Random(seat))
    assert table.hand(0) != ["stop", "stop"]
    assert [answer_of("search", table, 1, seed) for seed in range(3)] == before


@pytest.mark.parametrize("simulations", [1, 20, 200])
def test_effort_is_a_count_of_simulations(simulations, monkeypatch):
    tried = []
    monkeypatch.setattr(World, "play_out", lambda _, move: tried.append(move) or Random(len(tried)).random())
    monkeypatch.setattr("arena.games.boss.bots.search.bot._HOPELESS", 1000)
    answer_of("search", last_call([0] * 4, {1: ["boss"]}), 1, simulations=simulations)
    assert len(tried) == simulations - simulations % 2


def test_chances_of_winning_total_one_and_count_cards_as_well_as_money():
    state = Table(hands={1: ["boss", "stop"]}, tiles_placed=10).state
    state.money = [30, 30, 30, 60]
    chances = [win_chance(state, seat, tiles_before=9, next_to_play=3) for seat in range(4)]
    assert sum(chances) == pytest.approx(1)
    assert chances[3] > chances[1] > chances[0]
