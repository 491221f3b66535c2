import json

import pytest

from arena.engine.errors import InputError
from arena.providers.types import Fault
from arena.providers.wires import responses
from tests.support.model_calls import KEY, MOCKED, PLAIN_QUESTION, QUESTION, SCHEMA, body_of, call, model


def message(*parts, **more):
    return {"type": "message", "role": "assistant", "content": list(parts), **more}


async def test_a_call_is_sent_and_read_as_documented(respx_mock):
    usage = {
        "input_tokens": 1000,
        "input_tokens_details": {"cached_tokens": 600, "cache_write_tokens": 100},
        "output_tokens": 50,
        "output_tokens_details": {"reasoning_tokens": 30},
    }
    output = [
        {"type": "reasoning", "summary": [{"type": "summary_text", "text": "Hm."}]},
        message({"type": "output_text", "text": "Let me see."}, phase="commentary"),
        message({"type": "output_text", "text": "{"}, {"type": "output_text", "text": "}"}),
    ]
    route = respx_mock.post(f"{MOCKED}/v1/responses")
    route.respond(json={"model": "v1", "status": "completed", "output": output, "usage": usage})

    reply = await call(model("openai/gpt-5.5-pro", base_url=f"{MOCKED}/v1", reasoning_effort="high"))

    sent = route.calls.last.request
    assert sent.headers["authorization"] == f"Bearer {KEY}"
    assert json.loads(sent.content) == {
        "model": "gpt-5.5-pro",
        "input": QUESTION.messages(),
        "max_output_tokens": 8192,
        "store": False,
        "stream": True,
        "reasoning": {"effort": "high"},
        "text": {"format": {"type": "json_schema", "name": "move", "strict": True, "schema": SCHEMA}},
    }
    assert (reply.text, reply.reasoning, reply.model) == ("{}", "Hm.\n\nLet me see.", "v1")
    assert reply.usage == {"input": 1000, "cached": 600, "cache_write": 100, "output": 50, "reasoning": 30}


@pytest.mark.parametrize(
    ("spec", "settings", "path"),
    [
        ("openai/gpt-6-luna", {}, "/chat/completions"),
        ("openai/gpt-6-luna", {"api": "Responses"}, "/responses"),
        ("openai/gpt-6-luna", {"reasoning_effort": "max"}, "/responses"),
        ("openai/gpt-5.3-codex", {}, "/responses"),
        ("openai/o3-pro-2025-06-10", {}, "/responses"),
        ("openai/gpt-5.5-pro", {"api": "chat"}, "/chat/completions"),
        ("openai/gemini-4-pro", {"reasoning_effort": "max"}, "/chat/completions"),
        ("azure/gpt-5.5-pro", {}, "/openai/v1/responses"),
        ("openrouter/openai/gpt-5.5-pro", {}, "/chat/completions"),
        ("vllm/m", {"base_url": f"{MOCKED}/v1/responses"}, "/v1/responses"),
    ],
)
def test_a_model_gets_the_api_that_serves_it(spec, settings, path):
    assert model(spec, **settings).url == MOCKED + path


def test_a_provider_with_one_api_has_no_choice():
    with pytest.raises(InputError, match="only one API"):
        model("anthropic/m", api="responses")


def test_json_mode_and_cache_marks_have_their_own_spelling():
    body = body_of("openai/gpt-6-luna", PLAIN_QUESTION, api="responses", base_url=None, output_mode="json")
    assert body["text"] == {"format": {"type": "json_object"}}
    assert body["input"][0]["content"] == [
        {"type": "input_text", "text": "Rules, in JSON.", "prompt_cache_breakpoint": {"mode": "explicit"}}
    ]
    assert body["prompt_cache_options"] == {"mode": "explicit"}


def test_a_refusal_is_read_as_one():
    reply = responses.read({"output": [message({"type": "refusal", "refusal": "No."})]})
    assert (reply.text, reply.ending) == ("No.", "refused")


@pytest.mark.parametrize("status", ["failed", "cancelled", "queued", "incomplete"])
def test_a_response_that_the_provider_did_not_complete_is_a_fault(status):
    with pytest.raises(Fault, match="broke off"):
        responses.read({"status": status, "output": [message({"type": "output_text", "text": "{}"})]})
