"""Chat Completions: OpenAI, Azure, OpenRouter, DeepSeek, vLLM, llama.cpp and whatever imitates them."""

import re
from functools import lru_cache
from hashlib import sha256
from typing import TYPE_CHECKING, Any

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

if TYPE_CHECKING:
    from arena.providers.model import Model

_ENDINGS: dict[str, Ending] = {"length": "cut_off", "repetition": "cut_off", "content_filter": "refused"}
_BROKEN_OFF = ("error", "abort", "aborted", "insufficient_system_resource")
_OPENAI_ITSELF = "api.openai.com"


def path(base: str, model_name: str) -> str:
    return base.removesuffix("/chat/completions") + "/chat/completions"


def headers(model: "Model") -> dict[str, str]:
    if not model.key:
        return {}
    return (
        {"api-key": model.key} if model.preset.name == "azure" else {"authorization": f"Bearer {model.key}"}
    )


def body(model: "Model", question: Question) -> Json:
    request: Json = {"model": model.name, "messages": _messages(model, question)}
    request[_limit_name(model)] = model.max_tokens
    if question.schema is not None:
        named = {"name": "move", "strict": model.mode == "schema", "schema": question.schema}
        request["response_format"] = {"type": "json_schema", "json_schema": named}
    elif model.mode == "json":
        request["response_format"] = {"type": "json_object"}
    if model.temperature is not None:
        request["temperature"] = model.temperature
    if model.reasoning_effort:
        request |= _effort(model.preset.name, model.reasoning_effort)
    if model.host == _OPENAI_ITSELF:
        request["prompt_cache_key"] = _digest(question.system)
    if model.preset.name == "openrouter":
        request["session_id"] = _digest(question.system)  # keeps to one host, and so to its cache
        request["plugins"] = [{"id": "context-compression", "enabled": False}]
        if "response_format" in request:
            request["provider"] = {"require_parameters": True}
    return request


def _limit_name(model: "Model") -> str:
    """OpenAI's reasoning models refuse the older name, and Ollama and DeepSeek ignore the newer."""
    if model.preset.name == "openai":
        newer = model.host.endswith(_OPENAI_ITSELF) or re.match(r"gpt-(?!oss)|o\d", model.name)
        return "max_completion_tokens" if newer else "max_tokens"
    return "max_completion_tokens" if model.preset.name == "azure" else "max_tokens"


def _effort(preset: str, effort: str) -> Json:
    if preset == "openrouter":
        return {"reasoning": {"effort": effort}}
    if preset == "deepseek" and effort == "none":
        return {"thinking": {"type": "disabled"}}
    return {"reasoning_effort": effort}


def _messages(model: "Model", question: Question) -> list[Any]:
    mark = _breakpoint(model)
    if mark is None:
        return question.messages()
    steady = [{"type": "text", "text": question.steady, **mark}] if question.steady else []
    return [
        {"role": "system", "content": [{"type": "text", "text": question.system, **mark}]},
        {"role": "user", "content": [*steady, {"type": "text", "text": question.latest}]},
        *question.turns,
    ]


def _breakpoint(model: "Model") -> Json | None:
    """What marks the end of a steady part, for the models whose caches match only at marks."""
    if model.preset.name == "openrouter" and model.name.startswith("anthropic/"):
        return {"cache_control": {"type": "ephemeral"}}
    version = re.match(r"gpt-(\d+)(?:\.(\d+))?", model.name) if model.host == _OPENAI_ITSELF else None
    if version and (int(version[1]), int(version[2] or 0)) >= (5, 6):
        return {"prompt_cache_breakpoint": {"mode": "explicit"}}
    return None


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
