"""What OpenAI's two formats, Chat Completions and Responses, have in common."""

from functools import lru_cache
from hashlib import sha256
from typing import Any

from arena.providers.settings import RequestSettings
from arena.providers.types import Json, Question, dig, total, usage_of
from arena.record.format import Usage


def root(base: str) -> str:
    return base.removesuffix("/chat/completions").removesuffix("/responses")


def headers(settings: RequestSettings) -> dict[str, str]:
    if not settings.key:
        return {}
    header = settings.quirks.key_header
    return {header: settings.key} if header else {"authorization": f"Bearer {settings.key}"}


def request(settings: RequestSettings, question: Question, messages_field: str, part_type: str) -> Json:
    """The model, the messages, the temperature, the tier, and all that steers the provider's cache."""
    quirks = settings.quirks
    messages: list[Any] = question.messages()
    body: Json = {"model": settings.name, messages_field: messages, **quirks.always}
    if marks := quirks.marks_for(settings.name):
        system, steady, latest = (
            {"type": part_type, "text": text} for text in (question.system, question.steady, question.latest)
        )
        messages[0]["content"] = [system | marks.part]
        messages[1]["content"] = [steady | marks.part, latest] if question.steady else [latest]
        body |= marks.request
    if quirks.cache_key:
        body[quirks.cache_key] = _digest(question.system)
    if settings.temperature is not None:
        body["temperature"] = settings.temperature
    if tier := settings.service_tier:
        body["service_tier"] = "default" if tier == "standard" else tier
    if question.schema is not None or settings.mode == "json":
        body |= quirks.with_format
    return body


@lru_cache(maxsize=64)
def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:32]


def named_schema(settings: RequestSettings, schema: Json) -> Json:
    return {"name": "move", "strict": settings.mode == "schema", "schema": schema}


def tokens(usage: Any, input_field: str, output_field: str) -> Usage:
    cached = dig(usage, f"{input_field}_details", "cached_tokens")
    counts = usage_of(
        dig(usage, input_field),
        dig(usage, output_field),
        cached=dig(usage, "prompt_cache_hit_tokens") if cached is None else cached,
        cache_write=dig(usage, f"{input_field}_details", "cache_write_tokens"),
        reasoning=dig(usage, f"{output_field}_details", "reasoning_tokens"),
    )
    read, written, both = counts["input"], counts["output"], total(dig(usage, "total_tokens"))
    if read is not None and written is not None and both:
        counts["output"] = max(written, both - read)  # some imitators count reasoning only in the total
    return counts


def reported_cost(usage: Any) -> float | None:
    """Read OpenRouter's cost. With the user's own key `cost` is only a fee, so add the vendor's bill."""
    fee = _amount(dig(usage, "cost"))
    if not dig(usage, "is_byok"):
        return fee
    upstream = _amount(dig(usage, "cost_details", "upstream_inference_cost"))
    return upstream + (fee or 0.0) if upstream else None


def _amount(value: Any) -> float | None:
    return float(value) if type(value) in (int, float) and 0 <= value < 10**6 else None
