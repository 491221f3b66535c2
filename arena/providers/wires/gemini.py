"""Google's Gemini API."""

import re
from typing import Any
from urllib.parse import quote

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
from arena.providers.wires.protocol import Stream

_FILTERS = ("SAFETY", "RECITATION", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII", "ESCALATION", "LANGUAGE")
_ENDINGS: dict[str, Ending] = {
    "MAX_TOKENS": "cut_off",
    "CONTINUATION": "cut_off",
    **dict.fromkeys(_FILTERS, "refused"),
}


def path(base: str, settings: RequestSettings) -> str:
    versioned = base if re.search(r"/v\d\w*$", base) else f"{base}/v1beta"
    method = "streamGenerateContent?alt=sse" if settings.stream else "generateContent"
    return f"{versioned}/models/{quote(settings.name.removeprefix('models/'), safe='')}:{method}"


def headers(settings: RequestSettings) -> dict[str, str]:
    return {"x-goog-api-key": settings.key} if settings.key else {}


def body(settings: RequestSettings, question: Question) -> Json:
    config: Json = {"maxOutputTokens": settings.max_tokens}
    if question.schema is not None or settings.mode == "json":
        config["responseMimeType"] = "application/json"
    if question.schema is not None:
        config["responseJsonSchema"] = question.schema
    if settings.temperature is not None:
        config["temperature"] = settings.temperature
    if (effort := settings.reasoning_effort) == "none":
        config["thinkingConfig"] = {"thinkingBudget": 0}
    elif effort:
        amount: Json = (
            {"thinkingBudget": int(effort)} if effort.isdecimal() else {"thinkingLevel": effort.upper()}
        )
        config["thinkingConfig"] = {**amount, "includeThoughts": True}
    return {
        "systemInstruction": {"parts": [{"text": question.system}]},
        "contents": [
            {"role": "model" if turn["role"] == "assistant" else "user", "parts": [{"text": turn["content"]}]}
            for turn in question.messages()[1:]
        ],
        "generationConfig": config,
    }


class _Chunks(Stream):
    """Each chunk has the shape of a whole response, with the next piece of the text."""

    def __init__(self) -> None:
        super().__init__()
        self._response: Json = {}

    def add(self, event: Json) -> None:
        for part in list_at(event, "candidates", 0, "content", "parts"):
            self.keep(bool(dig(part, "thought")), dig(part, "text"))
        for name in ("usageMetadata", "modelVersion", "promptFeedback"):
            if value := event.get(name):
                self._response[name] = value
        if finish := dig(event, "candidates", 0, "finishReason"):
            parts = [{"text": self.text(thought), "thought": thought} for thought in (True, False)]
            self._response["candidates"] = [{"content": {"parts": parts}, "finishReason": finish}]
        self.done |= bool(finish or dig(event, "promptFeedback", "blockReason"))

    def whole(self) -> Json:
        return self._response


def stream() -> Stream:
    return _Chunks()


def read(data: Json) -> Reply:
    candidate, usage = dig(data, "candidates", 0), _usage(data.get("usageMetadata"))
    finish, version = text_at(candidate, "finishReason"), text_at(data, "modelVersion")
    if finish == "PUP_LIMITED_DISABLED":
        raise Fault("key", "the account is blocked", finish)
    if finish in ("OTHER", "MALFORMED_RESPONSE"):
        raise Fault("outage", f"the reply broke off ({finish})", refused=False, usage=usage)
    if not isinstance(candidate, dict):
        if dig(data, "promptFeedback", "blockReason"):
            return Reply("", "blocked", usage, model=version)
        raise Fault("outage", "a response with no reply in it", refused=False, usage=usage)
    parts = list_at(candidate, "content", "parts")
    text = "".join(text_at(part, "text") for part in parts if not dig(part, "thought"))
    thoughts = "".join(text_at(part, "text") for part in parts if dig(part, "thought"))
    return Reply(
        text,
        _ENDINGS.get(finish, "finished"),
        usage,
        thoughts,
        version,
        tier=text_at(data, "usageMetadata", "serviceTier"),
        out_of_tokens=finish == "MAX_TOKENS",
    )


def _usage(usage: Any) -> Usage:
    prompt, thoughts = dig(usage, "promptTokenCount"), dig(usage, "thoughtsTokenCount")
    none_written = None if prompt is None else 0  # a count of zero is left out
    return usage_of(
        prompt,
        total(dig(usage, "candidatesTokenCount"), thoughts, none_written),
        cached=dig(usage, "cachedContentTokenCount"),
        reasoning=thoughts,
    )
