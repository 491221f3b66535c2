"""Ollama's own API. Only this one can be told the context size, and not to cut a prompt silently."""

from typing import TYPE_CHECKING

from arena.providers.types import Fault, Json, Question, Reply, text_at, usage_of

if TYPE_CHECKING:
    from arena.providers.model import Model

CONTEXT = 16_384  # tokens: room for the longest prompt of the ledger memory, and a reply
_THINK = {"none": False, "off": False, "on": True}


def path(base: str, model_name: str) -> str:
    return base.removesuffix("/chat").removesuffix("/api").removesuffix("/v1") + "/api/chat"


def headers(model: "Model") -> dict[str, str]:
    return {"authorization": f"Bearer {model.key}"} if model.key else {}


def body(model: "Model", question: Question) -> Json:
    options: Json = {"num_ctx": model.context or CONTEXT, "num_predict": model.max_tokens}
    if model.temperature is not None:
        options["temperature"] = model.temperature
    request: Json = {
        "model": model.name,
        "messages": question.messages(),
        "stream": False,
        "truncate": False,
        "shift": False,
        "options": options,
    }
    if question.schema is not None or model.mode == "json":
        request["format"] = question.schema or "json"
    if effort := model.reasoning_effort:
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
