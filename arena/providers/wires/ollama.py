"""Ollama's own API. Only this one can be told the context size, and not to cut a prompt silently."""

from arena.providers.settings import RequestSettings
from arena.providers.types import Fault, Json, Question, Reply, text_at, usage_of

CONTEXT = 16_384  # tokens: room for the longest prompt of the ledger memory, and a reply
_THINK = {"none": False, "off": False, "on": True}


def path(base: str, model_name: str) -> str:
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
        "stream": False,
        "truncate": False,
        "shift": False,
        "options": options,
    }
    if question.schema is not None or settings.mode == "json":
        request["format"] = question.schema or "json"
    if effort := settings.reasoning_effort:
        request["think"] = _THINK.get(effort, effort)
    return request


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
    )
