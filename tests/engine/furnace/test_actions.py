"""The four action cards, the buildings' effects, and the menus and previews that go with them."""

from itertools import product

import pytest

from arena.engine.errors import IllegalMove
from arena.engine.furnace.game import FURNACE
from arena.engine.menu import offers
from tests.support.furnace_table import Table, buy, extract, produce, trade


def after(move, **table):
    return Table(**table).planning(move["type"]).step(move)


def refusal(move, **table):
    return Table(**table).planning(move["type"]).refusal(move)


def test_each_extracting_worker_takes_one_iron_or_one_coal():
    assert after(extract(4, 2)).stock() == (9, 5, 7, 0)


@pytest.mark.parametrize("workers", [2, 3])
@pytest.mark.parametrize(
    "move", [extract(2, 1), trade(*["sell_iron"] * 3), produce(*["furnace"] * 3), buy(*["shed"] * 3)]
)
def test_a_card_has_exactly_max_workers(move, workers):
    table = Table(built={0: ["furnace"]}, max_workers=workers).planning(move["type"])
    if workers == 2:
        assert table.refusal(move) == "too_many_workers"
    else:
        assert table.step(move).stock() != (5, 3, 7, 0)


@pytest.mark.parametrize("move", [extract(0, 0), trade(), produce(), buy()])
def test_a_seat_may_do_nothing(move):
    assert after(move).stock() == (5, 3, 7, 0)


@pytest.mark.parametrize(
    ("step", "stock"),
    [("sell_coal", (5, 2, 9)), ("buy_coal", (5, 4, 5)), ("sell_iron", (4, 3, 8)), ("buy_iron", (6, 3, 4))],
)
def test_coal_trades_at_two_and_iron_sells_for_one_and_costs_three(step, stock):
    assert after(trade(step)).stock()[:3] == stock


def test_exchanges_are_paid_for_in_order():
    stocks = {0: (0, 1, 1)}
    assert after(trade("sell_coal", "buy_iron"), stocks=stocks).stock() == (1, 0, 0, 0)
    assert refusal(trade("buy_iron", "sell_coal"), stocks=stocks) == "cannot_pay"


def test_one_worker_runs_one_building_and_it_may_run_again():
    assert after(produce("furnace", "furnace"), built={0: ["furnace", "forge"]}).stock() == (3, 3, 11, 0)


def test_one_steps_output_feeds_the_next():
    table = {"built": {0: ["bloomery", "forge"]}, "stocks": {0: (0, 1, 0)}}
    assert after(produce("bloomery", "forge"), **table).stock() == (1, 0, 0, 3)
    assert refusal(produce("forge", "bloomery"), **table) == "cannot_pay"


@pytest.mark.parametrize("name", ["furnace", "mill", "nonsense"])
def test_only_the_seats_own_production_lines_run(name):
    assert refusal(produce(name), built={0: ["mill"], 1: ["furnace"]}) == "no_line"


def test_a_bought_building_is_paid_for_and_takes_the_leftmost_empty_column():
    table = after(buy("furnace", "shed"), row=["furnace"], built={0: ["hall"]})
    assert (table.buildings(), table.stock()) == (["hall", "furnace", "shed"], (5, 3, 3, 0))


def test_a_cost_may_be_in_iron_and_coal():
    assert Table().round(buy("shed")).round(buy("bridge")).stock() == (3, 2, 5, 0)


def test_a_card_is_sold_once():
    table = Table(row=["pit"]).planning("buy", "buy")
    assert table.refusal(buy("pit", "pit")) == "not_in_row"
    assert table.step(buy("pit")).refusal(buy("pit"), seat=1) == "not_in_row"


def test_a_factory_has_four_columns():
    assert len(after(buy(*["shed"] * 4)).buildings()) == 4
    assert refusal(buy("shed", "shed"), built={0: ["shed"] * 3}) == "factory_full"


def test_a_move_with_a_bad_last_step_changes_nothing():
    table = Table(row=["palace", "manor"]).planning("buy")
    before = table.view
    with pytest.raises(
        IllegalMove, match=r"manor costs you \$5, and by then you hold 5 iron, 3 coal and \$2"
    ):
        table.step(buy("palace", "manor"))
    assert table.view == before


@pytest.mark.parametrize(
    ("move", "mined"), [(extract(4, 2), (6, 3)), (extract(1, 5), (2, 6)), (extract(0, 6), (0, 7))]
)
def test_in_a_richer_mine_the_first_workers_take_two(move, mined):
    assert after(move, built={0: ["pit", "colliery"]}, stocks={0: (0, 0, 0)}).stock()[:2] == mined


def test_better_rates_add_up_and_buying_costs_at_least_a_dollar():
    table = Table(built={0: ["wharf", "wharf", "depot"], 1: ["shop", "scrap_yard"]})
    assert [factory["rates"] for factory in table.view["factories"]] == [
        {"sell_iron": 1, "sell_coal": 14, "buy_iron": 3, "buy_coal": 1},
        {"sell_iron": 5, "sell_coal": 2, "buy_iron": 1, "buy_coal": 2},
    ]
    assert table.round(trade("sell_coal", "buy_coal")).stock() == (5, 3, 20, 0)


def test_a_discount_counts_from_the_next_building_and_never_pays_out():
    assert after(buy("sawmill", "furnace", "shed"), row=["sawmill", "furnace"]).stock()[2] == 7 - 1 - 1 - 0
    assert after(buy("furnace", "sawmill"), row=["sawmill", "furnace"]).stock()[2] == 7 - 3 - 1


def test_tokens_for_buying_are_given_once():
    assert after(buy("hall"), row=["hall"]).until(None).stock()[3] == 2


def test_points_for_other_buildings_and_other_lines():
    table = Table(built={0: ["village", "shed", "shed"], 1: ["school", "furnace", "forge", "shed"]})
    assert [factory["parts"]["buildings"] for factory in table.view["factories"]] == [3 + 2 * 2, 8 + 3 * 2]


def every_move(action, names):
    if action == "extract":
        return [extract(iron, coal) for iron, coal in product(range(6), repeat=2)]
    make = {"trade": trade, "produce": produce, "buy": buy}[action]
    return [make(*steps) for length in range(5) for steps in product(names, repeat=length)]


def is_legal(table, move):
    try:
        table.state.check(0, FURNACE.read_answer(move))
    except IllegalMove:
        return False
    return True


@pytest.mark.parametrize("stock", [(0, 0, 0), (1, 0, 0), (0, 1, 4), (3, 2, 5), (9, 9, 20)])
@pytest.mark.parametrize(
    ("action", "names"),
    [
        ("extract", []),
        ("trade", ["sell_iron", "sell_coal", "buy_iron", "buy_coal"]),
        ("produce", ["bloomery", "forge"]),
        ("buy", ["sawmill", "palace", "furnace", "shed"]),
    ],
)
def test_a_menu_holds_every_legal_move_and_no_needless_step_or_length(action, names, stock):
    built = {0: ["bloomery", "forge"]}
    table = Table(row=["sawmill", "palace", "furnace"], stocks={0: stock}, built=built, max_workers=3)
    menu = table.planning(action).state.view(0)["menu"]
    legal = [move for move in every_move(action, names) if is_legal(table, move)]
    offered = [move for move in every_move(action, names) if offers(menu, move)]
    assert all(move in offered for move in legal)
    if action == "extract":
        assert offered == legal
    else:
        lists = [[move.get("steps", move.get("buildings")) for move in moves] for moves in (legal, offered)]
        assert len({max(map(len, each)) for each in lists}) == 1
        assert set().union(*lists[0]) == set().union(*lists[1])


@pytest.mark.parametrize("move", [extract(5, 1), trade("sell_coal"), produce("forge"), buy("hall", "shed")])
def test_a_preview_is_what_the_move_then_does(move):
    table = Table(row=["hall"], built={0: ["forge", "pit"]}).planning(move["type"])
    preview = FURNACE.preview(table.state.view(0), FURNACE.read_move(move))
    table.step(move)
    assert preview == {**table.view["factories"][0], "change": table.seen()[-1]["change"]}


def test_a_preview_refuses_what_the_rules_refuse_and_is_only_for_the_seat_that_acts():
    table, move = Table(), FURNACE.read_move(buy("palace"))
    assert FURNACE.preview(table.state.view(0), move) is None
    table.planning("buy", "buy")
    assert FURNACE.preview(table.state.view(1), move) is FURNACE.preview(table.view, move) is None
    with pytest.raises(IllegalMove, match="not in the row"):
        FURNACE.preview(table.state.view(0), move)
