from collections import Counter

import pytest

from arena.engine.boss.game import BOSS
from arena.engine.boss.turns import move_marker
from arena.engine.conformance import check_conformance
from arena.engine.errors import InputError
from tests.support.boss_table import (
    ABANDON,
    DRAW,
    OPEN,
    RECRUITS,
    ROLL,
    STOP,
    Table,
    at_last_call,
    opened,
    propose,
    recruit,
)


def test_boss_keeps_the_engines_contract():
    check_conformance(BOSS)


def test_the_deck_has_98_cards():
    kinds = Counter(card.partition("_")[0] for card in BOSS.setup(4).content.deck)
    assert kinds == {"clan": 24, "travel": 21, "recruit": 33, "boss": 10, "stop": 10}


@pytest.mark.parametrize("seats", [3, 4, 5, 6])
def test_each_seat_starts_with_one_board_five_cards_and_no_money(seats):
    view = BOSS.start(seats, 7).view()
    assert [len(boards) for boards in view["boards"]] == [1] * seats
    assert len(view["centre"]) == 6 - seats
    assert (view["hand_sizes"], view["money"]) == ([5] * seats, [0] * seats)


def test_seat_0_starts():
    assert BOSS.start(5, 3).decision()[:2] == ("turn", (0,))


def test_the_marker_starts_on_a_random_space():
    assert {BOSS.start(4, seed).view()["marker"] for seed in range(200)} == set(range(16))


def test_two_boards_each_is_for_three_seats_only():
    assert [len(boards) for boards in BOSS.start(3, 1, {"boards_each": 2}).view()["boards"]] == [2, 2, 2]
    with pytest.raises(InputError, match="three seats"):
        BOSS.start(4, 1, {"boards_each": 2})


def test_a_roll_moves_the_marker_and_then_the_seat_opens_or_draws():
    table = Table(space=14).step(ROLL)
    assert table.state.marker == (14 + table.seen(0, "rolled")[0]["die"]) % 16
    assert (table.decision, table.legal(0)) == ("landed", {"open_deal", "draw"})


def test_a_seat_cannot_draw_without_rolling():
    assert Table().refusal(0, DRAW) == "wrong_time"


def test_covered_spaces_are_not_counted():
    state = Table(space=14, tiles_placed=3).state
    move_marker(state, 2)
    assert state.marker == 3


def test_drawing_takes_three_cards_and_ends_the_turn():
    table = Table().steps(ROLL, DRAW)
    assert (len(table.hand(0)), table.decision, table.asked) == (3, "turn", [1])


def test_only_its_own_seat_sees_what_it_draws():
    table = Table().steps(ROLL, DRAW)
    assert sorted(table.seen(0, "cards_seen")[0]["cards"]) == table.hand(0)
    assert table.seen(1, "cards_seen") == table.seen(None, "cards_seen") == []
    assert table.state.view(1)["hand_sizes"] == [3, 0, 0, 0]


def test_twelve_cards_are_within_the_limit():
    assert Table(hands={0: ["recruit"] * 9}).steps(ROLL, DRAW).decision == "turn"


def test_a_seat_over_the_limit_discards_exactly_down_to_twelve():
    table = Table(hands={0: ["recruit"] * 11}).steps(ROLL, DRAW)
    assert table.refusal(0, {"type": "discard", "cards": ["recruit"]}) == "wrong_count"
    assert table.refusal(0, {"type": "discard", "cards": RECRUITS}) == "wrong_count"
    assert table.refusal(0, {"type": "discard", "cards": ["recruit", "clan_A"]}) == "no_card"
    table.step({"type": "discard", "cards": ["recruit", "recruit"]})
    assert (len(table.hand(0)), table.asked) == (12, [1])
    assert table.state.view()["discards"] == ["recruit", "recruit"]


def test_a_seat_over_the_limit_may_recruit_instead():
    table = Table(hands={0: ["recruit"] * 12}).steps(ROLL, DRAW, recruit("B"), {})
    assert table.state.boards[0] == {"A", "B"}
    assert (len(table.hand(0)), table.decision, table.asked) == (12, "turn", [1])


def test_a_stopped_recruit_set_at_the_hand_limit_still_ends_the_turn():
    table = Table(hands={0: ["recruit"] * 12, 2: ["stop"]}).steps(ROLL, DRAW, recruit("B"), {2: STOP})
    assert table.state.boards[0] == {"A"}
    assert (len(table.hand(0)), table.decision, table.asked) == (12, "turn", [1])


def test_no_card_is_played_outside_a_deal():
    assert Table(hands={0: RECRUITS}).refusal(0, recruit("B")) == "wrong_time"


def test_an_empty_deck_is_refilled_from_the_discards():
    table = Table()
    table.state.deck, table.state.discards = ["boss"], ["stop"] * 5
    table.steps(ROLL, DRAW)
    assert (table.hand(0), table.state.deck, table.state.discards) == (
        ["boss", "stop", "stop"],
        ["stop"] * 3,
        [],
    )


def test_with_no_deck_and_no_discards_a_seat_draws_what_there_is():
    table = Table()
    table.state.deck = ["boss"]
    assert table.steps(ROLL, DRAW).hand(0) == ["boss"]


def test_space_15_at_price_2_is_a_pot_of_8():
    assert opened(space=15).deal["pot"] == 8


def test_a_six_share_space_at_price_5_is_a_pot_of_30():
    assert opened(space=12, tiles_placed=9).deal["pot"] == 30


def test_after_a_done_deal_the_marker_moves_to_the_next_open_space():
    table = at_last_call()
    table.state.covered.append(6)
    assert (table.step().state.marker, table.state.covered) == (7, [6, 5])


def test_after_a_failed_deal_the_marker_stays():
    state = opened().steps({}, ABANDON).state
    assert (state.marker, state.covered, state.money) == (5, [], [0] * 4)


def _ending_of_a_deal(tiles_placed, seed=1, **options):
    table = at_last_call(tiles_placed=tiles_placed, seed=seed, **options).step()
    return table.seen(0, "end_rolled"), table.state.result()


def test_no_die_is_rolled_before_tile_10():
    assert _ending_of_a_deal(8) == ([], None)


@pytest.mark.parametrize("tile", [10, 11, 12, 13, 14])
def test_a_face_shown_on_the_tile_ends_the_game(tile):
    endings = [_ending_of_a_deal(tile - 1, seed) for seed in range(40)]
    assert {rolls[0]["die"] for rolls, result in endings if result} == set(range(1, tile - 8))
    assert {rolls[0]["die"] for rolls, result in endings if not result} == set(range(tile - 8, 7))


def test_tile_15_always_ends_the_game():
    rolls, result = _ending_of_a_deal(14)
    assert (rolls, result.reason) == ([], "last_tile")


def test_the_deals_option_makes_a_short_game():
    assert _ending_of_a_deal(0, deals=1)[1] == ([4, 2, 0, 0], [1, 2, 3, 3], "deals")


def test_equal_money_shares_the_rank():
    table = Table(max_turns=1)
    table.state.money = [5, 9, 9, 0]
    assert table.steps(ROLL, DRAW).state.result() == ([5, 9, 9, 0], [3, 1, 1, 4], "max_turns")


def test_idle_turns_count_failed_deals_and_start_again_after_a_done_one():
    table = Table(boards=("B", "AE", "C"), max_idle_turns=2).steps(OPEN, {}, ABANDON)
    table.steps(OPEN, {}, propose("AE"), {}, OPEN, {}, ABANDON)
    assert table.state.result() is None
    assert table.steps(ROLL, DRAW).state.result().reason == "max_idle_turns"


def test_drawing_cards_does_not_shift_the_die():
    drawing = Table(seed=9).steps(ROLL, DRAW, ROLL)
    dealing = Table(seed=9).steps(OPEN, {}, ABANDON, ROLL, OPEN, {}, ABANDON, ROLL)
    assert [e["die"] for e in drawing.seen(0, "rolled")] == [e["die"] for e in dealing.seen(0, "rolled")]


def test_reseeding_shuffles_the_deck_and_changes_no_view():
    state = BOSS.start(4, 1)
    fresh = state.clone()
    fresh.reseed(2)
    assert fresh.deck != state.deck and sorted(fresh.deck) == sorted(state.deck)
    assert [fresh.view(seat) for seat in range(4)] == [state.view(seat) for seat in range(4)]


def test_default_moves_roll_draw_discard_the_newest_pass_and_close_or_abandon():
    def default(table, seat=0):
        return BOSS.default_move(table.state.view(seat)).model_dump()

    table = Table(hands={0: ["recruit"] * 11})
    table.state.deck += ["boss", "stop", "clan_A"]
    assert default(table) == ROLL
    assert default(table.step(ROLL)) == DRAW
    assert default(table.step(DRAW)) == {"type": "discard", "cards": ["stop", "boss"]}
    assert default(opened(), 1) == {"type": "pass"}
    assert default(opened().step()) == ABANDON
    agreed = opened().steps({}, propose("A", (1, "E", 2)))
    agreed.step({1: {"type": "accept", "proposal": 1}, 2: {"type": "offer", "investors": [], "ask": 1}})
    assert default(agreed) == {"type": "close"}
