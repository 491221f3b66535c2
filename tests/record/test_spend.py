import pytest

from arena.providers.types import usage_of
from arena.record.spend import Spend, dollars, spend, spend_by_seat


def request(number, reserved=1.0, seat=0):
    return {"record": "request", "id": number, "seat": seat, "reserved": reserved}


def call(number, cost=0.25, seat=0, usage=None):
    return {
        "record": "call",
        "request": number,
        "seat": seat,
        "cost": cost,
        "usage": usage or usage_of(100, 10),
    }


def fault(number, refused, **billed):
    return {"record": "fault", "request": number, "seat": 0, "refused": refused, **billed}


def test_a_match_with_no_calls_is_free():
    assert spend([{"record": "move"}]).cost == 0


def test_calls_add_up_and_what_no_call_reported_stays_unknown():
    total = spend([request(0), request(1), call(1), call(0, usage=usage_of(50, 5, cached=20))])
    assert (total.calls, total.input, total.cached, total.output, total.reasoning) == (2, 150, 20, 15, None)
    assert (total.cost, total.assumed) == (0.5, 0)


def test_a_request_with_no_reply_counts_as_spent_unless_it_was_refused():
    total = spend([request(0, 1), fault(0, True), request(1, 2), fault(1, False), request(2, 4)])
    assert (total.cost, total.assumed, total.faults, total.unsettled, total.calls) == (6, 6, 2, 2, 0)


def test_a_billed_fault_counts_at_its_own_cost():
    total = spend([request(0), fault(0, False, cost=0.1, usage=usage_of(9, 1))])
    assert (total.cost, total.input, total.unsettled) == (0.1, 9, 0)


@pytest.mark.parametrize(
    ("unknown", "charged"),
    [
        ([request(1, None), call(1, None)], 0.25),
        ([request(1, None)], 0.25),
        ([request(1, 3), call(1, None, usage=usage_of())], 3.25),
    ],
)
def test_one_unknown_cost_makes_the_total_unknown_but_a_budget_still_has_a_figure(unknown, charged):
    total = spend([request(0), call(0), *unknown])
    assert (total.cost, total.charged) == (None, charged)


def test_matches_in_a_row_equal_the_sum_of_each():
    first, second = [request(0), call(0), request(1, 2)], [request(0), call(0), request(1), call(1)]
    assert spend(first + second) == sum(map(spend, (first, second)), Spend())
    assert spend(first + second).cost == 2.75


def test_each_seat_has_its_own():
    records = [request(0, seat=2), request(1, None), call(0, seat=2), call(1, None), {"record": "result"}]
    assert [each.cost for each in spend_by_seat(records, 3)] == [None, 0, 0.25]


def test_neither_unknown_nor_small_is_shown_as_zero():
    amounts = [None, 0, 1e-7, 0.01234, 1234.5]
    assert [*map(dollars, amounts)] == ["unknown", "$0.00", "<$0.0001", "$0.0123", "$1,234.50"]
