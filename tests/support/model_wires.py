"""The server's side of the five wire formats, written apart from the adapters that it tests."""

from typing import NamedTuple

PLAYERS = {  # the provider and the settings of a player who speaks each
    "chat": ("openai", {}),
    "responses": ("openai", {"api": "responses"}),
    "anthropic": ("anthropic", {}),
    "gemini": ("gemini", {}),
    "ollama": ("ollama", {}),
}
_PATHS = {
    "/chat/completions": "chat",
    "/responses": "responses",
    ":streamGenerateContent": "gemini",
    "/v1/messages": "anthropic",
    ":generateContent": "gemini",
    "/api/chat": "ollama",
}
_STOP_WORDS = {
    "chat": {"finished": "stop", "cut_off": "length", "refused": "content_filter"},
    "responses": {"finished": None, "cut_off": "max_output_tokens", "refused": "content_filter"},
    "anthropic": {"finished": "end_turn", "cut_off": "max_tokens", "refused": "refusal"},
    "gemini": {"finished": "STOP", "cut_off": "MAX_TOKENS", "refused": "SAFETY"},
    "ollama": {"finished": "stop", "cut_off": "length", "refused": "stop"},
}
_LIMITS = ("max_tokens", "max_completion_tokens", "max_output_tokens", "maxOutputTokens", "num_predict")


class Request(NamedTuple):
    wire: str
    model: str
    messages: list[str]  # the system text, the first user message, then any further turns
    max_tokens: int = 8192
    stream: bool = False


def wire_of(path):
    return next((wire for ending, wire in _PATHS.items() if path.partition("?")[0].endswith(ending)), None)


def read_request(path, body):
    wire = wire_of(path)
    if wire == "gemini":
        contents = [turn["parts"] for turn in (body["systemInstruction"], *body["contents"])]
        model = path.rpartition("/")[2].partition(":")[0]
    else:
        contents = [body["system"]] if "system" in body else []
        contents += [message["content"] for message in body["input" if wire == "responses" else "messages"]]
        model = body["model"]
    texts = [each if isinstance(each, str) else "".join(part["text"] for part in each) for each in contents]
    fields = {**body, **body.get("generationConfig", {}), **body.get("options", {})}
    limit = next((fields[name] for name in _LIMITS if name in fields), 8192)
    return Request(wire, model, texts, limit, body.get("stream", wire == "ollama") or "alt=sse" in path)


def tokens_of(request, text, ending="finished"):
    written = request.max_tokens if ending == "cut_off" else len(text) // 4 + 1
    return sum(map(len, request.messages)) // 4, written


def response_for(request, text, ending="finished", reasoning="", tokens=None):
    """A token is four characters, unless `tokens` gives those read and written."""
    read, written = tokens or tokens_of(request, text, ending)
    stop, version = _STOP_WORDS[request.wire][ending], f"{request.model}-0001"
    if request.wire == "chat":
        message = {"role": "assistant", "content": text, "reasoning": reasoning}
        usage = {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
        head = {"id": "chatcmpl-1", "object": "chat.completion", "created": 0, "model": version}
        return {**head, "choices": [{"index": 0, "message": message, "finish_reason": stop}], "usage": usage}
    if request.wire == "responses":
        return {
            "model": version,
            "status": "incomplete" if stop else "completed",
            "incomplete_details": stop and {"reason": stop},
            "error": None,
            "output": [
                {"type": "reasoning", "summary": [{"type": "summary_text", "text": reasoning}]},
                {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]},
            ],
            "usage": {"input_tokens": read, "output_tokens": written, "total_tokens": read + written},
        }
    if request.wire == "anthropic":
        content = [{"type": "thinking", "thinking": reasoning}, {"type": "text", "text": text}]
        usage = {"input_tokens": read, "output_tokens": written}
        return {"type": "message", "model": version, "content": content, "stop_reason": stop, "usage": usage}
    if request.wire == "gemini":
        content = {"role": "model", "parts": [{"text": reasoning, "thought": True}, {"text": text}]}
        return {
            "modelVersion": version,
            "candidates": [{"content": content, "finishReason": stop}],
            "usageMetadata": {"promptTokenCount": read, "candidatesTokenCount": written},
        }
    return {
        "model": version,
        "message": {"role": "assistant", "content": text, "thinking": reasoning},
        "done": True,
        "done_reason": stop,
        "prompt_eval_count": read,
        "eval_count": written,
    }
