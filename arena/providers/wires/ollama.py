"""Ollama's own API. Only this one can be told the context size, and not to cut a prompt silently."""

from arena.providers.settings import RequestSettings
from arena.providers.types import Fault, Json, Question, Reply, dig, text_at, usage_of
from arena.providers.wires.protocol import Stream

CONTEXT = 16_384  # tokens: room for the longest prompt of the ledger memory, and a reply
_REPEATS = 25  # Ollama ends a reply, without a word, a few repeats of one token after this
_THINK = {"none": False, "off": False, "on": True}


def path(base: str, settings: RequestSettings) -> str:
    return base.removesuffix("/chat").removesuffix("/api").removesuffix("/v1") + "/api/chat"


def headers(settings: RequestSettings) -> dict[str, str]:
    return {"authorization": f"Bearer {settings.key}"} if settings.key else {}


def body(settings: RequestSettings, question: Question) -> Json:
    options: Json = {"num_ctx": settings.context or CONTEXT, "num_predict": settings.max_tokens}
    if settings.temperature is not None:
        options["temperature"] = settings.temperature
    request: Json = {
        "model": settings.name,
        "messages": question.messages(),
        "stream": settings.stream,
        "truncate": False,
        "shift": False,
        "options": options,
    }
    if question.schema is not None or settings.mode == "json":
        request["format"] = question.schema or "json"
    if effort := settings.reasoning_effort:
        request["think"] = _THINK.get(effort, effort)
    return request


class _Lines(Stream):
    def __init__(self) -> None:
        super().__init__()
        self._last: Json = {}
        self._piece, self._repeats = "", 0

    def add(self, event: Json) -> None:
        content, thinking = text_at(event, "message", "content"), dig(event, "message", "thinking")
        self.keep("content", content)
        self.keep("thinking", thinking)
        piece = (content or text_at(thinking)).strip()
        self._piece, self._repeats = piece, self._repeats + 1 if piece == self._piece else 0
        self._last, self.done = event, bool(event.get("done"))

    def whole(self) -> Json:
        return {**self._last, "message": {name: self.text(name) for name in ("content", "thinking")}}

    def broken_off(self) -> Json:
        return self.whole() if self._repeats >= _REPEATS else super().broken_off()


def stream() -> Stream:
    return _Lines()


def read(data: Json) -> Reply:
    usage = usage_of(data.get("prompt_eval_count"), data.get("eval_count"))
    if not isinstance(data.get("message"), dict):
        raise Fault("outage", "a response with no reply in it", refused=False, usage=usage)
    # A reply that is not `done` was ended by the server, as it does when a model repeats itself.
    cut_off = data.get("done_reason") == "length" or data.get("done") is False
    return Reply(
        text_at(data, "message", "content"),
        "cut_off" if cut_off else "finished",
        usage,
        text_at(data, "message", "thinking"),
        text_at(data, "model"),
        out_of_tokens=data.get("done_reason") == "length",
    )
