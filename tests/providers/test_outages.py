"""Faults that last, and connections that never finish."""

import asyncio
import socket
from time import monotonic

import httpx
import pytest

from arena.errors import Stopped
from arena.providers import retry
from arena.providers.gate import Gate
from arena.providers.types import Question
from tests.support.model_calls import CHAT_REPLY, QUESTION, Notes, call, model, until
from tests.support.model_server import ModelServer


@pytest.mark.parametrize(
    ("fault", "timeout", "said"),
    [
        ("stall", 0.2, "timed out after 0.2 s"),
        ("endless", 0.2, "timed out after 0.2 s"),
        ("flood", 200, "passed 8,000,000 bytes"),
        ("drop", 200, "connection lost"),
    ],
)
async def test_a_response_that_never_ends_is_given_up_and_counts_as_spent(fault, timeout, said):
    with ModelServer(faults=1, fault_kinds=[fault]) as server:
        gate, notes = Gate(), Notes()
        called = model(base_url=server.base_url(), timeout=timeout, patience=0)
        with pytest.raises(Stopped, match=said):
            await gate.call(called, QUESTION, notes)
        await gate.aclose()
    assert gate.admission.budget.spent == notes[0] > 0


async def test_a_server_that_was_never_reached_is_given_up_sooner(monkeypatch):
    monkeypatch.setattr(retry, "_PATIENCE_IF_NEVER_REACHED", 0.01)
    with socket.socket() as never_listening:
        never_listening.bind(("127.0.0.1", 0))
        called = model(base_url=f"http://127.0.0.1:{never_listening.getsockname()[1]}", patience=None)
        notes = Notes()
        with pytest.raises(Stopped, match=r"cannot connect.*check that the server is running"):
            await call(called, journal=notes)
    assert [fault.refused for fault in notes[1::2]] == [True] * 4


async def test_retry_after_is_obeyed(respx_mock):
    times = []

    def answer(request):
        times.append(monotonic())
        limited = httpx.Response(429, headers={"retry-after": "0.2"})
        return limited if len(times) == 1 else httpx.Response(200, json=CHAT_REPLY)

    respx_mock.post().mock(side_effect=answer)
    await call(model())
    assert times[1] - times[0] >= 0.19


async def test_hundreds_of_queued_calls_stop_with_the_first_and_another_provider_goes_on(respx_mock):
    dead = respx_mock.post(host="dead.invalid").respond(503)
    respx_mock.post(host="models.invalid").respond(json=CHAT_REPLY)
    gate = Gate()
    failing = model(base_url="https://dead.invalid", patience=0.05, calls_per_minute=1200)
    doomed = [asyncio.create_task(gate.call(failing, QUESTION, Notes())) for _ in range(300)]
    assert (await gate.call(model(), QUESTION, Notes())).text == "Hello."
    stops = await asyncio.gather(*doomed, return_exceptions=True)
    assert {stop.reason for stop in stops} == {"outage"}
    assert dead.call_count < 10
    assert (await gate.call(model(), QUESTION, Notes())).text == "Hello."


async def test_one_trial_at_a_time_finds_out_that_a_model_is_back(respx_mock):
    route = respx_mock.post().respond(402)
    gate, back = Gate(), asyncio.Event()
    with pytest.raises(Stopped):
        await gate.call(model(), QUESTION, Notes())

    async def answer(request):
        await back.wait()
        return httpx.Response(200, json=CHAT_REPLY)

    route.mock(side_effect=answer)
    trial = asyncio.create_task(gate.call(model(), QUESTION, Notes()))
    await until(gate.waits)
    with pytest.raises(Stopped, match="add credit"):
        await gate.call(model(), QUESTION, Notes())
    back.set()
    await trial
    assert len(await asyncio.gather(*(gate.call(model(), QUESTION, Notes()) for _ in range(2)))) == 2


async def test_a_request_that_always_fails_stops_alone(respx_mock):
    respx_mock.post().mock(
        side_effect=lambda sent: httpx.Response(500 if b"Poison" in sent.content else 200, json=CHAT_REPLY)
    )
    gate, called = Gate(), model(patience=0.3)
    poisoned = asyncio.create_task(gate.call(called, Question("Poison", "", "Now."), Notes()))
    while not poisoned.done():
        await gate.call(called, QUESTION, Notes())
        await asyncio.sleep(0)
    with pytest.raises(Stopped, match="failed one request in"):
        await poisoned
    assert len(await asyncio.gather(*(gate.call(called, QUESTION, Notes()) for _ in range(2)))) == 2


async def test_two_slow_failures_are_not_yet_an_outage(respx_mock):
    responses = iter([httpx.Response(500), httpx.Response(500), httpx.Response(200, json=CHAT_REPLY)])

    async def slowly(request):
        await asyncio.sleep(0.03)
        return next(responses)

    respx_mock.post().mock(side_effect=slowly)
    assert (await call(model(patience=0.01))).text == "Hello."


async def test_a_proxy_that_cannot_be_used_is_a_clear_stop(monkeypatch, respx_mock):
    monkeypatch.setenv("https_proxy", "gopher://me:password@proxy.invalid")
    with pytest.raises(Stopped, match="cannot set up a connection") as stop:
        await call(model())
    assert "password" not in str(stop.value)
