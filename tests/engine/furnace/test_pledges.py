import pytest

from tests.support.furnace_table import PASS, Table, buy, extract, plan

RICH = {0: (0, 0, 20, 0), 1: (0, 0, 20, 0)}


def leave(building, move=PASS, to=()):
    return {**move, "pledge": {"type": "leave", "building": building}, "to": list(to)}


def outcomes(table, seat=None):
    return [event["outcome"] for event in table.seen("pledge_settled", seat=seat)]


@pytest.mark.parametrize(
    ("first", "second", "outcome"),
    [
        (extract(1, 1), buy("forge"), "broken"),
        (extract(1, 1), buy("mill"), "kept"),
        (extract(1, 1), extract(1, 1), "kept"),
        (buy("forge"), buy("mill"), "void"),
    ],
)
def test_leaving_a_building_is_settled_at_the_seats_turn(first, second, outcome):
    table = Table(row=["forge", "mill"], stocks=RICH).step({1: leave("forge")})
    assert outcomes(table.round(first, second)) == [outcome]


def test_a_default_plan_voids_the_promise():
    table = Table(row=["forge"]).step({0: leave("forge")}).until("plan").step(defaulted=[0])
    assert outcomes(table.step()) == ["void"]


def test_only_those_who_heard_a_promise_see_it_broken():
    table = Table(3, row=["forge"], stocks=RICH).step({0: leave("forge", to=[1])}).round(buy("forge"))
    assert [outcomes(table, seat) for seat in (0, 1, 2, None)] == [["broken"], ["broken"], [], []]


def test_a_promise_made_with_the_purchase_is_broken():
    table = Table(row=["forge"], stocks=RICH).until("plan").step({0: plan("buy")})
    assert outcomes(table.step(leave("forge", buy("forge")))) == ["broken"]


def test_a_promise_needs_a_building_in_the_row_and_a_turn_to_come():
    assert Table(row=["forge"]).refusal(leave("mill")) == "bad_pledge"
    table = Table().until("execute").step()
    assert [bool(table.state.view(seat)["pledge_menu"]) for seat in (0, 1)] == [False, True]
