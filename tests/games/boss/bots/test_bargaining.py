"""On the tenth tile, space 5 needs A and E for a pot of 15, so that a share is 5."""

import pytest

from tests.support.boss_bots import answer_of, move_of
from tests.support.boss_table import (
    ABANDON,
    CLOSE,
    INVITE,
    PASS,
    accept,
    offer,
    opened,
    propose,
    reject,
)


def deal(**arranged):
    return opened(tiles_placed=9, **arranged)


def offered(amount, **arranged):
    return deal(**arranged).steps({}, propose("A", (1, "E", amount)))


def asks_of(name):
    """What seat 1 asks in each round, of a boss that only listens."""
    table, asks = deal(), []
    while True:
        table.step({1: move_of(name, table, 1)})
        asks.append(table.deal["offers"][0]["ask"])
        if not table.deal["rounds_left"]:
            return asks
        table.step(INVITE)


def bids_of(name):
    """What the boss proposes for E in each round, to a seat that keeps silent."""
    table, bids = deal().step(), []
    while (move := move_of(name, table, 0)) != ABANDON:
        bids.append(move["partners"][0]["amount"])
        table.steps(move, {})
    return bids


def test_a_bot_offers_what_the_boss_lacks_and_nothing_else():
    table = deal(hands={1: ["clan_A"]})
    assert move_of("fair", table, 1) == offer("E", 7)
    assert move_of("fair", table, 2) == PASS


def test_asks_fall_as_the_rounds_run_out():
    assert asks_of("fair") == [7, 6, 5, 5]


def test_bids_rise_as_the_rounds_run_out():
    assert bids_of("fair") == [4, 5, 5]


def test_the_ladder_runs_from_conceder_to_hardball():
    ladder = ["conceder", "fair", "greedy", "hardball"]
    assert [asks_of(name)[-1] for name in ladder] == [1, 5, 5, 9]
    assert [bids_of(name)[0] for name in ladder] == [5, 4, 3, 2]


def test_greedy_opens_higher_than_fair():
    assert asks_of("greedy")[0] > asks_of("fair")[0]


@pytest.mark.parametrize(("amount", "answer"), [(6, accept(1)), (4, offer("E", 6)), (1, reject(1))])
def test_fair_accepts_a_good_amount_counters_a_low_one_and_refuses_an_insult(amount, answer):
    assert move_of("fair", offered(amount), 1) == answer


def test_a_seat_that_is_left_out_undercuts_a_partner():
    assert move_of("fair", offered(5, hands={2: ["clan_E"]}), 2) == offer("E", 4)


def test_nobody_undercuts_for_next_to_nothing():
    assert move_of("fair", offered(2, hands={2: ["clan_E"]}), 2) == PASS


def test_the_boss_takes_the_cheaper_of_two_offers():
    table = deal(hands={2: ["clan_E"]}).step({1: offer("E", 4), 2: offer("E", 3)})
    assert move_of("fair", table, 0) == propose("A", (2, "E", 3))


def test_the_boss_turns_from_a_seat_that_refused():
    table = deal(hands={2: ["clan_E"]}).steps({2: offer("E", 8)}, propose("A", (1, "E", 4)), {1: reject(1)})
    assert move_of("fair", table, 0)["partners"][0]["seat"] == 2


@pytest.mark.parametrize(("ask", "answer"), [(6, propose("A", (1, "E", 6))), (14, ABANDON)])
def test_out_of_rounds_the_boss_meets_a_high_ask_but_not_an_outrageous_one(ask, answer):
    assert move_of("fair", deal(max_rounds=1).step({1: offer("E", ask)}), 0) == answer


def test_the_leader_is_asked_for_more():
    table = deal()
    table.state.money[0] = 20
    assert move_of("fair", table, 1) == offer("E", 8)


def test_fair_stands_by_a_partner_that_accepted_and_greedy_drops_it():
    table = offered(5, hands={2: ["clan_E"]}).step({1: accept(1), 2: offer("E", 2)})
    assert move_of("fair", table, 0) == CLOSE
    assert move_of("greedy", table, 0) == propose("A", (2, "E", 2))


def test_a_boss_that_cannot_fill_the_space_asks_again_and_then_gives_up():
    table = deal(boards="ABCD").step()
    made = []
    while table.deal:
        made.append(move_of("fair", table, 0))
        table.step(made[-1])
        if table.deal:
            table.step()
    assert made == [INVITE, INVITE, INVITE, ABANDON]


def test_a_boss_does_not_use_up_fifty_rounds_on_a_silent_seat():
    table = deal(max_rounds=50).step()
    while (move := move_of("fair", table, 0)) != ABANDON:
        table.steps(move, {})
    assert table.deal["round"] < 15


def test_lines_vary_and_name_the_price_that_is_asked():
    lines = {answer_of("fair", deal(), 1, seed).say for seed in range(30)}
    assert len(lines) >= 3
    assert all("7" in line and "E" in line for line in lines)


@pytest.mark.parametrize(("talk", "listeners"), [("private", {(), (0,)}), ("public", {()})])
def test_an_undercut_is_sometimes_whispered_where_the_table_allows(talk, listeners):
    table = offered(5, hands={2: ["clan_E"]}, talk=talk)
    assert {tuple(answer_of("fair", table, 2, seed).to) for seed in range(30)} == listeners


def test_bots_say_nothing_at_a_silent_table():
    assert not answer_of("fair", deal(talk="none"), 1).say
