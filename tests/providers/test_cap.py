"""What servers would bill, against the cap, when they count, charge or write as they should not."""

import asyncio

import pytest

from arena.errors import Stopped
from arena.providers.gate import Gate
from arena.providers.types import usage_of
from tests.support.model_calls import CHAT_REPLY, MOCKED, QUESTION, Notes, call, model, respond, wired
from tests.support.model_server import ModelServer
from tests.support.model_wires import PLAYERS, Request, response_for
from tests.support.tournaments import models, run

every_wire = pytest.mark.parametrize("wire", PLAYERS)
both_ways = pytest.mark.parametrize("streamed", [False, True])
LUNA = "gpt-6-luna"


async def spend_all(respx_mock, called, cap, answer):
    """Call, 32 at a time, until the budget stops it. `answer(n)` gives a response and its true cost."""
    bills, gate = [], Gate(cap)

    async def serve(request):
        response, cost = answer(len(bills))
        bills.append(cost)
        await asyncio.sleep(0.001)
        return response

    async def keep_calling():
        while len(bills) < 400:
            await gate.call(called, QUESTION, Notes())

    respx_mock.post().mock(side_effect=serve)
    stops = await asyncio.gather(*(keep_calling() for _ in range(32)), return_exceptions=True)
    assert {getattr(stop, "reason", stop) for stop in stops} == {"budget"}
    return bills, gate, stops[0].message


@both_ways
@pytest.mark.parametrize("fee", [0, 0.001])
async def test_with_the_users_own_key_openrouters_bill_includes_the_vendors(respx_mock, streamed, fee):
    bill = {"cost": fee, "is_byok": True, "cost_details": {"upstream_inference_cost": 0.026}}
    response = CHAT_REPLY | {"usage": CHAT_REPLY["usage"] | bill}
    called = model(f"openrouter/openai/{LUNA}", price=None, max_tokens=2)
    bills, gate, said = await spend_all(
        respx_mock, called, 0.5, lambda _: (respond("chat", response, streamed), 0.026 + fee)
    )
    assert gate.admission.budget.spent == pytest.approx(sum(bills))
    assert 0 < sum(bills) <= 0.5
    assert "for a call that is listed at" in said


@pytest.mark.parametrize(
    ("bill", "cost"),
    [
        ({"cost": 0.03, "is_byok": False, "cost_details": {"upstream_inference_cost": 0.026}}, 0.03),
        ({"cost": 0, "is_byok": True}, None),
        ({"cost": 0}, 0),
        ({"cost": 0, "prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0}, None),
    ],
)
async def test_a_reported_cost_of_zero_is_believed_only_beside_real_counts(respx_mock, bill, cost):
    respx_mock.post().respond(json=CHAT_REPLY | {"usage": CHAT_REPLY["usage"] | bill})
    assert (await call(model("openrouter/some/new-model", price=None))).cost == cost


@every_wire
@both_ways
@pytest.mark.parametrize("tokens", [(0, 0), (100, 0), (0, 9)])
async def test_a_count_of_zero_beside_a_real_reply_is_unknown(respx_mock, wire, streamed, tokens):
    response = response_for(Request(wire, "m", []), "Hello.", tokens=tokens)
    respx_mock.post().mock(respond(wire, response, streamed))
    gate, notes = Gate(1), Notes()
    reply = await gate.call(wired(wire), QUESTION, notes)
    assert (reply.cost, gate.admission.budget.spent) == (None, notes[0])
    assert 0 not in (reply.usage["input"], reply.usage["output"])


@pytest.mark.parametrize(
    ("spec", "asked", "times"),
    [
        (f"openai/{LUNA}", {"service_tier": "priority"}, 2),
        (f"azure/{LUNA}", {"service_tier": "fast"}, 2),
        (f"openai/{LUNA}", {"service_tier": "flex"}, 0.5),
        (f"openai/{LUNA}", {"service_tier": "auto"}, 1),
        ("anthropic/claude-opus-5-5", {"speed": "fast"}, 2),
        ("gemini/gemini-4-hydrogen", {"serviceTier": "PRIORITY"}, 1.8),
    ],
)
def test_the_tier_that_is_asked_for_is_reserved_and_charged(spec, asked, times):
    standard, tiered = model(spec, price=None), model(spec, price=None, extra_body=asked)
    usage, body = usage_of(1000, 1000), b" " * 1000
    assert tiered.cost(usage) == pytest.approx(standard.cost(usage) * times)
    assert tiered.greatest_cost(body) == pytest.approx(standard.greatest_cost(body) * max(1, times))


def test_a_dearer_tier_that_is_not_listed_has_no_price():
    assert model("deepseek/deepseek-flash", price=None, extra_body={"service_tier": "priority"}).price is None


@pytest.mark.parametrize("wire", ["chat", "responses"])
@both_ways
async def test_the_tier_that_served_is_charged_whichever_was_asked_for(respx_mock, wire, streamed):
    def served(tier):
        response = response_for(Request(wire, "m", []), "Hi.", tokens=(1000, 8000))
        return respond(wire, response | {"service_tier": tier}, streamed)

    standard, settings = 1000 * 0.1e-6 + 8000 * 0.5e-6, {"price": None, "api": wire}
    respx_mock.post().mock(served("default"))
    downgraded = await call(model(f"openai/{LUNA}", extra_body={"service_tier": "priority"}, **settings))
    assert downgraded.cost == pytest.approx(standard)
    bills, gate, _ = await spend_all(
        respx_mock, model(f"openai/{LUNA}", **settings), 0.2, lambda _: (served("priority"), 2 * standard)
    )
    assert gate.admission.budget.spent == pytest.approx(sum(bills))
    assert 0.18 < sum(bills) <= 0.2


@pytest.mark.parametrize(
    ("written", "passes"),
    [
        (lambda n: 125_000, False),
        (lambda n: 50 if n == 0 else 125_000, False),
        (lambda n: 190_000 if n % 5 == 4 else 50, False),
        (lambda n: 600_000, True),
        (lambda n: 400_000 if n == 20 else 8000, True),
    ],
    ids=["always", "not at first", "at times", "beyond the cap", "late"],
)
async def test_a_server_that_ignores_the_output_limit_passes_the_cap_by_one_call_at_most(
    respx_mock, caplog, written, passes
):
    def answer(n):
        response = response_for(Request("chat", "m", []), "Hi.", tokens=(100, written(n)))
        return respond("chat", response, True), (100 + 4 * written(n)) / 1e6

    bills, gate, said = await spend_all(respx_mock, model(max_tokens=8000), 2, answer)
    assert gate.admission.budget.spent == pytest.approx(sum(bills))
    assert (sum(bills) > 2) == passes == ("the budget of $2.00 is passed (one call of" in caplog.text)
    assert sum(bills) - max(bills) <= 2
    assert "one call of" in said and "where 8,000 were allowed" in caplog.text
    assert caplog.text.count("ignores max_tokens") == 1


async def test_several_new_models_together_pass_the_cap_by_one_call_at_most(respx_mock):
    async def serve(request):
        await asyncio.sleep(0.001)
        return respond("chat", response_for(Request("chat", "m", []), "Hi.", tokens=(100, 600_000)), True)

    route, gate = respx_mock.post().mock(side_effect=serve), Gate(2)
    calls = (gate.call(model(f"openai/{name}"), QUESTION, Notes()) for name in "abc")
    _, *stops = await asyncio.gather(*calls, return_exceptions=True)
    assert route.call_count == 1
    assert all("one call of openai/a cost $2.40" in stop.message for stop in stops)


async def test_an_overrun_raises_the_money_and_the_room_that_later_calls_reserve(respx_mock):
    respx_mock.post().respond(json=response_for(Request("chat", "m", []), "four" * 5000) | {"usage": None})
    gate, asked = Gate(), []
    journal = Notes()
    journal.sending = lambda reserved, room: asked.append((reserved, room))
    for _ in range(2):
        await gate.call(model(max_tokens=100), QUESTION, journal)
    (_, small), (reserved, room) = asked
    assert small < 20_000 < room and reserved > 5000 * 4e-6


async def test_a_model_that_keeps_to_its_limits_soon_goes_as_wide_as_the_money_allows(respx_mock):
    in_flight = []

    async def serve(request):
        in_flight.append([wait.phase for wait in gate.waits()].count("answering"))
        await asyncio.sleep(0.001)
        return respond("chat", CHAT_REPLY, False)

    respx_mock.post(url__startswith=MOCKED).mock(side_effect=serve)
    gate, called = Gate(1), model(max_tokens=100)
    await asyncio.gather(*(gate.call(called, QUESTION, Notes()) for _ in range(100)))
    assert in_flight[:2] == [1, 1] and max(in_flight) > 50


@pytest.mark.slow
def test_a_tournament_heeds_what_its_test_calls_showed(tmp_path):
    with ModelServer(output_tokens=100_000) as server:
        plan = {"games": ["furnace"], "blocks": 8, "seed": 1, "budget": 2, "players": models(server, "ab")}
        outcome = run(plan, tmp_path / "run")
        billed = sum(entry["billed"] for entry in server.log())
    assert outcome.spent == pytest.approx(billed) and billed <= 2
    assert isinstance(outcome.stopped, Stopped) and "ignores max_tokens" in outcome.stopped.message
