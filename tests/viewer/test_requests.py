from arena.record.spend import dollars, spend
from arena.record.transcript import Transcript
from arena.viewer.requests import requests_data
from tests.support.results import paid_call, request


def test_every_request_is_shown_and_a_moves_cost_is_what_the_report_counts():
    fault = {"record": "fault", "step": 0, "seat": 0, "reason": "no reply in 60 s", "refused": False}
    records = [
        *(request(0, 0, reserved=0.1), fault | {"request": 0, "kind": "timeout"}),
        *(request(0, 1, reserved=0.1), fault | {"request": 1, "reason": "429", "refused": True}),
        request(0, 2, reserved=0.0431),
        *paid_call(0, 3, 0.0033),
        *paid_call(1, 4, None),
    ]
    data = requests_data(Transcript(records))
    assert [(each["facts"], each["problem"] and each["problem"]["title"]) for each in data["requests"]] == [
        ("$0.1000 assumed", "Failed (timeout)"),
        ("$0.00", "Turned down"),
        ("$0.0431 assumed", "No reply"),
        ("m · 0.1 s · 10 tokens in, 5 out · $0.0033", None),
        ("m · 0.1 s · 10 tokens in, 5 out · cost unknown", None),
    ]
    assert dollars(spend(records[:-2]).cost) == "$0.1464"
    assert data["costs"] == {"0.0": "$0.1464, of which $0.1431 assumed", "0.1": "cost unknown"}
