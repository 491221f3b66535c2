import json

import pytest

from arena.providers.wires import chat
from tests.support.model_calls import (
    CHAT_REPLY,
    KEY,
    MOCKED,
    PLAIN_QUESTION,
    QUESTION,
    SCHEMA,
    body_of,
    call,
    model,
)

STRICT = {"type": "json_schema", "json_schema": {"name": "move", "strict": True, "schema": SCHEMA}}


async def test_a_call_is_sent_and_read_as_documented(respx_mock):
    usage = {
        "prompt_tokens": 1000,
        "completion_tokens": 50,
        "prompt_tokens_details": {"cached_tokens": 600, "cache_write_tokens": 100},
        "completion_tokens_details": {"reasoning_tokens": 30},
    }
    choice = {"message": {"content": "{}", "refusal": None}, "finish_reason": "stop"}
    route = respx_mock.post(f"{MOCKED}/v1/chat/completions")
    route.respond(json={"model": "gpt-5-mini-1", "choices": [choice], "usage": usage})

    reply = await call(model("openai/gpt-5-mini", base_url=f"{MOCKED}/v1/"))

    sent = route.calls.last.request
    assert sent.headers["authorization"] == f"Bearer {KEY}"
    assert json.loads(sent.content) == {
        "model": "gpt-5-mini",
        "messages": QUESTION.messages(),
        "max_completion_tokens": 8192,
        "stream": True,
        "stream_options": {"include_usage": True},
        "response_format": STRICT,
    }
    assert (reply.text, reply.ending, reply.model) == ("{}", "finished", "gpt-5-mini-1")
    assert reply.usage == {"input": 1000, "cached": 600, "cache_write": 100, "output": 50, "reasoning": 30}
    assert reply.cost == pytest.approx(0.0012)


@pytest.mark.parametrize(
    ("provider", "base", "path", "header", "limit"),
    [
        ("azure", "", "/openai/v1/chat/completions", "api-key", "max_completion_tokens"),
        (
            "azure",
            "/openai/deployments/d?api-version=1",
            "/openai/deployments/d/chat/completions?api-version=1",
            "api-key",
            "max_completion_tokens",
        ),
        ("openrouter", "/api/v1", "/api/v1/chat/completions", "authorization", "max_tokens"),
        ("deepseek", "", "/chat/completions", "authorization", "max_tokens"),
        ("vllm", "", "/v1/chat/completions", "authorization", "max_tokens"),
        ("llamacpp", "/v1/chat/completions", "/v1/chat/completions", "authorization", "max_tokens"),
        ("openai", "/v1", "/v1/chat/completions", "authorization", "max_tokens"),
    ],
)
async def test_each_preset_has_its_path_header_and_limit(respx_mock, provider, base, path, header, limit):
    route = respx_mock.post(MOCKED + path).respond(json=CHAT_REPLY)
    reply = await call(model(f"{provider}/m", base_url=MOCKED + base, max_tokens=77), PLAIN_QUESTION)
    sent = route.calls.last.request
    assert reply.text == "Hello."
    assert KEY in sent.headers[header]
    assert {name: value for name, value in json.loads(sent.content).items() if "tokens" in name} == {
        limit: 77
    }


def test_sampling_and_reasoning_are_sent_only_when_set():
    assert not {"temperature", "reasoning_effort"} & body_of("openai/m").keys()
    body = body_of("openai/m", temperature=0, reasoning_effort="Low")
    assert (body["temperature"], body["reasoning_effort"]) == (0, "low")
    assert body_of("openrouter/a/b", reasoning_effort="low")["reasoning"] == {"effort": "low"}
    assert body_of("deepseek/m", reasoning_effort="none")["thinking"] == {"type": "disabled"}


def test_deepseek_gets_json_mode_and_plain_prompting_gets_no_format():
    assert body_of("deepseek/m", PLAIN_QUESTION)["response_format"] == {"type": "json_object"}
    assert "response_format" not in body_of("openai/m", PLAIN_QUESTION, output_mode="prompt")


def test_openrouter_may_neither_ignore_the_schema_nor_shorten_the_prompt():
    body = body_of("openrouter/a/b", extra_body={"provider": {"order": ["x"]}, "session_id": None})
    assert body["provider"] == {"require_parameters": True, "order": ["x"]}
    assert body["plugins"] == [{"id": "context-compression", "enabled": False}]
    assert "session_id" not in body


@pytest.mark.parametrize(
    ("spec", "settings", "mark"),
    [
        ("openai/gpt-5.6", {"base_url": None}, "prompt_cache_breakpoint"),
        ("openai/gpt-6-mini", {"base_url": None}, "prompt_cache_breakpoint"),
        ("openai/gpt-6-luna", {"base_url": "https://eu.api.openai.com/v1"}, "prompt_cache_breakpoint"),
        ("azure/gpt-6-luna", {}, "prompt_cache_breakpoint"),
        ("openrouter/openai/gpt-6-luna", {}, "cache_control"),
        ("openrouter/anthropic/claude", {}, "cache_control"),
    ],
)
def test_breakpoints_follow_the_rules_and_the_ledger(spec, settings, mark):
    body = body_of(spec, **settings)
    system, user, *_ = body["messages"]
    assert body.get("prompt_cache_options") == ({"mode": "explicit"} if "gpt" in spec else None)
    parts = [(part["text"], mark in part) for part in system["content"] + user["content"]]
    assert parts == [("Rules, in JSON.", True), ("Ledger. ", True), ("Now.", False)]


def test_cache_fields_go_only_where_they_are_known():
    older = body_of("openai/gpt-5.5", base_url=None)
    assert older["messages"] == QUESTION.messages()
    assert (
        older["prompt_cache_key"]
        == body_of("openai/gpt-5.5", PLAIN_QUESTION, base_url=None)["prompt_cache_key"]
    )
    assert "prompt_cache" not in json.dumps(body_of("openai/gpt-5.6"))
    assert "prompt_cache_options" not in older


@pytest.mark.parametrize(("name", "query"), [("gpt-35-turbo", ""), ("gpt-6-luna", "?api-version=2024-10-21")])
def test_azure_always_gets_a_cache_key_and_marks_only_where_they_are_known(name, query):
    body = body_of(f"azure/{name}", base_url=MOCKED + query)
    assert [field for field in body if "cache" in field] == ["prompt_cache_key"]
    assert body["messages"] == QUESTION.messages()


@pytest.mark.parametrize(
    ("message", "finish", "read"),
    [
        ({"content": None}, "length", ("", "cut_off", "")),
        ({"content": "a"}, "repetition", ("a", "cut_off", "")),
        (None, "content_filter", ("", "refused", "")),
        ({"content": None, "refusal": "No."}, "stop", ("No.", "refused", "")),
        ({"content": "a", "reasoning_content": "b"}, "stop", ("a", "finished", "b")),
        ({"content": "a", "reasoning": "b"}, "brand_new", ("a", "finished", "b")),
        (
            {"content": [{"type": "thinking", "text": "b"}, {"type": "text", "text": "a"}]},
            None,
            ("a", "finished", ""),
        ),
    ],
)
def test_endings_and_shapes_of_content(message, finish, read):
    reply = chat.read({"choices": [{"message": message, "finish_reason": finish}]})
    assert (reply.text, reply.ending, reply.reasoning) == read
    assert set(reply.usage.values()) == {None}


def test_deepseek_counts_cached_tokens_under_its_own_name():
    assert chat.read({**CHAT_REPLY, "usage": {"prompt_cache_hit_tokens": 7}}).usage["cached"] == 7


def test_reasoning_that_is_counted_only_in_the_total_is_output_too():
    usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 500}
    assert chat.read({**CHAT_REPLY, "usage": usage}).usage["output"] == 400
