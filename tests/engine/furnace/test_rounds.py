"""Set-up, the phases of a round, the row, the endings and the score."""

from collections import Counter
from random import Random

import pytest

from arena.engine.furnace.game import FURNACE
from tests.support.furnace_table import DECK, PASS, Table, building, buy, extract, plan, produce, trade


@pytest.mark.parametrize(
    ("seats", "stock", "cards"), [(2, (5, 3, 7, 0), 4), (3, (4, 2, 6, 0), 5), (4, (3, 2, 5, 0), 6)]
)
def test_stock_and_opening_row_follow_the_seat_count(seats, stock, cards):
    view = FURNACE.start(seats, 1).view()
    assert [tuple(factory["stock"].values()) for factory in view["factories"]] == [stock] * seats
    assert [view["content"]["buildings"][name]["era"] for name in view["row"]] == [1] * cards
    assert view["decks"] == [30 - cards, 30]


def test_the_seed_shuffles_both_decks():
    first, again, other = (FURNACE.start(4, seed) for seed in (1, 1, 2))
    assert (first.row, first.decks) == (again.row, again.decks)
    assert first.decks[0] != other.decks[0] and first.decks[1] != other.decks[1]


def test_a_round_is_talk_then_plans_at_once_then_each_card_in_turn_order():
    table, asked = Table(3), []
    while table.decision:
        asked.append((table.decision, table.view["asked"]))
        table.step()
    everyone = [0, 1, 2]
    one_round = [("talk", everyone)] * 2 + [("plan", everyone)] + [("execute", [seat]) for seat in everyone]
    assert asked == one_round * 4
    assert table.state.result().reason == "last_round"


def test_plans_are_revealed_together():
    table = Table().until("plan")
    assert table.view["plans"] is None
    table.step({0: plan("buy"), 1: plan("trade")})
    assert table.view["plans"] == table.seen("plans_revealed")[0]["plans"] == ["buy", "trade"]


def test_each_decision_takes_only_its_own_moves():
    table = Table()
    assert table.refusal(plan("buy")) == table.refusal(extract(3, 3)) == "wrong_time"
    assert table.until("plan").refusal(PASS) == "wrong_time"


def test_a_seat_carries_out_only_its_own_card():
    table = Table().planning("buy", "trade")
    assert table.refusal(trade()) == table.refusal(extract(1, 1)) == table.refusal(PASS) == "wrong_time"
    assert table.refusal(trade(), seat=1) == "not_asked"


def test_seats_that_chose_the_same_card_each_use_their_own_workers():
    table = Table().round(extract(6, 0), extract(6, 0))
    assert table.stock(0) == table.stock(1) == (11, 3, 7, 0)


def test_card_and_workers_return_for_the_next_round():
    assert Table().round(extract(6, 0)).round(extract(0, 6)).stock() == (11, 9, 7, 0)


@pytest.mark.parametrize(("seats", "score"), [(2, 16), (3, 16), (4, 15)])
def test_always_extracting_three_of_each_scores_16_16_and_15(seats, score):
    table = Table(seats)
    for _ in range(4):
        table.round(*[extract(3, 3)] * seats)
    assert table.state.result().scores == [score] * seats


def test_each_part_of_the_score_is_rounded_down_apart():
    table = Table(stocks={0: (3, 5, 14, 4)}, built={0: ["furnace", "shed"]})
    assert table.view["factories"][0]["parts"] == {
        "buildings": 5,
        "tokens": 4,
        "dollars": 2,
        "iron": 1,
        "coal": 2,
    }
    assert table.view["scores"][0] == 14


def test_highest_score_wins_and_equal_scores_share_a_rank():
    table = Table(3, built={1: ["palace"], 2: ["palace"]}, rounds=1).until(None)
    assert table.state.result().ranks == [3, 1, 1]


def test_income_is_paid_four_times_from_the_round_of_purchase():
    table = Table(row=["mill"]).round(buy("mill"))
    assert table.stock() == (5, 3, 5, 1)
    assert table.until(None).stock()[2:] == (11, 4)
    assert [event["round"] for event in table.seen("income_paid")] == [1, 2, 3, 4]


def test_a_production_line_does_not_run_by_itself():
    assert Table(built={0: ["furnace"]}).round(trade()).stock() == (5, 3, 7, 0)


def test_oldest_cards_are_discarded_until_one_more_than_the_seats_remain():
    table = Table(row=["mill", "pit", "hall", "forge"]).round()
    assert (table.view["row"], table.view["discards"]) == (["pit", "hall", "forge"], ["mill"])
    assert table.round().view["row"] == ["pit", "hall", "forge"]


def test_new_cards_join_on_the_right_before_the_discard():
    table = Table(row=["mill", "pit", "hall", "forge"]).round(buy("mill"))
    assert table.view["row"] == ["hall", "forge", "bridge"]


def test_a_name_means_the_leftmost_copy():
    table = Table(row=["pit", "mill", "pit", "hall"]).planning("buy").step(buy("pit"))
    assert table.view["row"] == ["mill", "pit", "hall"]


def test_first_refill_alternates_from_era_two_and_later_ones_take_era_two_alone():
    table = Table(4).round(buy("shed", "shed"), buy("shed"))
    table.round(buy("shed"), buy("shed"))
    assert [event["added"] for event in table.seen("row_changed")] == [
        ["bridge", "shed", "bridge"],
        ["bridge"] * 2,
    ]


def small_deck(era_one, era_two):
    later = {"bridge": building(era=2, copies=era_two)} if era_two else {}
    return {"shed": building(copies=era_one - 1), "mill": {**DECK["mill"], "copies": 1}, **later}


def test_an_empty_era_one_deck_is_replaced_by_era_two():
    table = Table(row=["mill"], deck=small_deck(4, 9)).round(buy("shed", "shed"))
    assert table.seen("row_changed")[0]["added"] == ["bridge", "bridge"]


def test_the_last_rounds_purchases_are_not_replaced():
    table = Table(deck=small_deck(9, 1), rounds=1).round(buy("shed"))
    assert (len(table.view["row"]), table.view["decks"][1]) == (3, 1)
    assert table.state.result().reason == "last_round"


@pytest.mark.parametrize("era_two", [1, 0])
def test_game_ends_before_income_when_a_refill_takes_the_last_era_two_card_or_finds_none(era_two):
    table = Table(row=["mill"], deck=small_deck(9, era_two)).round(buy("mill"))
    assert table.state.result().reason == "deck_empty"
    assert table.stock() == (5, 3, 3, 0)
    assert table.seen("round_ended")[0]["scores"] == table.state.result().scores


@pytest.mark.parametrize(("era_two", "move"), [(2, buy("shed")), (0, buy())])
def test_game_goes_on_while_no_refill_empties_era_two(era_two, move):
    assert Table(deck=small_deck(9, era_two)).round(move).view["round"] == 2


def test_default_moves_pass_extract_and_take_no_steps():
    table = Table(4, max_workers=5)
    defaults = [
        FURNACE.default_move(table.state.view(0)),
        FURNACE.default_move(table.until("plan").state.view(0)),
    ]
    table.planning("extract", "trade", "produce", "buy")
    for seat in range(4):
        defaults.append(FURNACE.default_move(table.state.view(seat)))
        table.step()
    expected = [PASS, plan("extract"), extract(3, 2), trade(), produce(), buy()]
    assert [move.model_dump() for move in defaults] == expected


def test_the_option_rounds_sets_the_length():
    assert len(Table(rounds=7).until(None).seen("round_ended")) == 7


def test_no_view_depends_on_the_order_of_the_decks():
    state = FURNACE.start(4, 1)
    twin = state.clone()
    twin.reseed(2)
    assert all(
        new != old and Counter(new) == Counter(old) for new, old in zip(twin.decks, state.decks, strict=True)
    )
    assert [twin.view(seat) for seat in range(4)] == [state.view(seat) for seat in range(4)]


def test_resampling_invents_only_the_order_of_the_decks():
    table = Table(4).round(buy("shed"))
    first, second = (FURNACE.resample(table.state.view(0), Random(seed)) for seed in (1, 2))
    assert first.decks != second.decks
    assert list(map(Counter, first.decks)) == list(map(Counter, table.state.decks))
