"""A reply that was paid for is used, however oddly its server marks the end."""

import asyncio
import json
from random import Random

import httpx
import pytest

import arena
from arena.errors import Stopped
from arena.providers.transport import send
from tests.support.model_calls import MOCKED, call, respond, wired
from tests.support.model_moves import reply_to
from tests.support.model_streams import content_type, events_for, framed
from tests.support.model_wires import PLAYERS, Request, read_request, response_for

MOVE = '{"move": {"type": "pass"}}'


def whole(wire, text=MOVE):
    return response_for(Request(wire, "m", []), text, tokens=(100, 9))


def stream_of(wire, chunks, pause=0.0, drops=False):
    async def body():
        for chunk in chunks:
            yield chunk
            await asyncio.sleep(pause)
        if drops:
            raise httpx.ReadError("reset")

    return httpx.Response(200, content=body(), headers={"content-type": content_type(wire)})


def message(text, phase):
    return {"type": "message", "phase": phase, "content": [{"type": "output_text", "text": text}]}


def with_empty_output(*middle):
    last = {"type": "response.completed", "response": whole("responses") | {"output": []}}
    return stream_of("responses", [framed("responses", event) for event in (*middle, last)])


def delta(text, index=0):
    return {"type": "response.output_text.delta", "output_index": index, "delta": text}


def item(stage, index, text, phase):
    return {"type": f"response.output_item.{stage}", "output_index": index, "item": message(text, phase)}


@pytest.mark.parametrize(
    "middle",
    [
        [delta(MOVE[:9]), delta(MOVE[9:])],
        [item("done", 0, MOVE, "final_answer")],
        [
            item("added", 0, "", "final_answer"),
            delta(MOVE),
            item("added", 1, "", "commentary"),
            delta("Ok", 1),
        ],
    ],
)
async def test_a_move_is_read_from_the_events_when_the_last_leaves_it_out(respx_mock, middle):
    respx_mock.post().mock(with_empty_output(*middle))
    reply = await call(wired("responses", patience=0))
    assert (reply.text, reply.ending, reply.cost) == (MOVE, "finished", pytest.approx(136e-6))


def test_such_a_server_plays_a_match_with_one_call_a_move(respx_mock, tmp_path):
    def serve(request):
        text, _ = reply_to(read_request(request.url.path, json.loads(request.content)), Random(0))
        return with_empty_output(delta(text))

    route = respx_mock.post().mock(side_effect=serve)
    player = {"spec": "openai/m", "api": "responses", "base_url": MOCKED, "api_key_env": "TEST_KEY"}
    options = {"rounds": 1, "talk": "none"}
    match = arena.play("furnace", [player, "fair"], options=options, out=tmp_path / "m.jsonl")
    sources = [move["source"] for move in match.of("move") if move["seat"] == 0]
    assert "fallback" not in sources and route.call_count == sources.count("agent") > 0


async def test_a_response_with_no_output_at_all_is_the_providers_fault(respx_mock):
    respx_mock.post().mock(with_empty_output())
    with pytest.raises(Stopped, match="no reply in it"):
        await call(wired("responses", patience=0))


@pytest.mark.parametrize("phase", ["final_answer", None])
async def test_commentary_after_the_answer_is_not_the_answer(respx_mock, phase):
    output = [message(MOVE, phase), message("Done.", "commentary"), message(" ", None)]
    respx_mock.post().respond(json=whole("responses") | {"output": output})
    reply = await call(wired("responses"))
    assert (reply.text, reply.reasoning) == (MOVE, "Done.")


async def test_an_empty_block_after_claudes_answer_is_not_the_answer(respx_mock):
    blocks = [{"type": "text", "text": text} for text in (MOVE, "\n")]
    respx_mock.post().mock(respond("anthropic", whole("anthropic") | {"content": blocks}, True))
    assert (await call(wired("anthropic"))).text == MOVE


def marked_throughout(wire):
    """Every event says that it is the last."""
    plain, marked = {
        "chat": (b'"finish_reason": null', b'"finish_reason": "stop"'),
        "gemini": (b'[{"content"', b'[{"finishReason": "STOP", "content"'),
        "ollama": (b'"done": false', b'"done": true'),
    }[wire]
    return [event.replace(plain, marked) for event in events_for(wire, whole(wire))]


@pytest.mark.parametrize("wire", ["chat", "gemini", "ollama"])
async def test_a_slow_stream_that_marks_every_event_as_its_last_is_read_to_the_end(
    respx_mock, monkeypatch, wire
):
    monkeypatch.setattr(send, "_SECONDS_AFTER_THE_REPLY", 0.001)
    respx_mock.post().mock(stream_of(wire, marked_throughout(wire), pause=0.01))
    reply = await call(wired(wire, patience=0))
    assert (reply.text, reply.cost) == (MOVE, pytest.approx(136e-6))


@pytest.mark.parametrize("wire", ["chat", "gemini", "ollama"])
async def test_if_such_a_stream_is_lost_halfway_the_model_is_not_blamed(respx_mock, wire):
    respx_mock.post().mock(stream_of(wire, marked_throughout(wire)[:4], drops=True))
    with pytest.raises(Stopped, match="connection lost"):
        await call(wired(wire, patience=0))


async def test_a_stream_with_usage_and_done_needs_no_finish_reason(respx_mock):
    text = f"I pass.\n{MOVE}"
    chunks = [each.replace(b'"stop"', b"null") for each in events_for("chat", whole("chat", text))]
    respx_mock.post().mock(stream_of("chat", chunks))
    reply = await call(wired("chat", patience=0))
    assert (reply.text, reply.ending, reply.cost) == (text, "finished", pytest.approx(136e-6))


@pytest.mark.parametrize("wire", PLAYERS)
async def test_a_whole_answer_is_used_though_its_stream_never_says_that_it_ended(respx_mock, wire):
    chunks = events_for(wire, whole(wire))
    last_text = next(n for n, chunk in enumerate(chunks) if json.dumps(MOVE[24:]).encode() in chunk)
    respx_mock.post().mock(stream_of(wire, chunks[: last_text + 1]))
    reply = await call(wired(wire, patience=0))
    assert (reply.text, reply.ending, reply.cost) == (MOVE, "finished", None)
