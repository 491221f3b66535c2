"""Chat Completions: OpenAI, Azure, OpenRouter, DeepSeek, vLLM, llama.cpp and whatever imitates them."""

import re
from typing import Any

from arena.providers.settings import RequestSettings
from arena.providers.types import Json, Question, Reply, Terms, dig, list_at, text_at
from arena.providers.wires import openai
from arena.providers.wires.protocol import Endings, Stream, ended

_ENDINGS: Endings = {
    **dict.fromkeys(("stop", "tool_calls", "function_call"), "finished"),
    **dict.fromkeys(("length", "repetition"), "cut_off"),
    "content_filter": "refused",
    **dict.fromkeys(("error", "abort", "aborted", "insufficient_system_resource"), "spoiled"),
}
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


class Events(Stream):
    _finish = None

    def add(self, event: Json) -> None:
        for name in ("model", "usage", "service_tier"):
            if value := event.get(name):
                self.response[name] = value
        if not isinstance(choice := dig(event, "choices", 0), dict):
            return
        if isinstance(delta := choice.get("delta"), dict):
            for name, piece in delta.items():
                if name in _TEXTS:
                    self.keep(name, _text_of(piece))
        if finish := choice.get("finish_reason"):
            self._finish, self.done = finish, True

    def end(self) -> None:
        super().end()
        self.done |= "usage" in self.response  # some relays give no `finish_reason`

    def whole(self) -> Json:
        message = {name: self.text(name) for name in _TEXTS}
        return {**self.response, "choices": [{"message": message, "finish_reason": self._finish}]}


def read(data: Json) -> Reply:
    choice, usage = dig(data, "choices", 0), data.get("usage")
    message, finish = dig(choice, "message"), text_at(choice, "finish_reason")
    refusal = text_at(message, "refusal")
    reply = Reply(
        _text_of(dig(message, "content")) or refusal,
        "refused" if refusal else "finished",
        openai.tokens(usage, "prompt_tokens", "completion_tokens"),
        text_at(message, "reasoning_content") or text_at(message, "reasoning"),
        text_at(data, "model"),
        openai.reported_cost(usage),
        terms=Terms(text_at(data, "service_tier")),
        out_of_tokens=finish == "length",
    )
    return ended(reply, finish if isinstance(message, dict) or finish != "stop" else "", _ENDINGS)


def _text_of(content: Any) -> str:
    if isinstance(content, str):
        return content
    return "".join(text_at(part, "text") for part in list_at(content) if dig(part, "type") == "text")
