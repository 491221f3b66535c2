"""The server's side of streaming: a whole response of each wire format, cut into events."""

import json

PIECE = 4  # characters an event, as a real server sends a token at a time


def content_type(wire):
    return "application/x-ndjson" if wire == "ollama" else "text/event-stream; charset=utf-8"


def events_for(wire, response):
    """The bytes of each event."""
    events = [framed(wire, event) for event in _EVENTS[wire](response)]
    return [*events, b"data: [DONE]\n\n"] if wire == "chat" else events


def framed(wire, event):
    data = json.dumps(event, ensure_ascii=False)
    if wire == "ollama":
        return f"{data}\n".encode()
    name = f"event: {event['type']}\n" if "type" in event else ""
    return (f"data: {data}\r\n\r\n" if wire == "gemini" else f"{name}data: {data}\n\n").encode()


def error_event(wire, message):
    error = {
        "chat": {"error": {"message": message, "type": "server_error"}},
        "responses": {"type": "error", "code": "server_error", "message": message},
        "anthropic": {"type": "error", "error": {"type": "overloaded_error", "message": message}},
        "gemini": {"error": {"code": 503, "message": message, "status": "UNAVAILABLE"}},
        "ollama": {"error": message},
    }
    return framed(wire, error[wire])


def _pieces(text):
    return [text[start : start + PIECE] for start in range(0, len(text or ""), PIECE)]


def _chat(response):
    [choice], head = response["choices"], {"object": "chat.completion.chunk", "model": response["model"]}
    deltas = [{"role": "assistant", "content": ""}]
    deltas += [
        {name: piece} for name in ("reasoning", "content") for piece in _pieces(choice["message"][name])
    ]
    for delta in deltas:
        yield {**head, "choices": [{"index": 0, "delta": delta, "finish_reason": None}], "usage": None}
    yield {**head, "choices": [{"index": 0, "delta": {}, "finish_reason": choice["finish_reason"]}]}
    yield {**response, **head, "choices": []}


def _responses(response):
    yield {"type": "response.created", "response": {"status": "in_progress", "error": None, "output": []}}
    for piece in _pieces(response["output"][-1]["content"][0]["text"]):
        yield {"type": "response.output_text.delta", "output_index": 1, "content_index": 0, "delta": piece}
    yield {"type": f"response.{response['status']}", "response": response}


def _anthropic(response):
    begun = {
        **response,
        "content": [],
        "stop_reason": None,
        "usage": response["usage"] | {"output_tokens": 1},
    }
    yield {"type": "message_start", "message": begun}
    yield {"type": "ping"}
    for index, block in enumerate(response["content"]):
        kind = block["type"]
        yield {"type": "content_block_start", "index": index, "content_block": {"type": kind, kind: ""}}
        for piece in _pieces(block[kind]):
            yield {
                "type": "content_block_delta",
                "index": index,
                "delta": {"type": f"{kind}_delta", kind: piece},
            }
        yield {"type": "content_block_stop", "index": index}
    usage = {"input_tokens": None, "output_tokens": response["usage"]["output_tokens"]}
    yield {"type": "message_delta", "delta": {"stop_reason": response["stop_reason"]}, "usage": usage}
    yield {"type": "message_stop"}


def _gemini(response):
    [candidate], so_far = response["candidates"], {"promptTokenCount": 1}
    for part in candidate["content"]["parts"]:
        for piece in _pieces(part["text"]):
            content = {"role": "model", "parts": [{**part, "text": piece}]}
            yield {**response, "candidates": [{"content": content}], "usageMetadata": so_far}
    yield {**response, "candidates": [{**candidate, "content": {"role": "model", "parts": [{"text": ""}]}}]}


def _ollama(response):
    empty = {"role": "assistant", "content": ""}
    for name in ("thinking", "content"):
        for piece in _pieces(response["message"][name]):
            yield {"model": response["model"], "message": {**empty, name: piece}, "done": False}
    yield {**response, "message": empty}


_EVENTS = {
    "chat": _chat,
    "responses": _responses,
    "anthropic": _anthropic,
    "gemini": _gemini,
    "ollama": _ollama,
}
