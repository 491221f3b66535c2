import pytest

from tests.support.boss_bots import move_of
from tests.support.boss_table import (
    DRAW,
    OPEN,
    PASS,
    RECRUITS,
    ROLL,
    STOP,
    TAKE_OVER,
    Table,
    accept,
    offer,
    opened,
    propose,
    recruit,
    reject,
    travel,
)

LAST_TILE = 14
USURPER = {1: ["boss", "clan_A"]}


def proposed(amount=5, tiles_placed=LAST_TILE, **arranged):
    return opened(tiles_placed=tiles_placed, **arranged).steps({}, propose("A", (1, "E", amount)))


def test_a_bot_builds_its_hand_while_deals_are_cheap():
    table = Table()
    assert move_of("fair", table, 0) == ROLL
    assert move_of("fair", table.step(ROLL), 0) == DRAW


@pytest.mark.parametrize("near_the_end", [{"tiles_placed": LAST_TILE}, {"deals": 1}, {"max_turns": 1}])
def test_with_nothing_to_wait_for_a_bot_opens_a_deal_that_it_can_supply(near_the_end):
    assert move_of("fair", Table(hands={0: ["clan_E"]}, **near_the_end), 0) == OPEN


def test_a_bot_opens_a_cheap_deal_rather_than_let_the_game_end_idle():
    table = Table(hands={0: ["clan_E"]})
    assert move_of("fair", table, 0) == ROLL
    table.state.idle_turns = 12
    assert move_of("fair", table, 0) == OPEN


@pytest.mark.parametrize(("tiles_placed", "own"), [(0, ["A"]), (9, ["A", "E"])])
def test_a_clan_card_is_kept_back_from_a_cheap_deal_that_can_do_without_it(tiles_placed, own):
    table = opened(hands={0: ["clan_E"]}, tiles_placed=tiles_placed).step()
    assert move_of("fair", table, 0)["own"] == own


def test_a_boss_card_is_kept_for_the_dear_tiles():
    assert move_of("fair", proposed(3, tiles_placed=0, hands=USURPER), 1) == accept(1)
    assert move_of("fair", proposed(hands=USURPER), 1) == TAKE_OVER


def test_a_recruit_set_takes_the_board_that_the_deal_needs():
    table = opened(boards="ABCD", hands={1: RECRUITS})
    assert move_of("fair", table, 1) == recruit("E")


def test_a_seat_that_is_left_out_sends_its_rival_travelling():
    table = proposed(2, hands={2: ["clan_E", "travel_E"]})
    assert move_of("fair", table, 2) == travel("E", 1)


def test_a_stop_is_spent_on_ones_own_loss_and_not_on_anothers():
    table = opened(hands={0: ["stop"], 1: ["boss"], 2: ["stop"]}, tiles_placed=LAST_TILE).step({1: TAKE_OVER})
    assert move_of("fair", table, 0) == STOP
    assert move_of("fair", table, 2) == PASS


def test_over_the_limit_a_bot_keeps_its_boss_cards_and_stops():
    hand = ["boss"] * 3 + ["stop"] * 3 + ["travel_A", "travel_B", "travel_C", "travel_D", "clan_A"]
    table = Table(hands={0: hand})
    table.state.deck.sort(key=lambda card: card == "travel_F")
    assert move_of("fair", table.steps(ROLL, DRAW), 0) == {"type": "discard", "cards": ["travel_F"] * 2}


def test_fair_keeps_its_word_at_the_last_call_and_greedy_does_not():
    table = proposed(hands=USURPER).step({1: accept(1)})
    assert move_of("fair", table, 1) == PASS
    assert move_of("greedy", table, 1) == TAKE_OVER


def test_bluffer_accepts_anything_and_then_attacks():
    table = proposed(0, hands={1: ["travel_A"]})
    assert move_of("bluffer", table, 1) == accept(1)
    assert move_of("bluffer", table.step({1: accept(1)}), 1) == travel("A", 0)


def test_bluffer_with_no_card_rejects_what_it_had_accepted():
    table = opened().steps({1: offer("E", 2)}, propose("A", (1, "E", 2), (2, "", 1)))
    assert move_of("bluffer", table, 1) == reject(1)
    assert move_of("fair", table, 1) == PASS


def test_grudge_hits_back_at_its_attacker_and_fair_does_not():
    table = opened(hands={1: ["travel_C"], 2: ["travel_E"]})
    assert move_of("grudge", table, 2) == PASS
    table.steps({1: travel("C", 2)}, {}, propose("A", (1, "E", 2)))
    assert move_of("grudge", table, 2) == travel("E", 1)
    assert move_of("fair", table, 2) == PASS


def test_grudge_pays_more_to_leave_out_a_seat_that_attacked_it():
    table = opened(boards=("AB", "E", "C", "D"), hands={1: ["travel_B"], 2: ["clan_E"]}, tiles_placed=9)
    table.steps({1: travel("B", 0), 2: offer("E", 4)}, {}, {"type": "invite"}, {1: offer("E", 2)})
    assert move_of("grudge", table, 0) == propose("A", (2, "E", 4))
    assert move_of("fair", table, 0) == propose("A", (1, "E", 2))
