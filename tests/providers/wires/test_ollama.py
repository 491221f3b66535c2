import json

import pytest

from arena.providers.wires import ollama
from tests.support.model_calls import MOCKED, PLAIN_QUESTION, QUESTION, SCHEMA, body_of, call, model


@pytest.mark.parametrize("base", ["", "/v1", "/api"])
async def test_a_call_is_sent_and_read_as_documented(respx_mock, base):
    counts = {"prompt_eval_count": 1000, "eval_count": 50}
    route = respx_mock.post(f"{MOCKED}/api/chat")
    route.respond(json={"message": {"content": "{}", "thinking": "Hm."}, "done_reason": "stop", **counts})

    reply = await call(model("ollama/q:4b", base_url=MOCKED + base, api_key_env=None, price=None))

    sent = route.calls.last.request
    assert "authorization" not in sent.headers
    assert json.loads(sent.content) == {
        "model": "q:4b",
        "messages": QUESTION.messages(),
        "stream": True,
        "truncate": False,
        "shift": False,
        "options": {"num_ctx": 16384, "num_predict": 4096},
        "format": SCHEMA,
    }
    assert (reply.text, reply.reasoning, reply.ending, reply.model) == ("{}", "Hm.", "finished", "q:4b")
    assert reply.usage == {
        "input": 1000,
        "cached": None,
        "cache_write": None,
        "output": 50,
        "reasoning": None,
    }
    assert reply.cost is None


def test_settings_reach_the_options():
    settings = {"context": 8192, "max_tokens": 200, "temperature": 0.5, "reasoning_effort": "none"}
    body = body_of("ollama/q", PLAIN_QUESTION, output_mode="json", **settings)
    assert body["options"] == {"num_ctx": 8192, "num_predict": 200, "temperature": 0.5}
    assert (body["think"], body["format"]) == (False, "json")


@pytest.mark.parametrize("ended", [{"done": True, "done_reason": "length"}, {"done": False}])
def test_a_reply_that_the_server_ended_is_cut_off(ended):
    assert ollama.read({"message": {"content": "{"}, **ended}).ending == "cut_off"
