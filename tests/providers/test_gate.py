import asyncio
import json
import subprocess
import sys
import threading

import httpx
import pytest

from arena.engine.errors import InputError
from arena.errors import Stopped
from arena.providers.gate import Gate
from arena.providers.limits.admission import LocalAdmission
from arena.providers.limits.budget import Budget
from tests.support.model_calls import CHAT_REPLY, QUESTION, Notes, model, until
from tests.support.model_server import ModelServer

COST = (100 * 1 + 2 * 4) / 1e6  # of CHAT_REPLY


@pytest.fixture
def release(respx_mock):
    """No request is answered until this event is set."""
    event = asyncio.Event()

    async def answer(request):
        await event.wait()
        await asyncio.sleep(0)
        return httpx.Response(200, json=CHAT_REPLY)

    respx_mock.post().mock(side_effect=answer)
    return event


def phases(gate):
    return [wait.phase for wait in gate.waits()]


def start(gate, called, number=1, journal=None):
    calls = [gate.call(called, QUESTION, Notes() if journal is None else journal) for _ in range(number)]
    return asyncio.gather(*calls, return_exceptions=True)


def reservation(called):
    return called.greatest_cost(called.body(QUESTION))


def test_a_gate_loads_no_http_client():
    code = "import sys, arena.providers.gate as g; g.Gate(); print({'httpx'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").strip() == "set()"


async def test_a_run_ends_under_the_cap_and_within_one_reservation_of_it(release):
    called, earlier = model(max_tokens=10), 0.5
    cap = earlier + 3.5 * reservation(called)
    gate = Gate(cap, earlier)
    calls = start(gate, called, 64)
    await until(lambda: len(gate.waits()) == 64)
    assert phases(gate) == ["answering"] + ["queued"] * 63
    assert gate.waits()[-1].why == "under a budget, its first call goes alone"
    release.set()
    stops = [outcome for outcome in await calls if isinstance(outcome, Stopped)]
    assert {stop.reason for stop in stops} == {"budget"}
    assert gate.admission.budget.spent == pytest.approx(earlier + (64 - len(stops)) * COST)
    assert cap - reservation(called) < gate.admission.budget.spent <= cap


def test_a_cap_refuses_a_model_of_unknown_price():
    unpriced = model("vllm/m", price=None)
    Gate().check(unpriced)
    with pytest.raises(InputError, match="price of vllm/m is not known"):
        Gate(5).check(unpriced)


async def test_a_reply_with_no_usage_is_charged_its_reservation_and_shown_as_unknown(respx_mock):
    respx_mock.post().respond(json={**CHAT_REPLY, "usage": None})
    gate = Gate(1)
    assert (await gate.call(model(), QUESTION, Notes())).cost is None
    assert gate.admission.budget.spent == reservation(model())


async def test_closing_lets_calls_in_flight_finish_and_stops_the_rest(release):
    gate, notes = Gate(), Notes()
    calls = start(gate, model(max_in_flight=2), 5, notes)
    await until(lambda: len(gate.waits()) == 5)
    assert gate.waits()[-1].why == "at the limit of 2 in flight"
    gate.close("interrupted", "Ctrl-C")
    await until(lambda: phases(gate) == ["answering"] * 2)
    release.set()
    outcomes = await calls
    assert [each.text for each in outcomes[:2]] == ["Hello."] * 2
    assert [each.reason for each in outcomes[2:]] == ["interrupted"] * 3
    assert len(notes) == 4
    with pytest.raises(Stopped, match="Ctrl-C"):
        await gate.call(model(), QUESTION, Notes())


async def test_closing_from_another_thread_wakes_a_call_that_is_backing_off(respx_mock):
    respx_mock.post().respond(429, headers={"retry-after": "5000"})
    gate = Gate()
    calls = start(gate, model(patience=10_000))
    await until(lambda: phases(gate) == ["retrying"])
    [wait] = gate.waits()
    assert (wait.why, wait.faults, wait.retry_in > 4000) == ("HTTP 429", 1, True)
    threading.Thread(target=gate.close, args=("interrupted", "Ctrl-C")).start()
    assert (await calls)[0].reason == "interrupted"


async def test_a_cancelled_call_counts_as_spent_only_if_it_was_sent(release):
    called = model(max_in_flight=1)
    gate = Gate(1)
    calls = [asyncio.create_task(gate.call(called, QUESTION, Notes())) for _ in range(3)]
    await until(lambda: len(gate.waits()) == 3)
    for each in calls:
        each.cancel()
    await asyncio.wait(calls)
    assert (gate.admission.budget.spent, gate.admission.budget.reserved) == (reservation(called), 0)
    release.set()
    assert (await gate.call(called, QUESTION, Notes())).text == "Hello."


async def test_nothing_is_sent_or_charged_if_the_request_cannot_be_written(respx_mock):
    class FullDisk(Notes):
        def sending(self, reserved, room):
            raise Stopped("disk", "full")

    gate = Gate(1)
    with pytest.raises(Stopped, match="full"):
        await gate.call(model(), QUESTION, FullDisk())
    assert (respx_mock.calls.call_count, gate.admission.budget.spent, gate.admission.budget.reserved) == (
        0,
        0,
        0,
    )


async def test_branches_share_limits_but_not_caps_or_closing(release):
    trunk, called = Gate(), model(max_in_flight=1)
    rich, poor, closed = trunk.branch(1), trunk.branch(1e-9), trunk.branch()
    calls = [start(gate, called) for gate in (rich, poor, closed)]
    await until(closed.waits)
    assert phases(rich) + phases(poor) + phases(closed) == ["answering", "queued", "queued"]
    closed.close("interrupted", "closed")
    release.set()
    [[reply], [over], [stopped]] = await asyncio.gather(*calls)
    assert (reply.text, over.reason, stopped.reason) == ("Hello.", "budget", "interrupted")


async def test_admission_can_live_elsewhere_and_hears_only_json(respx_mock):
    respx_mock.post().mock(side_effect=[httpx.Response(429), httpx.Response(200, json=CHAT_REPLY)])
    coordinator, heard = LocalAdmission(Budget(1)), Notes()

    class Proxy:
        def __getattr__(self, name):
            async def forward(*arguments):
                heard.append(name)
                return await getattr(coordinator, name)(*json.loads(json.dumps(arguments)))

            return forward

    await Gate(admission=Proxy()).call(model(), QUESTION, heard)
    assert [each if isinstance(each, str) else type(each).__name__ for each in heard] == [
        *("reserve", "float", "stored", "Fault", "slow_down", "settle"),
        *("reserve", "float", "stored", "Reply", "settle"),
    ]
    assert coordinator.budget.spent == pytest.approx(COST)


async def test_the_server_never_sees_more_in_flight_than_the_limit():
    with ModelServer(hold_after=0) as server:
        gate = Gate()
        calls = start(gate, model(base_url=server.base_url(), max_in_flight=3), 20)
        await asyncio.to_thread(server.wait_for, 3)
        server.set(hold_after=None, latency=0.005)
        replies = await calls
        await gate.aclose()
        assert max(entry["in_flight"] for entry in server.log()) == 3
    assert [reply.ending for reply in replies] == ["finished"] * 20
