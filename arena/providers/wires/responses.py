"""OpenAI's Responses API, which alone serves its `-pro` and `-codex` models."""

from arena.providers.settings import RequestSettings
from arena.providers.types import Ending, Fault, Json, Question, Reply, dig, list_at, text_at
from arena.providers.wires import openai
from arena.providers.wires.protocol import Stream

_LAST_EVENTS = ("response.completed", "response.incomplete", "response.failed")
_INCOMPLETE: dict[str, Ending] = {"max_output_tokens": "cut_off", "content_filter": "refused"}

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


class _Events(Stream):
    """The last event repeats the whole response."""

    def add(self, event: Json) -> None:
        if event.get("type") in _LAST_EVENTS and isinstance(event.get("response"), dict):
            self._response: Json = event["response"]
            self.done = True
        elif "delta" in event:
            self.size += len(text_at(event, "delta"))

    def whole(self) -> Json:
        return self._response


def stream() -> Stream:
    return _Events()


def read(data: Json) -> Reply:
    usage, status = data.get("usage"), text_at(data, "status")
    counts, cost = openai.tokens(usage, "input_tokens", "output_tokens"), openai.reported_cost(usage)
    why = text_at(data, "incomplete_details", "reason")
    if status not in ("completed", "") and why not in _INCOMPLETE:
        raise Fault("outage", "the reply broke off", why or status, refused=False, usage=counts, cost=cost)
    if not isinstance(data.get("output"), list):
        raise Fault("outage", "a response with no reply in it", refused=False, usage=counts, cost=cost)
    thoughts, messages, refusal = [], [], ""
    for item in list_at(data, "output"):
        parts = list_at(item, "content")
        if dig(item, "type") == "reasoning":
            thoughts += [text_at(part, "text") for part in parts or list_at(item, "summary")]
        elif dig(item, "type") == "message":
            messages.append("".join(text_at(part, "text") for part in parts))
            refusal += "".join(text_at(part, "refusal") for part in parts)
    # The answer is the last message. Any before it is commentary.
    return Reply(
        (messages[-1] if messages else "") or refusal,
        "refused" if refusal else _INCOMPLETE.get(why, "finished"),
        counts,
        "\n\n".join(filter(None, [*thoughts, *messages[:-1]])),
        text_at(data, "model"),
        cost,
        tier=text_at(data, "service_tier"),
        out_of_tokens=why == "max_output_tokens",
    )
