import json

import pytest

from arena.providers.wires import gemini
from tests.support.model_calls import KEY, MOCKED, PLAIN_QUESTION, SCHEMA, body_of, call, model


@pytest.mark.parametrize(("spec", "base"), [("gemini/g", ""), ("gemini/models/g", "/v1beta")])
async def test_a_call_is_sent_and_read_as_documented(respx_mock, spec, base):
    usage = {
        "promptTokenCount": 1000,
        "cachedContentTokenCount": 600,
        "candidatesTokenCount": 20,
        "thoughtsTokenCount": 30,
    }
    parts = [{"text": "Hm.", "thought": True}, {"text": "{"}, {"text": "}"}]
    candidate = {"content": {"parts": parts}, "finishReason": "STOP"}
    route = respx_mock.post(f"{MOCKED}/v1beta/models/g:streamGenerateContent?alt=sse")
    route.respond(json={"modelVersion": "g-1", "candidates": [candidate], "usageMetadata": usage})

    reply = await call(model(spec, base_url=MOCKED + base))

    sent = route.calls.last.request
    assert sent.headers["x-goog-api-key"] == KEY
    assert sent.url.query == b"alt=sse"
    turns = [("user", "Ledger. Now."), ("model", "Eh?"), ("user", "Again.")]
    assert json.loads(sent.content) == {
        "systemInstruction": {"parts": [{"text": "Rules, in JSON."}]},
        "contents": [{"role": role, "parts": [{"text": text}]} for role, text in turns],
        "generationConfig": {
            "maxOutputTokens": 8192,
            "responseMimeType": "application/json",
            "responseJsonSchema": SCHEMA,
        },
    }
    assert (reply.text, reply.reasoning, reply.ending, reply.model) == ("{}", "Hm.", "finished", "g-1")
    assert reply.usage == {"input": 1000, "cached": 600, "cache_write": None, "output": 50, "reasoning": 30}


@pytest.mark.parametrize(
    ("effort", "thinking"),
    [
        ("low", {"thinkingLevel": "LOW", "includeThoughts": True}),
        ("512", {"thinkingBudget": 512, "includeThoughts": True}),
        ("none", {"thinkingBudget": 0}),
    ],
)
def test_effort_is_a_level_or_a_budget_never_both(effort, thinking):
    assert body_of("gemini/g", reasoning_effort=effort)["generationConfig"]["thinkingConfig"] == thinking


def test_extra_fields_join_ours_in_a_nested_table():
    extra = {"generationConfig": {"topK": 3}}
    config = body_of("gemini/g", PLAIN_QUESTION, output_mode="json", extra_body=extra)["generationConfig"]
    assert config == {"maxOutputTokens": 8192, "responseMimeType": "application/json", "topK": 3}


@pytest.mark.parametrize(
    ("data", "ending"),
    [
        ({"candidates": [{"finishReason": "MAX_TOKENS"}]}, "cut_off"),
        ({"candidates": [{"finishReason": "SAFETY"}]}, "refused"),
        ({"promptFeedback": {"blockReason": "OTHER"}}, "blocked"),
    ],
)
def test_a_reply_with_no_content_still_has_a_cost(data, ending):
    reply = gemini.read({**data, "usageMetadata": {"promptTokenCount": 9}})
    assert (reply.text, reply.ending, reply.usage["input"], reply.usage["output"]) == ("", ending, 9, 0)
