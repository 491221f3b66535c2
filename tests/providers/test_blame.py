"""What the server spoiled is never scored as the model's play."""

import asyncio

import httpx
import pytest

from arena.agents.model.access import model_of
from arena.agents.settings import PlayerSettings
from arena.engine.errors import InputError
from arena.errors import Stopped
from arena.providers.gate import Gate
from arena.providers.types import Fault, Question
from tests.support.model_calls import MOCKED, QUESTION, Notes, call, model, respond, wired
from tests.support.model_server import ModelServer
from tests.support.model_wires import PLAYERS, Request, response_for

every_wire = pytest.mark.parametrize("wire", PLAYERS)
both_ways = pytest.mark.parametrize("streamed", [False, True])
MOVE = '{"move": {"type": "pass"}}'
UNFINISHED = "Could not finish the message because max_tokens or model output limit was reached."


def answers(respx_mock, wire, streamed, *replies):
    """Each reply is its text, ending, reasoning and tokens."""
    responses = [respond(wire, response_for(Request(wire, "m", []), *each), streamed) for each in replies]
    return respx_mock.post().mock(side_effect=responses)


@every_wire
@both_ways
@pytest.mark.parametrize("tokens", [(0, 0), (100, 0)])
async def test_an_empty_reply_with_no_tokens_is_a_fault(respx_mock, wire, streamed, tokens):
    answers(respx_mock, wire, streamed, ("", "finished", "", tokens), (MOVE, "finished", "", (100, 9)))
    notes = Notes()
    assert (await call(wired(wire, patience=0.1), journal=notes)).text == MOVE
    assert isinstance(notes[1], Fault) and notes[1].cost != 0 and not notes[1].refused


@every_wire
async def test_an_empty_reply_that_the_model_wrote_is_its_own(respx_mock, wire):
    answers(respx_mock, wire, True, ("", "finished", "I will keep quiet.", (100, 6)))
    assert (await call(wired(wire))).text == ""


@every_wire
@both_ways
async def test_an_answer_filed_as_reasoning_is_read_and_the_user_is_told(respx_mock, caplog, wire, streamed):
    answers(respx_mock, wire, streamed, ("", "finished", MOVE, (100, 9)), ("", "cut_off", MOVE, (100, 9)))
    reply = await call(wired(wire))
    assert (reply.text, reply.reasoning) == (MOVE, "")
    assert "gives its answers as reasoning" in caplog.text
    assert (await call(wired(wire, max_tokens=9))).text == "", "a draft that was cut off is no answer"


@every_wire
@both_ways
async def test_a_reply_cut_off_far_below_its_limit_is_a_full_context(respx_mock, wire, streamed):
    answers(respx_mock, wire, streamed, ("{", "cut_off", "", (4004, 92)))
    notes = Notes()
    with pytest.raises(Stopped, match=r"full after 92 of 4,096 output tokens.*larger context") as stop:
        await call(wired(wire, max_tokens=4096, patience=0), journal=notes)
    assert stop.value.reason == "context"
    assert notes[1].cost == pytest.approx((4004 + 92 * 4) / 1e6)


async def test_on_llama_server_such_a_reply_is_asked_for_again_with_fewer_beside_it(respx_mock):
    answers(respx_mock, "chat", True, ("{", "cut_off", "", (4004, 92)), (MOVE, "finished", "", (4004, 9)))
    assert (await call(model("llamacpp/m", patience=0))).text == MOVE


async def test_reasoning_that_a_server_does_not_count_does_not_look_like_a_full_context(respx_mock):
    answers(respx_mock, "ollama", False, ("{", "cut_off", "Hm. " * 4000, (100, 92)))
    assert (await call(wired("ollama"))).ending == "cut_off"


async def test_anthropic_says_itself_that_the_context_is_full(respx_mock):
    respx_mock.post().respond(json={"content": [], "stop_reason": "model_context_window_exceeded"})
    with pytest.raises(Stopped, match="larger context"):
        await call(wired("anthropic"))


@pytest.mark.parametrize("provider", ["llamacpp", "openai"])
@pytest.mark.parametrize("slots", [1, 3])
async def test_calls_that_overfill_a_shared_context_go_fewer_at_once(caplog, provider, slots):
    gate = Gate()
    with ModelServer(slots=slots, latency=0.02) as server:
        called = model(f"{provider}/m", base_url=server.base_url(), patience=0)
        await asyncio.gather(*(gate.call(called, QUESTION, Notes()) for _ in range(12)))
        before = len(server.log())
        await asyncio.gather(*(gate.call(called, QUESTION, Notes()) for _ in range(12)))
        await gate.aclose()
        assert [entry["fault"] for entry in server.log()[before:]] == [None] * 12
        assert max(entry["in_flight"] for entry in server.log()[before:]) > slots / 2
    assert caplog.text.count("fewer go at once") == 1


async def test_a_call_that_overfills_the_context_alone_stops_and_says_so(respx_mock):
    route = respx_mock.post().respond(500, json={"error": {"message": "Context size has been exceeded."}})
    with pytest.raises(Stopped, match="--ctx-size") as stop:
        await call(model("llamacpp/m", patience=0))
    assert (stop.value.reason, route.call_count) == ("context", 2)


async def test_an_error_that_only_says_the_limit_was_reached_is_a_cut_off_reply(respx_mock):
    respx_mock.post().respond(400, json={"error": {"message": UNFINISHED, "type": "invalid_request_error"}})
    gate = Gate(1)
    player = PlayerSettings(spec="openai/gpt-6-luna", base_url=MOCKED, api_key_env="TEST_KEY")
    reply = await gate.call(model_of(player), Question("", "", "Hello."), Notes())
    assert (reply.ending, reply.cost) == ("cut_off", None)
    assert gate.admission.budget.spent > 0


@pytest.mark.parametrize(
    ("status", "message", "tries"),
    [
        (429, "Request too large for m on tokens per min (TPM): Limit 10000, Requested 11200.", 1),
        (413, "Too large for model m (TPM): Limit 6,000, Requested ~9,100, please reduce it.", 1),
        (429, "Rate limit reached for m (TPM): Limit 10000, Used 9000, Requested 1200.", 2),
    ],
)
async def test_a_request_above_the_whole_rate_limit_is_not_tried_again(respx_mock, status, message, tries):
    refusal = httpx.Response(status, json={"error": {"message": message, "code": "rate_limit_exceeded"}})
    route = respx_mock.post().mock(side_effect=[refusal, httpx.Response(404)])
    with pytest.raises(Stopped, match="lower max_tokens" if tries == 1 else "404"):
        await call(model(patience=0.1))
    assert route.call_count == tries


@pytest.mark.parametrize(
    ("spec", "settings", "said"),
    [
        ("anthropic/claude-haiku-4-5", {"reasoning_effort": "low"}, "as a number"),
        ("anthropic/claude-haiku-4-5", {"reasoning_effort": "500"}, "1024 tokens or more"),
        ("anthropic/claude-haiku-4-5", {"reasoning_effort": "9000"}, "below max_tokens"),
        ("anthropic/claude-sonnet-5-5", {"reasoning_effort": "2000"}, "as a word"),
        ("anthropic/claude-opus-5-5", {"reasoning_effort": "none"}, "use low"),
        ("anthropic/claude-opus-4-8", {"extra_body": {"top_p": 0.5}}, "no temperature or top_p"),
        ("gemini/gemini-3.8-flash", {"reasoning_effort": "minimal"}, "use low"),
        ("openai/gpt-6-astra", {"reasoning_effort": "none"}, "always reasons"),
        ("openai/gpt-6-luna", {"temperature": 0}, "while it reasons"),
        ("openai/gpt-5.5-pro", {"temperature": 0}, "no temperature"),
    ],
)
def test_a_setting_that_the_model_is_known_to_reject_is_refused_unsent(spec, settings, said):
    with pytest.raises(InputError, match=said):
        model(spec, base_url=None, **settings)


@pytest.mark.parametrize(
    ("spec", "settings"),
    [
        ("anthropic/claude-haiku-4-5", {"reasoning_effort": "2000"}),
        ("anthropic/claude-haiku-4-5", {"temperature": 0}),
        ("anthropic/claude-haiku-5-5", {"reasoning_effort": "low"}),
        ("anthropic/claude-3-5-haiku", {"temperature": 0}),
        ("openai/gpt-6-luna", {"temperature": 0, "reasoning_effort": "none"}),
        ("openai/gpt-6-luna", {"temperature": 0, "base_url": MOCKED}),
    ],
)
def test_settings_near_those_are_let_pass(spec, settings):
    assert model(spec, **{"base_url": None, **settings}).spec == spec
