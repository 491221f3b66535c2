import json

import pytest

from arena.providers.wires import anthropic
from tests.support.model_calls import KEY, MOCKED, SCHEMA, TURNS, body_of, call, model

MARK = {"cache_control": {"type": "ephemeral"}}


@pytest.mark.parametrize("base", ["", "/v1"])
async def test_a_call_is_sent_and_read_as_documented(respx_mock, base):
    usage = {
        "input_tokens": 300,
        "cache_read_input_tokens": 600,
        "cache_creation_input_tokens": 100,
        "output_tokens": 50,
        "output_tokens_details": {"thinking_tokens": 30},
    }
    content = [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": "{}"}]
    route = respx_mock.post(f"{MOCKED}/v1/messages")
    route.respond(json={"model": "claude-1", "content": content, "stop_reason": "end_turn", "usage": usage})
    price = {"input": 1, "output": 4, "cached": 0.1, "cache_write": 1.25}

    reply = await call(model("anthropic/claude", base_url=MOCKED + base, price=price))

    sent = route.calls.last.request
    assert (sent.headers["x-api-key"], sent.headers["anthropic-version"]) == (KEY, "2026-10-21")
    asked = [{"type": "text", "text": "Ledger. ", **MARK}, {"type": "text", "text": "Now."}]
    assert json.loads(sent.content) == {
        "model": "claude",
        "max_tokens": 8192,
        "stream": True,
        "system": [{"type": "text", "text": "Rules, in JSON.", **MARK}],
        "messages": [{"role": "user", "content": asked}, *TURNS],
        "output_config": {"format": {"type": "json_schema", "schema": SCHEMA}},
    }
    assert (reply.text, reply.reasoning, reply.ending, reply.model) == ("{}", "Hm.", "finished", "claude-1")
    assert reply.usage == {"input": 1000, "cached": 600, "cache_write": 100, "output": 50, "reasoning": 30}
    assert reply.cost == pytest.approx((300 + 60 + 125 + 200) / 1e6)


def test_a_temperature_goes_under_the_version_that_still_takes_one():
    assert model("anthropic/c", temperature=0).headers["anthropic-version"] == "2023-06-01"
    assert body_of("anthropic/c", temperature=0)["temperature"] == 0


def test_effort_is_a_level_a_budget_or_none():
    level = body_of("anthropic/c", reasoning_effort="high")
    assert (level["thinking"]["type"], level["output_config"]["effort"]) == ("adaptive", "high")
    assert body_of("anthropic/c", reasoning_effort="2000")["thinking"]["budget_tokens"] == 2000
    assert body_of("anthropic/c", reasoning_effort="none")["thinking"] == {"type": "disabled"}


@pytest.mark.parametrize(
    ("stop", "ending"),
    [("max_tokens", "cut_off"), ("refusal", "refused")],
)
def test_a_reply_may_end_with_no_content(stop, ending):
    reply = anthropic.read({"content": [], "stop_reason": stop})
    assert (reply.text, reply.ending) == ("", ending)


def test_only_the_last_block_of_text_is_the_answer():
    reply = anthropic.read({"content": [{"type": "text", "text": "Maybe."}, {"type": "text", "text": "{}"}]})
    assert (reply.text, reply.reasoning) == ("{}", "Maybe.")
