"""Streamed replies, in every wire format."""

import asyncio
import json
import socket

import httpx
import pytest

from arena.errors import Stopped
from arena.providers.gate import Gate
from arena.providers.transport import receive, send
from arena.providers.types import Fault, Reply
from tests.support.model_calls import CHAT_REPLY, QUESTION, Notes, call, model, respond, wired
from tests.support.model_server import ModelServer
from tests.support.model_streams import content_type, error_event, events_for, framed
from tests.support.model_trials import play_through_faults
from tests.support.model_wires import PLAYERS, Request, response_for

WORDS = '{"say": "Zoë \u2028 \x85 𓀀 data: [DONE]\\n error"}'
every_wire = pytest.mark.parametrize("wire", PLAYERS)


def whole(wire, text=WORDS, **more):
    return response_for(Request(wire, "m", ["four" * 100]), text, **more)


def streamed(wire, chunks, then=None):
    async def body():
        for chunk in chunks:
            yield chunk
        if then:
            await then()

    return httpx.Response(200, content=body(), headers={"content-type": content_type(wire)})


async def lose_connection():
    raise httpx.ReadError("reset")


def facts(reply):
    return reply.text, reply.reasoning, reply.ending, reply.usage, reply.cost, reply.model


@every_wire
@pytest.mark.parametrize("ending", ["finished", "cut_off", "refused"])
async def test_a_stream_cut_anywhere_reads_as_the_plain_response_does(respx_mock, wire, ending):
    response = whole(wire, ending=ending, reasoning="Hm, hm.")
    raw = b"".join(events_for(wire, response))
    pieces = [raw[start : start + 7] for start in range(0, len(raw), 7)]
    respx_mock.post().mock(side_effect=[respond(wire, response, False), streamed(wire, pieces)])
    plain, reply = await call(wired(wire)), await call(wired(wire))
    assert facts(reply) == facts(plain)
    assert (reply.text, reply.reasoning, reply.streamed, plain.streamed) == (WORDS, "Hm, hm.", True, False)


@every_wire
@pytest.mark.parametrize("how", ["ends", "drops", "errs", "garbles"])
async def test_a_stream_that_breaks_off_is_a_fault_that_may_be_billed(respx_mock, wire, how):
    events = events_for(wire, whole(wire))
    half, rest = events[: len(events) // 2], events[len(events) // 2 :]
    broken = {
        "ends": streamed(wire, half),
        "drops": streamed(wire, half, lose_connection),
        "errs": streamed(wire, [*half, error_event(wire, "Overloaded")]),
        "garbles": streamed(wire, [*half, rest[0].replace(b'":', b"", 1), *rest[1:]]),
    }
    respx_mock.post().mock(side_effect=[broken[how], streamed(wire, events)])
    notes = Notes()
    assert (await call(wired(wire, patience=0.1), journal=notes)).text == WORDS
    assert [type(note) for note in notes] == [float, Fault, float, Reply]
    assert (notes[1].kind, notes[1].refused, notes[1].cost) == ("outage", False, None)


@every_wire
@pytest.mark.parametrize("then", [lose_connection, lambda: asyncio.sleep(1000)])
async def test_a_whole_reply_is_kept_whatever_becomes_of_its_connection(respx_mock, monkeypatch, wire, then):
    monkeypatch.setattr(send, "_SECONDS_AFTER_THE_REPLY", 0.05)
    respx_mock.post().mock(side_effect=[streamed(wire, events_for(wire, whole(wire)), then)])
    reply = await call(wired(wire, patience=0))
    assert reply.text == WORDS and reply.cost > 0


async def test_an_error_in_a_stream_is_judged_by_its_own_code(respx_mock):
    begun = framed("responses", {"type": "response.created", "response": {}})
    failed = {"type": "response.failed", "response": {"error": {"code": "insufficient_quota"}}}
    respx_mock.post().mock(side_effect=[streamed("responses", [begun, framed("responses", failed)])])
    with pytest.raises(Stopped, match="add credit"):
        await call(wired("responses"))


async def test_a_filter_that_stops_a_begun_reply_is_a_refusal_and_not_free(respx_mock):
    events = [*events_for("chat", CHAT_REPLY)[:2], framed("chat", {"error": {"code": "content_filter"}})]
    respx_mock.post().mock(side_effect=[streamed("chat", events)])
    reply = await call(model())
    assert (reply.ending, reply.cost) == ("refused", None)


async def test_ollama_ending_a_reply_that_repeats_itself_is_the_models_doing(respx_mock):
    events = events_for("ollama", whole("ollama", "{   " + "la  " * 31))[:-1]
    respx_mock.post().mock(side_effect=[streamed("ollama", events)])
    assert (await call(wired("ollama"))).ending == "cut_off"


@every_wire
async def test_the_limit_of_size_counts_a_streams_text_and_not_its_framing(respx_mock, monkeypatch, wire):
    monkeypatch.setattr(receive, "MAX_RESPONSE_BYTES", 1500)
    fits, too_long = (streamed(wire, events_for(wire, whole(wire, "abcdefg" * n))) for n in (100, 300))
    respx_mock.post().mock(side_effect=[fits, too_long, streamed(wire, [b"x" * 1000] * 3)])
    assert len((await call(wired(wire))).text) == 700
    for _ in range(2):
        with pytest.raises(Stopped, match="passed 1,500 bytes"):
            await call(wired(wire, patience=0))


@pytest.mark.parametrize(
    "first",
    [
        httpx.Response(400, json={"error": {"message": "You must be verified to stream this model."}}),
        httpx.Response(422, json={"detail": [{"loc": ["body", "stream_options"], "msg": "Not permitted"}]}),
        httpx.Response(200, text=b"".join(events_for("chat", CHAT_REPLY)).decode()),
        respond("chat", CHAT_REPLY | {"usage": None}, True),
    ],
)
async def test_a_server_that_cannot_stream_well_is_asked_for_whole_replies(respx_mock, caplog, first):
    route = respx_mock.post().mock(side_effect=[first, *[respond("chat", CHAT_REPLY, False)] * 2])
    gate, called = Gate(), model(patience=0)
    assert [(await gate.call(called, QUESTION, Notes())).text for _ in range(2)] == ["Hello."] * 2
    asked = [json.loads(each.request.content).get("stream", False) for each in route.calls]
    assert asked[0] and not any(asked[1:])
    assert caplog.text.count("is now asked for whole replies") == 1


@every_wire
async def test_streaming_can_be_turned_off(wire):
    with ModelServer() as server:
        replies = [await call(wired(wire, base_url=server.url, stream=on)) for on in (None, False)]
    assert [reply.streamed for reply in replies] == [True, False]


@pytest.mark.parametrize(
    ("fault", "limits", "said"),
    [
        ("half_stall", {"idle_timeout": 0.1}, "silent for 0.1 s.*raise `idle_timeout`"),
        ("stall", {"idle_timeout": 0.1}, "silent for 0.1 s"),
        ("endless", {"idle_timeout": 30, "timeout": 0.2}, "timed out after 0.2 s.*raise `timeout`"),
    ],
)
async def test_each_time_out_names_its_setting(fault, limits, said):
    with ModelServer(faults=1, fault_kinds=[fault]) as server, pytest.raises(Stopped, match=said):
        await call(model(base_url=server.base_url(), patience=0, **limits))


def test_a_long_time_out_that_the_user_gave_is_not_undercut_by_the_other():
    assert model(timeout=5000).idle_timeout == model(idle_timeout=5000).timeout == 5000


async def test_a_connection_is_kept_alive_and_serves_stream_after_stream():
    gate = Gate()
    with ModelServer() as server:
        called, sockets = model(base_url=server.base_url()), set()
        for _ in range(2):
            await gate.call(called, QUESTION, Notes())
            with gate._pool().borrow(called) as transport:
                [connection] = transport._pool.connections
                opened = connection._connection._network_stream.get_extra_info("socket")
                sockets.add((opened.getsockname(), opened.getsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE)))
        await gate.aclose()
    [(_, kept_alive)] = sockets
    assert kept_alive


@pytest.mark.slow
@every_wire
def test_a_game_in_which_30_percent_of_requests_fail_has_the_same_moves(wire):
    counts = play_through_faults(wire, "furnace", {"talk_rounds": 1})
    assert counts["failed"] > counts["requests"] / 8
