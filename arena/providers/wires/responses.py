"""OpenAI's Responses API, which alone serves its `-pro` and `-codex` models."""

from arena.providers.settings import RequestSettings
from arena.providers.types import Json, Question, Reply, Terms, dig, list_at, text_at
from arena.providers.wires import openai
from arena.providers.wires.protocol import Endings, Stream, ended

_LAST_EVENTS = ("response.completed", "response.incomplete", "response.failed")
_DELTAS = {  # the type of item that each event adds to, and the field of its part
    "response.output_text.delta": ("message", "text"),
    "response.refusal.delta": ("message", "refusal"),
    "response.reasoning_text.delta": ("reasoning", "text"),
    "response.reasoning_summary_text.delta": ("reasoning", "text"),
}
_ENDINGS: Endings = {  # by the reason that a response is incomplete, or else by its status
    "completed": "finished",
    **dict.fromkeys(("max_output_tokens", "max_messages"), "cut_off"),
    "content_filter": "refused",
    **dict.fromkeys(("failed", "cancelled", "queued", "in_progress", "incomplete"), "spoiled"),
}

headers = openai.headers


def path(base: str, settings: RequestSettings) -> str:
    return openai.root(base) + "/responses"


def body(settings: RequestSettings, question: Question) -> Json:
    request = openai.request(settings, question, "input", "input_text")
    request |= {"max_output_tokens": settings.max_tokens, "store": False, "stream": settings.stream}
    if question.schema is not None:
        named = openai.named_schema(settings, question.schema)
        request["text"] = {"format": {"type": "json_schema", **named}}
    elif settings.mode == "json":
        request["text"] = {"format": {"type": "json_object"}}
    if settings.reasoning_effort:
        request["reasoning"] = {"effort": settings.reasoning_effort}
    return request


class Events(Stream):
    """The last event should repeat the whole response, but some servers leave its `output` empty."""

    def __init__(self) -> None:
        super().__init__()
        self._items: dict[str, Json] = {}  # by their place in the output

    def add(self, event: Json) -> None:
        kind, place = text_at(event, "type"), str(event.get("output_index"))
        if kind in _DELTAS:
            item_type, field = _DELTAS[kind]
            self._items.setdefault(place, {"type": item_type})
            self.keep((place, field), event.get("delta"))
        elif isinstance(item := event.get("item"), dict):
            self._items[place] = self._items.get(place, {}) | item
        elif kind in _LAST_EVENTS and isinstance(event.get("response"), dict):
            self.response, self.done = event["response"], True

    def whole(self) -> Json:
        if any(_text_of(item) for item in _of_type(self.response, "message")) or not self._items:
            return self.response
        output = []
        for place, item in self._items.items():
            part = {field: self.text((place, field)) for field in ("text", "refusal")}
            output.append(item | {"content": [part]} if any(part.values()) else item)
        return self.response | {"output": output}


def read(data: Json) -> Reply:
    usage, why = data.get("usage"), text_at(data, "incomplete_details", "reason")
    messages = _of_type(data, "message")
    refusal = "".join(_text_of(item, "refusal") for item in messages)
    # The answer is the last message, unless that is labelled as commentary and another is not.
    spoken = [item for item in messages if _text_of(item).strip()]
    answers = [item for item in spoken if item.get("phase") != "commentary"]
    answer = (answers or spoken or [{}])[-1]
    thoughts = [_text_of(item) for item in (*_of_type(data, "reasoning"), *spoken) if item is not answer]
    reply = Reply(
        _text_of(answer) or refusal,
        "refused" if refusal else "finished",
        openai.tokens(usage, "input_tokens", "output_tokens"),
        "\n\n".join(filter(None, thoughts)),
        text_at(data, "model"),
        openai.reported_cost(usage),
        terms=Terms(text_at(data, "service_tier")),
        out_of_tokens=why == "max_output_tokens",
    )
    name = why if why in _ENDINGS else text_at(data, "status")
    return ended(reply, name if list_at(data, "output") or name != "completed" else "", _ENDINGS)


def _of_type(response: Json, item_type: str) -> list[Json]:
    return [item for item in list_at(response, "output") if dig(item, "type") == item_type]


def _text_of(item: Json, field: str = "text") -> str:
    return "".join(text_at(part, field) for part in list_at(item, "content") or list_at(item, "summary"))
