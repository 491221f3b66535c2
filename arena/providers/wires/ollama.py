"""Ollama's own API. Only this one can be told the context size, and not to cut a prompt silently."""

from arena.providers.settings import RequestSettings
from arena.providers.types import Json, Question, Reply, dig, text_at, usage_of
from arena.providers.wires import openai
from arena.providers.wires.protocol import Endings, Stream, ended

CONTEXT = 16_384  # tokens: room for the longest prompt of the ledger memory, and a reply
_REPEATS = 25  # Ollama ends a reply, without a word, a few repeats of one token after this
_THINK = {"none": False, "off": False, "on": True}
_ENDINGS: Endings = {"stop": "finished", "length": "cut_off", "repeats": "cut_off"}

headers = openai.headers


def path(base: str, settings: RequestSettings) -> str:
    return base.removesuffix("/chat").removesuffix("/api").removesuffix("/v1") + "/api/chat"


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


class Events(Stream):
    _piece, _repeats = "", 0

    def add(self, event: Json) -> None:
        content, thinking = text_at(event, "message", "content"), dig(event, "message", "thinking")
        self.keep("content", content)
        self.keep("thinking", thinking)
        piece = (content or text_at(thinking)).strip()
        self._piece, self._repeats = piece, self._repeats + 1 if piece == self._piece else 0
        self.response, self.done = event, bool(event.get("done"))

    def whole(self) -> Json:
        message = {name: self.text(name) for name in ("content", "thinking")}
        return {**self.response, "message": message, "done": self._repeats < _REPEATS or self.done}

    def broken_off(self) -> Json:
        return self.whole() if self._repeats >= _REPEATS else super().broken_off()


def read(data: Json) -> Reply:
    # A reply that is not `done` was ended by the server, as it does when a model repeats itself.
    reason = "repeats" if data.get("done") is False else text_at(data, "done_reason")
    reply = Reply(
        text_at(data, "message", "content"),
        "finished",
        usage_of(data.get("prompt_eval_count"), data.get("eval_count")),
        text_at(data, "message", "thinking"),
        text_at(data, "model"),
        out_of_tokens=reason == "length",
    )
    return ended(reply, reason if isinstance(data.get("message"), dict) else "", _ENDINGS)
