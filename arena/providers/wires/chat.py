"""Chat Completions: OpenAI, Azure, OpenRouter, DeepSeek, vLLM, llama.cpp and whatever imitates them."""

import re
from typing import Any

from arena.providers.settings import RequestSettings
from arena.providers.types import Ending, Fault, Json, Question, Reply, dig, list_at, text_at
from arena.providers.wires import openai
from arena.providers.wires.protocol import Stream

_ENDINGS: dict[str, Ending] = {"length": "cut_off", "repetition": "cut_off", "content_filter": "refused"}
_BROKEN_OFF = ("error", "abort", "aborted", "insufficient_system_resource")
_TEXTS = ("content", "refusal", "reasoning", "reasoning_content")

headers = openai.headers


def path(base: str, settings: RequestSettings) -> str:
    return openai.root(base) + "/chat/completions"


def body(settings: RequestSettings, question: Question) -> Json:
    quirks, request = settings.quirks, openai.request(settings, question, "messages", "text")
    limit = "max_completion_tokens" if re.match(quirks.newer_limit, settings.name) else "max_tokens"
    request[limit] = settings.max_tokens
    if settings.stream:
        request |= {"stream": True, "stream_options": {"include_usage": True}}
    if question.schema is not None:
        named = openai.named_schema(settings, question.schema)
        request["response_format"] = {"type": "json_schema", "json_schema": named}
    elif settings.mode == "json":
        request["response_format"] = {"type": "json_object"}
    if (effort := settings.reasoning_effort) == "none" and quirks.no_thinking:
        request |= quirks.no_thinking
    elif effort:
        request |= {"reasoning": {"effort": effort}} if quirks.nested_effort else {"reasoning_effort": effort}
    return request


class _Chunks(Stream):
    def __init__(self) -> None:
        super().__init__()
        self._response: Json = {}
        self._finish = None

    def add(self, event: Json) -> None:
        for name in ("model", "usage", "service_tier"):
            if value := event.get(name):
                self._response[name] = value
        if not isinstance(choice := dig(event, "choices", 0), dict):
            return
        if isinstance(delta := choice.get("delta"), dict):
            for name, piece in delta.items():
                if name in _TEXTS:
                    self.keep(name, _text_of(piece))
        if finish := choice.get("finish_reason"):
            self._finish, self.done = finish, True

    def whole(self) -> Json:
        message = {name: self.text(name) for name in _TEXTS}
        return {**self._response, "choices": [{"message": message, "finish_reason": self._finish}]}


def stream() -> Stream:
    return _Chunks()


def read(data: Json) -> Reply:
    choice, usage = dig(data, "choices", 0), data.get("usage")
    message, finish = dig(choice, "message"), text_at(choice, "finish_reason")
    counts, cost = openai.tokens(usage, "prompt_tokens", "completion_tokens"), openai.reported_cost(usage)
    if finish in _BROKEN_OFF:
        raise Fault("outage", f"the reply broke off ({finish})", refused=False, usage=counts, cost=cost)
    if not isinstance(message, dict) and finish not in _ENDINGS:
        raise Fault("outage", "a response with no reply in it", refused=False, usage=counts, cost=cost)
    refusal = text_at(message, "refusal")
    return Reply(
        _text_of(dig(message, "content")) or refusal,
        "refused" if refusal else _ENDINGS.get(finish, "finished"),
        counts,
        text_at(message, "reasoning_content") or text_at(message, "reasoning"),
        text_at(data, "model"),
        cost,
        tier=text_at(data, "service_tier"),
        out_of_tokens=finish == "length",
    )


def _text_of(content: Any) -> str:
    if isinstance(content, str):
        return content
    return "".join(text_at(part, "text") for part in list_at(content) if dig(part, "type") == "text")
