"""Announcements, trades between seats, and the options that govern them."""

from itertools import product

import pytest

from arena.engine.errors import InputError
from arena.engine.furnace.game import FURNACE
from arena.engine.menu import offers
from tests.support.furnace_table import PASS, Table, accept, announce, buy, plan, propose, reject

IRON_FOR_DOLLARS = propose(1, (2, 0, 0), (0, 0, 3))


def trading(seats=2, **table):
    return Table(seats, trading=True, **table)


def outcomes(table, kind):
    return [event["outcome"] for event in table.seen(kind)]


@pytest.mark.parametrize(
    ("options", "talks"),
    [
        ({}, 2),
        ({"trading": "true"}, 3),
        ({"talk": "none"}, 0),
        ({"talk": "none", "talk_rounds": 3}, 0),
        ({"talk": "none", "trading": True}, 3),
        ({"talk_rounds": 0}, 0),
        ({"talk_rounds": 2, "trading": True}, 2),
    ],
)
def test_the_number_of_talks_follows_the_options(options, talks):
    table = Table(**options).until("plan")
    assert table.state.step == table.view["options"]["talk_rounds"] == talks
    assert FURNACE.setup(2, table.view["options"]).plain_options == table.view["options"]


def test_trading_needs_two_talks():
    with pytest.raises(InputError, match=r"talk_rounds: .* set it to 2 or more"):
        FURNACE.setup(2, {"trading": True, "talk_rounds": 1})


def test_a_silent_table_has_no_announcements():
    table = trading(talk="none")
    assert table.legal(0) == {"propose_trade", "pass"}
    assert table.refusal(announce("buy")) == "wrong_time"


def test_seats_trade_only_with_the_option():
    table = Table()
    assert table.legal(0) == {"announce", "pass"}
    assert table.refusal(IRON_FOR_DOLLARS) == table.refusal(accept(1)) == "wrong_time"


def test_an_announcement_is_public_and_binds_nobody():
    table = Table(3).step({0: announce("buy"), 1: announce("buy")})
    assert [event["seat"] for event in table.seen("announced")] == [0, 1]
    assert outcomes(table.planning("buy", "trade"), "announcement_settled") == ["kept", "broken"]


def test_only_the_last_announcement_of_the_round_counts():
    table = Table().step({0: announce("buy"), 1: announce("trade")}).step({0: announce("trade"), 1: PASS})
    assert outcomes(table.planning("trade", "trade").until(None), "announcement_settled") == ["kept", "kept"]


@pytest.mark.parametrize("said", ["buy", "extract"])
def test_a_default_plan_makes_an_announcement_void(said):
    table = Table().step(announce(said)).until("plan").step(defaulted=[0])
    assert outcomes(table, "announcement_settled") == ["void"]


def test_an_announcement_names_only_buildings_to_buy_from_the_row():
    table = Table(4, row=["pit"])
    assert table.refusal(announce("produce", "pit")) == "not_buying"
    assert (
        table.refusal(announce("buy", "mill")) == table.refusal(announce("buy", "pit", "pit")) == "not_in_row"
    )
    assert table.refusal(announce("buy", *["shed"] * 5)) == "factory_full"


def test_a_named_building_is_kept_broken_or_blocked_by_an_earlier_buyer():
    table = Table(row=["pit", "hall", "mill"]).step({1: announce("buy", "pit", "hall", "mill")})
    settled = table.round(buy("pit"), buy("hall")).seen("building_settled")
    assert [(event["building"], event["outcome"], event["by"]) for event in settled] == [
        ("pit", "blocked", 0),
        ("hall", "kept", None),
        ("mill", "broken", None),
    ]


def test_a_named_building_is_not_blocked_while_a_copy_is_left():
    table = Table(row=["pit", "pit"]).step({1: announce("buy", "pit", "pit")}).round(buy("pit"), buy())
    assert outcomes(table, "building_settled") == ["broken", "blocked"]


def test_a_named_building_is_broken_by_another_plan_and_void_by_a_default_move():
    named = announce("buy", "pit")
    table = Table(3, row=["pit"]).step({0: named, 1: named, 2: named})
    table.until("plan").step({0: plan("trade"), 1: plan("buy")}, defaulted=[2])
    table.step().step(defaulted=[1]).step()
    assert outcomes(table, "building_settled") == ["broken", "void", "void"]


def test_an_accepted_trade_is_public_and_carried_out_at_once():
    table = trading().step(IRON_FOR_DOLLARS)
    assert table.view["proposals"][0]["give"]["iron"] == 2 and table.stock(0) == (5, 3, 7, 0)
    table.step({1: accept(1)})
    assert (table.stock(0), table.stock(1)) == ((3, 3, 10, 0), (7, 3, 4, 0))
    assert table.refusal(accept(1), seat=1) == "no_proposal"


def test_a_rejected_proposal_is_gone():
    table = trading().step(IRON_FOR_DOLLARS).step({1: reject(1)})
    assert len(table.seen("trade_rejected")) == 1 and table.stock(0) == (5, 3, 7, 0)
    assert table.refusal(accept(1), seat=1) == "no_proposal"


def test_only_the_seat_addressed_answers_and_only_in_a_later_talk():
    table = trading(3)
    assert table.refusal(accept(1), seat=1) == "no_proposal"
    table.step(IRON_FOR_DOLLARS)
    assert table.refusal(accept(1), seat=0) == table.refusal(reject(1), seat=2) == "no_proposal"
    assert table.refusal(accept(2), seat=1) == "no_proposal"


def test_a_proposal_expires_with_the_rounds_talk():
    table = trading().step(IRON_FOR_DOLLARS).round()
    assert len(table.seen("trade_expired")) == 1
    assert table.refusal(accept(1), seat=1) == "no_proposal"


@pytest.mark.parametrize(
    ("move", "code"),
    [
        (propose(1, (0, 0, 0), (1, 0, 0)), "one_sided"),
        (propose(1, (1, 0, 0), (0, 0, 0)), "one_sided"),
        (propose(1, (6, 0, 0), (0, 1, 0)), "cannot_pay"),
        (propose(0, (1, 0, 0), (0, 1, 0)), "bad_partner"),
        (propose(2, (1, 0, 0), (0, 1, 0)), "bad_partner"),
        (propose(1, (1, 0, 0), (0, 100, 0)), "too_much"),
    ],
)
def test_a_proposal_goes_both_ways_to_another_seat_and_can_be_paid(move, code):
    assert trading().refusal(move) == code


def test_the_menu_allows_exactly_the_legal_proposals():
    table = trading(stocks={0: (1, 0, 2)})
    menu = table.state.view(0)["menu"]
    for give, take in product(product(range(3), repeat=3), [(0, 0, 0), (0, 99, 0), (1, 1, 1)]):
        legal = any(give) and any(take) and give[0] <= 1 and give[1] == 0
        assert offers(menu, propose(1, give, take)) == legal


def test_nobody_proposes_in_the_last_talk():
    table = trading().step().step()
    assert "propose_trade" not in table.legal(0)
    assert table.refusal(IRON_FOR_DOLLARS) == "last_talk"


def test_a_new_proposal_replaces_only_the_same_seats_to_the_same_partner():
    table = trading(3).step({0: IRON_FOR_DOLLARS, 1: propose(0, (1, 0, 0), (0, 1, 0)), 2: IRON_FOR_DOLLARS})
    table.step({0: propose(1, (3, 0, 0), (0, 0, 3)), 2: propose(0, (1, 0, 0), (0, 1, 0))})
    assert [terms["proposal"] for terms in table.view["proposals"]] == [2, 3, 4, 5]
    assert [event["replaces"] for event in table.seen("trade_proposed")] == [None, None, None, 1, None]


def test_a_trade_fails_if_either_seat_can_no_longer_pay():
    table = (
        trading(3, talk_rounds=4)
        .step(propose(1, (4, 0, 0), (0, 0, 1)))
        .step(propose(2, (4, 0, 0), (0, 9, 0)))
    )
    table.step({1: accept(1), 2: accept(2)})
    assert [event["short"] for event in table.seen("trade_failed")] == [[0, 2]]
    assert (table.stock(0), table.stock(2)) == ((0, 2, 7, 0), (4, 2, 6, 0))


def test_an_answer_to_a_replaced_proposal_lapses_and_only_its_seat_hears():
    again = propose(1, (1, 0, 0), (0, 0, 3))
    table = trading().step(IRON_FOR_DOLLARS).step({0: again, 1: accept(1, say="Deal!")})
    silent = trading().step(IRON_FOR_DOLLARS).step({0: again})
    assert [event["reason"] for event in table.seen("lapsed", seat=1)] == ["proposal_replaced"]
    assert (table.seen(seat=0), table.state.view(0)) == (silent.seen(seat=0), silent.state.view(0))


def test_answers_apply_in_turn_order_so_an_earlier_acceptance_beats_a_replacement():
    table = trading().step({1: propose(0, (1, 0, 0), (0, 1, 0))})
    table.step({0: accept(1), 1: propose(0, (1, 0, 0), (0, 2, 0))})
    assert table.stock(0) == (6, 2, 7, 0)


def test_a_proposal_lapses_if_an_earlier_acceptance_took_its_goods():
    table = trading().step({1: propose(0, (5, 0, 0), (0, 1, 0))})
    table.step({0: accept(1), 1: propose(0, (1, 0, 0), (0, 1, 0))})
    assert [event["reason"] for event in table.seen("lapsed", seat=1)] == ["cannot_pay"]
    assert table.view["proposals"] == []


def test_speech_goes_beside_any_move_and_a_whisper_reaches_only_its_seats():
    table = Table(3).step(announce("buy", say="Psst", to=[1])).until("plan")
    table.step({**plan("buy"), "say": "Chosen."}).step({**buy(), "say": "Nothing."})
    assert [event["say"] for event in table.seen("speech", seat=1)] == ["Psst", "Chosen.", "Nothing."]
    assert [event["say"] for event in table.seen("speech", seat=2)] == ["Chosen.", "Nothing."]
