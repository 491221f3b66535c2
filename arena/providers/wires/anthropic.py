"""Anthropic's Messages API."""

from typing import Any

from arena.providers.settings import RequestSettings
from arena.providers.types import Json, Question, Reply, Terms, dig, list_at, text_at, total, usage_of
from arena.providers.wires.protocol import Endings, Stream, ended
from arena.record.format import Usage

_VERSION = "2026-10-21"
_LAST_VERSION_WITH_SAMPLING = "2023-06-01"
_ENDINGS: Endings = {
    **dict.fromkeys(("end_turn", "stop_sequence", "tool_use"), "finished"),
    "max_tokens": "cut_off",
    "refusal": "refused",
    **dict.fromkeys(("pause_turn", "compaction", "server_timeout", "schema_enforcement_failed"), "spoiled"),
}


def path(base: str, settings: RequestSettings) -> str:
    return base.removesuffix("/messages").removesuffix("/v1") + "/v1/messages"


def headers(settings: RequestSettings) -> dict[str, str]:
    samples = (
        settings.temperature is not None or {"temperature", "top_p", "top_k"} & settings.extra_body.keys()
    )
    version = {"anthropic-version": _LAST_VERSION_WITH_SAMPLING if samples else _VERSION}
    return {**version, "x-api-key": settings.key} if settings.key else version


def body(settings: RequestSettings, question: Question) -> Json:
    steady = [_cached(question.steady)] if question.steady else []
    request: Json = {
        "model": settings.name,
        "max_tokens": settings.max_tokens,
        "stream": settings.stream,
        "system": [_cached(question.system)],
        "messages": [
            {"role": "user", "content": [*steady, {"type": "text", "text": question.latest}]},
            *question.turns,
        ],
    }
    output: Json = {}
    if question.schema is not None:
        output["format"] = {"type": "json_schema", "schema": question.schema}
    if settings.temperature is not None:
        request["temperature"] = settings.temperature
    if (effort := settings.reasoning_effort) == "none":
        request["thinking"] = {"type": "disabled"}
    elif effort and effort.isdecimal():
        request["thinking"] = {"type": "enabled", "budget_tokens": int(effort)}
    elif effort:
        request["thinking"] = {"type": "adaptive", "display": "summarized"}
        output["effort"] = effort
    return {**request, "output_config": output} if output else request


def _cached(text: str) -> Json:
    return {"type": "text", "text": text, "cache_control": {"type": "ephemeral"}}


class Events(Stream):
    def __init__(self) -> None:
        super().__init__()
        self._usage: Json = {}
        self._types: list[str] = []  # of the blocks, which come one after another

    def add(self, event: Json) -> None:
        match event.get("type"):
            case "content_block_delta" if self._types:
                self.keep(len(self._types), dig(event, "delta", self._types[-1]))
            case "content_block_start":
                self._types.append(kind := text_at(event, "content_block", "type"))
                self.keep(len(self._types), dig(event, "content_block", kind))
            case "message_start":
                self.response["model"] = dig(event, "message", "model")
                self._count(dig(event, "message", "usage"))
                self._usage.pop("output_tokens", None)  # a placeholder, until the last delta
            case "message_delta":
                self._count(event.get("usage"))
                if stop := dig(event, "delta", "stop_reason"):
                    self.response["stop_reason"], self.done = stop, True
            case "message_stop":
                self.done = True

    def _count(self, usage: Any) -> None:
        """Counts are totals so far. One that is left out, or null, stays as it was."""
        if isinstance(usage, dict):
            self._usage |= {name: count for name, count in usage.items() if count is not None}

    def whole(self) -> Json:
        content = [{"type": kind, kind: self.text(number)} for number, kind in enumerate(self._types, 1)]
        return {**self.response, "content": content, "usage": self._usage}


def read(data: Json) -> Reply:
    stop, usage, blocks = text_at(data, "stop_reason"), data.get("usage"), list_at(data, "content")
    texts = [text for block in blocks if (text := text_at(block, "text")).strip()]
    thoughts = [text_at(block, "thinking") for block in blocks]
    # The answer is the last block of text. Any before it is thinking aloud.
    reply = Reply(
        texts[-1] if texts else "",
        "finished",
        _usage(usage),
        "\n\n".join(filter(None, [*thoughts, *texts[:-1]])),
        text_at(data, "model"),
        terms=Terms(
            text_at(usage, "speed"),
            regional=text_at(usage, "inference_geo") == "us",
            hour_writes=total(dig(usage, "cache_creation", "ephemeral_1h_input_tokens")) or 0,
        ),
        out_of_tokens=stop == "max_tokens",
    )
    if stop == "model_context_window_exceeded":
        raise reply.fault("context", "the context was full before the reply ended")
    return ended(reply, stop if isinstance(data.get("content"), list) or stop != "end_turn" else "", _ENDINGS)


def _usage(usage: Any) -> Usage:
    cached, written = dig(usage, "cache_read_input_tokens"), dig(usage, "cache_creation_input_tokens")
    return usage_of(
        total(dig(usage, "input_tokens"), cached, written),
        dig(usage, "output_tokens"),
        cached=cached,
        cache_write=written,
        reasoning=dig(usage, "output_tokens_details", "thinking_tokens"),
    )
