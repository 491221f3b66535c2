"""Which responses are tried again, which stop the match, and which are the model's own refusal."""

import json
from email.utils import formatdate
from time import time

import httpx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.errors import Stopped
from arena.providers.transport.faults import blocked_prompt, error_in, fault_of
from arena.providers.types import Fault, Reply
from arena.providers.wires import anthropic, chat, gemini, ollama, responses
from tests.support.model_calls import CHAT_REPLY, KEY, Notes, call, model
from tests.support.model_wires import Request, response_for

GOOD = httpx.Response(200, json=CHAT_REPLY)


def error(status, headers=None, /, **fields):
    return httpx.Response(status, json={"error": {"message": "No.", **fields}}, headers=headers)


def quota(name):
    return error(429, details=[{"violations": [{"quotaId": name}]}])


@pytest.mark.parametrize(
    ("response", "reason", "mend"),
    [
        (error(401), "key", "check the key in TEST_KEY"),
        (error(403), "key", "TEST_KEY"),
        (error(400, details=[{"reason": "API_KEY_INVALID"}]), "key", "TEST_KEY"),
        (error(402), "billing", "add credit"),
        (error(429, type="insufficient_quota"), "billing", "add credit"),
        (error(429, code="project_spend_limit_exceeded"), "billing", "add credit"),
        (error(429, details={"error_code": "enforced_spend_limit_reached"}), "billing", "add credit"),
        (error(400, message="Your credit balance is too low"), "billing", "add credit"),
        (error(400, status="FAILED_PRECONDITION", message="Enable billing"), "billing", "add credit"),
        (quota("RequestsPerDayPerProject"), "billing", "quota"),
        (error(429, details=[{"violations": [{"quotaValue": "0"}]}]), "billing", "quota"),
        (error(200, code=402), "billing", "add credit"),
        (error(400, code="context_length_exceeded"), "context", "larger context"),
        (error(400, message="prompt is too long: 9 > 8"), "context", "larger context"),
        (error(400, message="exceeds the maximum number of tokens allowed"), "context", "larger context"),
        (error(500, type="exceed_context_size_error"), "context", "larger context"),
        (
            httpx.Response(400, json={"error": "the input length exceeds the context length"}),
            "context",
            "larger",
        ),
        (error(404), "request", "the model's name"),
        (error(400, message="Invalid schema"), "request", "try output_mode json"),
        (error(501), "request", "its address"),
        (error(500, {"x-should-retry": "false"}), "request", "its address"),
        (httpx.Response(308, headers={"location": "https://elsewhere.invalid"}), "request", "its address"),
        (error(429, {"retry-after": "3600"}), "outage", "asks to wait 60 min"),
    ],
)
async def test_a_lasting_fault_is_never_tried_again(respx_mock, response, reason, mend):
    route = respx_mock.post().mock(side_effect=[response, GOOD])
    notes = Notes()
    with pytest.raises(Stopped, match=mend) as stop:
        await call(model(), journal=notes)
    assert (stop.value.reason, route.call_count) == (reason, 1)
    assert notes[1].refused


@pytest.mark.parametrize(
    ("failure", "free"),
    [
        *[(error(status), True) for status in (408, 409, 429, 500, 502, 503, 529)],
        (error(504), False),
        (quota("RequestsPerMinutePerProject"), True),
        (error(402, {"retry-after": "0"}, metadata={"limit_source": "openrouter_in_flight_budget"}), True),
        (error(400, {"x-should-retry": "true"}), True),
        (error(200, code=502), True),
        (httpx.Response(200, json={"choices": [{"error": {"code": 502}}], "usage": {"cost": 1}}), False),
        (httpx.Response(200, json={"choices": None}), False),
        (httpx.Response(200, json=[]), False),
        (httpx.Response(200, text='{"choices": [{"mess'), False),
        (httpx.Response(200, text="[" * 100_000), False),
        (httpx.Response(200, text="<html>Sign in</html>"), False),
        (httpx.Response(502, text="<html><title>Bad gateway</title></html>"), True),
        (httpx.ConnectError("refused"), True),
        (httpx.ReadError("reset"), False),
        (httpx.RemoteProtocolError("closed"), False),
    ],
)
async def test_a_passing_fault_is_tried_again_and_is_free_only_if_refused(respx_mock, failure, free):
    respx_mock.post().mock(side_effect=[failure, GOOD])
    notes = Notes()
    reply = await call(model(patience=1), journal=notes)
    assert [type(note) for note in notes] == [float, Fault, float, Reply]
    assert (notes[1].refused, reply.text) == (free, "Hello.")


@pytest.mark.parametrize(
    ("provider", "wire", "broken"),
    [
        ("deepseek", "chat", {"choices": [{"message": {"content": "{"}, "finish_reason": "aborted"}]}),
        ("anthropic", "anthropic", {"stop_reason": "schema_enforcement_failed"}),
        ("gemini", "gemini", {"candidates": [{"finishReason": "MALFORMED_RESPONSE"}]}),
        ("ollama", "ollama", {"message": None}),
    ],
)
async def test_a_reply_that_the_provider_spoiled_is_paid_for_and_asked_again(
    respx_mock, provider, wire, broken
):
    good = response_for(Request(wire, "m", ["four" * 100]), "Hello.")
    respx_mock.post().mock(side_effect=[httpx.Response(200, json=each) for each in (good | broken, good)])
    notes = Notes()
    reply = await call(model(f"{provider}/m"), journal=notes)
    assert reply.text == "Hello."
    assert notes[1].cost == reply.cost > 0


@pytest.mark.parametrize(
    "response",
    [
        error(400, code="content_filter"),
        error(400, code="cyber_policy"),
        error(403, metadata={"reasons": []}),
    ],
)
async def test_a_blocked_prompt_is_an_ending_of_its_own_and_no_fault(respx_mock, response):
    respx_mock.post().mock(response)
    reply = await call(model())
    assert (reply.ending, reply.cost) == ("blocked", 0)


@pytest.mark.parametrize(
    ("headers", "data", "seconds"),
    [
        ({"retry-after-ms": "1500", "retry-after": "9"}, None, 1.5),
        ({"retry-after": "0.25"}, None, 0.25),
        ({}, {"error": {"details": [{"retryDelay": "14s"}]}}, 14),
        ({"retry-after": "-3"}, None, 0),
        ({"retry-after": "nan"}, None, None),
        ({"retry-after": "soon"}, None, None),
    ],
)
def test_how_long_a_provider_asks_to_wait(headers, data, seconds):
    assert fault_of(429, headers, data, "").retry_after == seconds


def test_the_wait_may_be_a_date():
    headers = {"retry-after": formatdate(time() + 1000, usegmt=True)}
    assert 900 < fault_of(429, headers, None, "").retry_after <= 1000


@pytest.mark.parametrize(
    "echo",
    [KEY, KEY.replace("/", "\\/"), KEY.replace("+", "%2B"), "".join(f"\\u{ord(each):04x}" for each in KEY)],
)
async def test_an_echoed_key_is_scrubbed_however_it_is_written(respx_mock, echo):
    choice = {"message": {"content": f'{{"say": "{echo}"}}', "reasoning": echo}}
    respx_mock.post().respond(json={"model": echo, "choices": [choice]})
    reply = await call(model())
    assert (json.loads(reply.text)["say"], reply.reasoning, reply.model) == ("[key]",) * 3


@pytest.mark.parametrize("padding", [0, 290])
async def test_an_error_is_one_short_plain_line_with_no_part_of_the_key(respx_mock, padding):
    respx_mock.post().mock(error(401, message=f"\x1b[2J\n{'x' * padding}{KEY} {'y' * 5000}"))
    with pytest.raises(Stopped) as stop:
        await call(model())
    assert str(stop.value).isprintable() and len(str(stop.value)) < 450
    assert KEY[:4] not in str(stop.value) + repr(stop.value.__context__.args) + repr(model())


async def test_half_a_surrogate_pair_in_a_reply_can_be_stored(respx_mock):
    respx_mock.post().respond(text='{"choices": [{"message": {"content": "a\\ud83d"}}]}')
    assert (await call(model())).text == "a?"


NAMES = (
    "choices message content finish_reason usage prompt_tokens completion_tokens cost error code details "
    "type text candidates parts finishReason usageMetadata promptTokenCount stop_reason eval_count "
    "delta content_block response output status done"
)
WORDS = ["", "text", "length", "message_delta", "content_block_start", "response.completed"]
LEAVES = st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(WORDS)
TABLES = st.recursive(
    LEAVES,
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(NAMES.split()), inner, max_size=3)
    ),
    max_leaves=8,
)
OBJECTS = st.dictionaries(st.sampled_from(NAMES.split()), TABLES, max_size=4)


@settings(derandomize=True, max_examples=50, deadline=None, database=None)
@given(OBJECTS, st.lists(OBJECTS, max_size=3))
def test_any_json_gives_a_reply_or_a_fault(data, events):
    status, body = error_in(data) or (400, data)
    assert blocked_prompt(status, body) or isinstance(fault_of(status, {}, body, "").detail, str)
    for wire in (chat, responses, anthropic, gemini, ollama):
        stream = wire.Events()
        try:
            for event in events:
                stream.add(event)
            reply = wire.read(stream.whole() if stream.done else data)
        except Fault:
            continue
        assert isinstance(reply.text, str)
        assert all(count is None or (type(count) is int and count >= 0) for count in reply.usage.values())
