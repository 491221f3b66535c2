"""Chat Completions: OpenAI, Azure, OpenRouter, DeepSeek, vLLM, llama.cpp and whatever imitates them."""

import re
from functools import lru_cache
from hashlib import sha256
from typing import Any

from arena.providers.settings import RequestSettings
from arena.providers.types import (
    Ending,
    Fault,
    Json,
    Question,
    Reply,
    Usage,
    dig,
    list_at,
    text_at,
    total,
    usage_of,
)

_ENDINGS: dict[str, Ending] = {"length": "cut_off", "repetition": "cut_off", "content_filter": "refused"}
_BROKEN_OFF = ("error", "abort", "aborted", "insufficient_system_resource")


def path(base: str, model_name: str) -> str:
    return base.removesuffix("/chat/completions") + "/chat/completions"


def headers(settings: RequestSettings) -> dict[str, str]:
    if not settings.key:
        return {}
    header = settings.quirks.key_header
    return {header: settings.key} if header else {"authorization": f"Bearer {settings.key}"}


def body(settings: RequestSettings, question: Question) -> Json:
    quirks = settings.quirks
    limit = "max_completion_tokens" if re.match(quirks.newer_limit, settings.name) else "max_tokens"
    request: Json = {"model": settings.name, "messages": _messages(settings, question)}
    request |= {limit: settings.max_tokens, **quirks.always}
    if question.schema is not None:
        named = {"name": "move", "strict": settings.mode == "schema", "schema": question.schema}
        request |= {"response_format": {"type": "json_schema", "json_schema": named}, **quirks.with_format}
    elif settings.mode == "json":
        request |= {"response_format": {"type": "json_object"}, **quirks.with_format}
    if settings.temperature is not None:
        request["temperature"] = settings.temperature
    if (effort := settings.reasoning_effort) == "none" and quirks.no_thinking:
        request |= quirks.no_thinking
    elif effort:
        request |= {"reasoning": {"effort": effort}} if quirks.nested_effort else {"reasoning_effort": effort}
    if quirks.cache_key:
        request[quirks.cache_key] = _digest(question.system)
    return request


def _messages(settings: RequestSettings, question: Question) -> list[Any]:
    if not re.match(settings.quirks.marked, settings.name):
        return question.messages()
    mark = settings.quirks.mark
    steady = [{"type": "text", "text": question.steady, **mark}] if question.steady else []
    return [
        {"role": "system", "content": [{"type": "text", "text": question.system, **mark}]},
        {"role": "user", "content": [*steady, {"type": "text", "text": question.latest}]},
        *question.turns,
    ]


@lru_cache(maxsize=64)
def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:32]


def read(data: Json) -> Reply:
    choice = dig(data, "choices", 0)
    message, finish = dig(choice, "message"), text_at(choice, "finish_reason")
    usage = _usage(data.get("usage"))
    if finish in _BROKEN_OFF:
        raise Fault("outage", f"the reply broke off ({finish})", refused=False, usage=usage)
    if not isinstance(message, dict) and finish not in _ENDINGS:
        raise Fault("outage", "a response with no reply in it", refused=False, usage=usage)
    parts = list_at(message, "content")
    text = text_at(message, "content") or "".join(
        text_at(part, "text") for part in parts if dig(part, "type") == "text"
    )
    refusal = text_at(message, "refusal")
    cost = dig(data, "usage", "cost")
    return Reply(
        text or refusal,
        "refused" if refusal else _ENDINGS.get(finish, "finished"),
        usage,
        text_at(message, "reasoning_content") or text_at(message, "reasoning"),
        text_at(data, "model"),
        float(cost) if type(cost) in (int, float) and 0 <= cost < 10**6 else None,
    )


def _usage(usage: Any) -> Usage:
    cached = dig(usage, "prompt_tokens_details", "cached_tokens")
    counts = usage_of(
        dig(usage, "prompt_tokens"),
        dig(usage, "completion_tokens"),
        cached=dig(usage, "prompt_cache_hit_tokens") if cached is None else cached,
        cache_write=dig(usage, "prompt_tokens_details", "cache_write_tokens"),
        reasoning=dig(usage, "completion_tokens_details", "reasoning_tokens"),
    )
    read, written, both = counts["input"], counts["output"], total(dig(usage, "total_tokens"))
    if read is not None and written is not None and both:
        counts["output"] = max(written, both - read)  # some imitators count reasoning only in the total
    return counts
