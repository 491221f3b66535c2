"""Every ending, error code and price multiplier that the providers' official SDKs list has a meaning.

The lists are those of openai 3.77, anthropic 2.25, google-genai 3.12, openrouter 1.3 and ollama 0.6,
with the endings that vLLM and DeepSeek add.
"""

import httpx
import pytest

from arena.agents.roster import describe
from arena.agents.settings import PlayerSettings
from arena.engine.errors import InputError
from arena.errors import Stopped
from arena.providers import retry
from arena.providers.gate import Gate
from arena.providers.types import Fault
from arena.registry import find_game
from tests.support.model_calls import CHAT_REPLY, QUESTION, Notes, body_of, call, model, respond, wired
from tests.support.model_streams import content_type, framed
from tests.support.model_wires import PLAYERS, Request, response_for

MOVE = '{"move": {"type": "pass"}}'
ENDINGS = {
    "chat": {
        "finished": "stop tool_calls function_call",
        "cut_off": "length repetition",
        "refused": "content_filter",
        "outage": "error abort aborted insufficient_system_resource",
    },
    "responses": {
        "cut_off": "max_output_tokens max_messages",
        "refused": "content_filter",
        "outage": "steered reasoning_deadline_exceeded",
    },
    "anthropic": {
        "finished": "end_turn stop_sequence tool_use",
        "cut_off": "max_tokens",
        "refused": "refusal",
        "outage": "pause_turn compaction server_timeout schema_enforcement_failed",
        "context": "model_context_window_exceeded",
    },
    "gemini": {
        "finished": "STOP MALFORMED_FUNCTION_CALL UNEXPECTED_TOOL_CALL TOO_MANY_TOOL_CALLS",
        "cut_off": "MAX_TOKENS CONTINUATION",
        "refused": "SAFETY RECITATION LANGUAGE BLOCKLIST PROHIBITED_CONTENT SPII ESCALATION MODEL_ARMOR "
        "IMAGE_SAFETY IMAGE_PROHIBITED_CONTENT IMAGE_RECITATION",
        "outage": "OTHER MALFORMED_RESPONSE MISSING_THOUGHT_SIGNATURE",
        "key": "PUP_LIMITED_DISABLED",
    },
    "ollama": {"finished": "stop", "cut_off": "length"},
}
WITH_NO_TEXT = {"gemini": "FINISH_REASON_UNSPECIFIED IMAGE_OTHER NO_IMAGE", "ollama": "load unload"}
CODES = {
    "rate_limit": "rate_limit_exceeded rate_limit_error flex_unavailable slow_down RESOURCE_EXHAUSTED",
    "outage": "server_error api_error overloaded_error timeout_error conflict_error vector_store_timeout "
    "provider_overloaded provider_unavailable server timeout unmapped server_is_overloaded "
    "INTERNAL UNAVAILABLE DEADLINE_EXCEEDED",
    "key": "authentication_error permission_error authentication permission_denied UNAUTHENTICATED",
    "billing": "billing_error payment_required token_limit_exceeded insufficient_quota",
    "context": "context_length_exceeded string_too_long payload_too_large",
    "blocked": "invalid_prompt bio_policy cyber_policy misalignment_policy_violation refusal "
    "content_policy_violation image_content_policy_violation",
    "cut_off": "max_tokens_exceeded",
    "request": "invalid_request_error not_found_error invalid_request not_found precondition_failed "
    "unprocessable data_residency_mismatch memory_precondition_failed_error memory_path_conflict_error "
    "invalid_image invalid_image_format invalid_base64_image invalid_image_url image_too_large "
    "image_too_small image_parse_error invalid_image_mode image_file_too_large unsupported_image_media_type "
    "empty_image_file failed_to_download_image image_file_not_found unsupported_image_format "
    "image_not_found image_download_failed INVALID_ARGUMENT FAILED_PRECONDITION",
}


def each_in(lists):
    return [(name, meaning) for meaning, names in lists.items() for name in names.split()]


def ending_in(wire, name, text):
    response = response_for(Request(wire, "m", []), text, tokens=(100, 9))
    if wire == "responses":
        return response | {"status": "incomplete", "incomplete_details": {"reason": name}}
    place, field = {
        "chat": (response.get("choices", [{}])[0], "finish_reason"),
        "gemini": (response.get("candidates", [{}])[0], "finishReason"),
        "anthropic": (response, "stop_reason"),
        "ollama": (response, "done_reason"),
    }[wire]
    place[field] = name
    return response


def events(wire, *sent):
    body = b"".join(framed(wire, event) for event in sent)
    return httpx.Response(200, content=body, headers={"content-type": content_type(wire)})


async def outcome(respx_mock, called, response):
    """The reply or the fault of one try."""
    respx_mock.post().mock(response)
    notes = Notes()
    try:
        await call(called, journal=notes)
    except Stopped:
        assert isinstance(notes[1], Fault)
    return notes[1]


def meaning_of(outcome):
    return outcome.kind if isinstance(outcome, Fault) else outcome.ending


@pytest.mark.parametrize("streamed", [False, True])
@pytest.mark.parametrize("wire", PLAYERS)
async def test_each_ending_has_its_meaning(respx_mock, wire, streamed):
    called = wired(wire, patience=0, max_tokens=9)
    for name, meaning in each_in(ENDINGS[wire]):
        found = await outcome(respx_mock, called, respond(wire, ending_in(wire, name, MOVE), streamed))
        assert meaning_of(found) == meaning, name


@pytest.mark.parametrize("streamed", [False, True])
@pytest.mark.parametrize("wire", PLAYERS)
async def test_an_unknown_ending_is_read_if_it_has_text_and_is_else_the_providers_fault(
    respx_mock, wire, streamed
):
    called = wired(wire, patience=0)
    for name in ("brand_new", *WITH_NO_TEXT.get(wire, "").split()):
        fault = await outcome(respx_mock, called, respond(wire, ending_in(wire, name, ""), streamed))
        assert (fault.kind, fault.cost) == ("outage", pytest.approx(136e-6))
    whole = ending_in(wire, "brand_new", MOVE) | ({"status": "brand_new"} if wire == "responses" else {})
    assert (await outcome(respx_mock, called, respond(wire, whole, False))).text == MOVE


async def test_each_error_code_has_its_meaning_inside_a_response(respx_mock):
    for code, meaning in each_in(CODES):
        failed = {"type": "response.failed", "response": {"status": "failed", "error": {"code": code}}}
        routed = {"choices": [{"error": {"message": "No.", "metadata": {"error_type": code}}}]}
        for wire, event in (("responses", failed), ("chat", routed)):
            found = await outcome(respx_mock, wired(wire, patience=0), events(wire, event))
            assert meaning_of(found) == meaning, (wire, code)


@pytest.mark.parametrize("code", ["flex_unavailable", "slow_down", "server_is_overloaded"])
@pytest.mark.parametrize("as_event", [False, True])
async def test_a_lack_of_capacity_before_any_output_is_free(respx_mock, code, as_event):
    created = {"type": "response.created", "response": {"status": "in_progress"}}
    failed = {"status": "failed", "error": {"code": code}, "usage": {"input_tokens": 0, "output_tokens": 0}}
    refusal = {"type": "error", "code": code} if as_event else {"type": "response.failed", "response": failed}
    good = respond("responses", response_for(Request("responses", "m", []), MOVE, tokens=(100, 9)), True)
    respx_mock.post().mock(side_effect=[*(events("responses", created, refusal) for _ in range(3)), good])
    gate = Gate(1)
    await gate.call(wired("responses", patience=0.5), QUESTION, Notes())
    assert gate.admission.budget.spent == pytest.approx(136e-6)


@pytest.mark.parametrize(
    "message",
    ["Rate limit exceeded: free-models-per-day", "Rate limit reached for m on requests per day (RPD)"],
)
async def test_a_daily_quota_stops_at_once(respx_mock, message):
    route = respx_mock.post().respond(429, json={"error": {"code": 429, "message": message}})
    with pytest.raises(Stopped) as stop:
        await call(model("openrouter/some/model"))
    assert (stop.value.reason, route.call_count) == ("billing", 1)


@pytest.mark.parametrize("streamed", [False, True])
@pytest.mark.parametrize(
    ("usage", "dollars"),
    [
        ({"inference_geo": "global"}, 0.024),
        ({"inference_geo": "us"}, 0.024 * 1.1),
        ({"speed": "fast", "inference_geo": "us"}, 0.048 * 1.1),
        ({"service_tier": "priority"}, 0.024),
        ({"cache_creation_input_tokens": 1000}, 0.024 + 0.005),
        (
            {"cache_creation_input_tokens": 1000, "cache_creation": {"ephemeral_1h_input_tokens": 1000}},
            0.024 + 0.008,
        ),
    ],
)
async def test_anthropics_multipliers_are_charged(respx_mock, usage, dollars, streamed):
    response = response_for(Request("anthropic", "m", []), MOVE)
    response["usage"] = {"input_tokens": 1000, "output_tokens": 1000, **usage}
    called = model("anthropic/claude-opus-5-5", price=None, patience=0)
    for stop in ("end_turn", "server_timeout"):
        served = respond("anthropic", response | {"stop_reason": stop}, streamed)
        assert (await outcome(respx_mock, called, served)).cost == pytest.approx(dollars)


@pytest.mark.parametrize(
    ("spec", "settings", "times"),
    [
        ("anthropic/claude-opus-5-5", {"extra_body": {"inference_geo": "us"}}, 1.1),
        ("openai/gpt-6-luna", {"base_url": "https://eu.api.openai.com/v1"}, 1.1),
        ("openai/gpt-5-mini", {"base_url": "https://eu.api.openai.com/v1"}, 1),
        ("openai/gpt-6-luna", {"service_tier": "Flex"}, 0.5),
        ("openai/gpt-6-luna", {"service_tier": "priority"}, 2),
        ("openai/gpt-6-luna", {"service_tier": "standard"}, 1),
        ("openai/gpt-4o", {"service_tier": "flex"}, 0.5),
        ("gemini/gemini-4-hydrogen", {"service_tier": "flex"}, 0.5),
    ],
)
def test_a_multiplier_that_is_asked_for_is_estimated_and_reserved(spec, settings, times):
    usual, asked = model(spec, price=None), model(spec, price=None, **settings)
    assert asked.estimate(1000, 1000) == pytest.approx(usual.estimate(1000, 1000) * times)
    assert asked.greatest_cost(b"{}") == pytest.approx(usual.greatest_cost(b"{}") * max(1, times))


def test_flex_is_one_word_and_makes_no_other_player():
    assert body_of("openai/m", service_tier="flex")["service_tier"] == "flex"
    assert body_of("openai/m", service_tier="flex", api="responses")["service_tier"] == "flex"
    assert body_of("openai/m", service_tier="standard")["service_tier"] == "default"
    assert body_of("gemini/m", service_tier="flex")["serviceTier"] == "flex"
    flex = model("gemini/m", service_tier="flex")
    assert (flex.idle_timeout, flex.headers["x-server-timeout"]) == (3600, "3600")
    players = (PlayerSettings(spec="openai/m", service_tier=tier) for tier in (None, "flex"))
    assert len({describe(player, find_game("boss"))["identity"] for player in players}) == 1
    with pytest.raises(InputError, match="anthropic has no service_tier"):
        model("anthropic/m", service_tier="flex")


async def test_flex_outwaits_a_lack_of_capacity_that_would_stop_another_tier(respx_mock, monkeypatch):
    monkeypatch.setattr(retry, "PATIENCE", 0.002)
    refusals = [httpx.Response(503, json={"error": {"message": "Busy."}})] * 6
    respx_mock.post().mock(side_effect=[*refusals, httpx.Response(200, json=CHAT_REPLY), *refusals])
    notes = Notes()
    await call(model(service_tier="flex", patience=None), journal=notes)
    assert {note.kind for note in notes if isinstance(note, Fault)} == {"rate_limit"}
    with pytest.raises(Stopped, match="gave no reply"):
        await call(model(patience=None))
