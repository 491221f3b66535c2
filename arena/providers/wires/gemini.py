"""Google's Gemini API."""

import re
from typing import Any
from urllib.parse import quote

from arena.providers.settings import RequestSettings
from arena.providers.types import Fault, Json, Question, Reply, Terms, dig, list_at, text_at, total, usage_of
from arena.providers.wires.protocol import Endings, Stream, ended
from arena.record.format import Usage

_FILTERS = (
    "SAFETY RECITATION BLOCKLIST PROHIBITED_CONTENT SPII ESCALATION LANGUAGE MODEL_ARMOR "
    "IMAGE_SAFETY IMAGE_PROHIBITED_CONTENT IMAGE_RECITATION"
)
_TOOL_CALLS = ("MALFORMED_FUNCTION_CALL", "UNEXPECTED_TOOL_CALL", "TOO_MANY_TOOL_CALLS")  # we offer no tools
_ENDINGS: Endings = {
    **dict.fromkeys(("STOP", *_TOOL_CALLS), "finished"),
    **dict.fromkeys(("MAX_TOKENS", "CONTINUATION"), "cut_off"),
    **dict.fromkeys(_FILTERS.split(), "refused"),
    **dict.fromkeys(("OTHER", "MALFORMED_RESPONSE", "MISSING_THOUGHT_SIGNATURE"), "spoiled"),
}


def path(base: str, settings: RequestSettings) -> str:
    versioned = base if re.search(r"/v\d\w*$", base) else f"{base}/v1beta"
    method = "streamGenerateContent?alt=sse" if settings.stream else "generateContent"
    return f"{versioned}/models/{quote(settings.name.removeprefix('models/'), safe='')}:{method}"


def headers(settings: RequestSettings) -> dict[str, str]:
    # A flex request waits in a queue, for as long as this header allows.
    wait = {"x-server-timeout": f"{settings.timeout:.0f}"} if settings.service_tier == "flex" else {}
    return {**wait, "x-goog-api-key": settings.key} if settings.key else wait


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
        **({"serviceTier": settings.service_tier} if settings.service_tier else {}),
    }


class Events(Stream):
    """Each chunk has the shape of a whole response, with the next piece of the text."""

    _finish = None

    def add(self, event: Json) -> None:
        for part in list_at(event, "candidates", 0, "content", "parts"):
            self.keep(bool(dig(part, "thought")), dig(part, "text"))
        for name in ("usageMetadata", "modelVersion", "promptFeedback"):
            if value := event.get(name):
                self.response[name] = value
        self._finish = dig(event, "candidates", 0, "finishReason") or self._finish
        self.done |= bool(self._finish or dig(event, "promptFeedback", "blockReason"))

    def whole(self) -> Json:
        parts = [{"text": self.text(thought), "thought": thought} for thought in (True, False)]
        return {**self.response, "candidates": [{"content": {"parts": parts}, "finishReason": self._finish}]}


def read(data: Json) -> Reply:
    finish = text_at(data, "candidates", 0, "finishReason")
    parts = list_at(data, "candidates", 0, "content", "parts")
    if finish == "PUP_LIMITED_DISABLED":
        raise Fault("key", "the account is blocked", finish)
    reply = Reply(
        "".join(text_at(part, "text") for part in parts if not dig(part, "thought")),
        "finished",
        _usage(data.get("usageMetadata")),
        "".join(text_at(part, "text") for part in parts if dig(part, "thought")),
        text_at(data, "modelVersion"),
        terms=Terms(text_at(data, "usageMetadata", "serviceTier")),
        out_of_tokens=finish == "MAX_TOKENS",
    )
    if dig(data, "promptFeedback", "blockReason") and not finish:
        reply.ending = "blocked"
        return reply
    return ended(reply, finish, _ENDINGS)


def _usage(usage: Any) -> Usage:
    prompt, thoughts = dig(usage, "promptTokenCount"), dig(usage, "thoughtsTokenCount")
    none_written = None if prompt is None else 0  # a count of zero is left out
    return usage_of(
        prompt,
        total(dig(usage, "candidatesTokenCount"), thoughts, none_written),
        cached=dig(usage, "cachedContentTokenCount"),
        reasoning=thoughts,
    )
