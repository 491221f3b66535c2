"""Whole matches through the loopback server."""

from collections import Counter

import pytest

from arena.agents.services import Services
from arena.engine.errors import InputError
from arena.errors import Stopped
from arena.match.seating import new_match
from arena.providers.gate import Gate
from arena.record.prompts import all_prompts
from arena.record.read import parse_transcript
from arena.record.spend import spend
from arena.record.write import MemorySink, encode
from arena.registry import find_game
from tests.support.matches import play
from tests.support.model_server import ModelServer
from tests.support.model_trials import WIRES
from tests.support.model_wires import read_request


@pytest.fixture
def server():
    with ModelServer() as running:
        yield running


@pytest.mark.parametrize("mode", ["schema", "narrowed", "json", "prompt"])
@pytest.mark.parametrize(("game", "options"), [("boss", {"deals": 1}), ("furnace", {"talk_rounds": 1})])
def test_every_mode_plays_and_is_recorded(server, mode, game, options):
    server.set(keep_bodies=True)
    transcript = play(game, [server.player(output_mode=mode), "random", "random"], 2, options)
    assert {(call["mode"], call["problem"]) for call in transcript.of("call")} == {(mode, None)}
    formats = {str(entry["body"].get("response_format")) for entry in server.log()}
    assert (len(formats) > 1) == (mode == "narrowed")
    assert ("schema" in formats.pop()) == (mode in ("schema", "narrowed"))


def test_the_stored_prompts_are_exactly_those_sent_on_every_wire(server):
    server.set(keep_bodies=True, mistakes=0.3, speech=40)
    transcript = play("furnace", [server.player(provider) for provider in WIRES])
    paths = {"chat": "/chat/completions", "anthropic": "/v1/messages", "gemini": ":generateContent"}
    sent = [
        read_request(paths.get(entry["wire"], "/api/chat"), entry["body"]).messages for entry in server.log()
    ]
    stored = [[message["content"] for message in messages] for _, messages in all_prompts(transcript.records)]
    assert sorted(stored) == sorted(sent)
    assert len(encode(transcript.of("request"))) < sum(len(text) for texts in sent for text in texts) / 2


def test_each_kind_of_mistake_is_counted_apart_and_corrected_in_a_further_turn(server):
    server.set(mistakes={"hopeless": 1, "m": 0.4})
    transcript = play("furnace", [server.player(model="hopeless"), server.player()])
    calls, moves = transcript.of("call"), transcript.of("move")
    kinds = Counter(call["problem"]["kind"] for call in calls if call["problem"])
    assert kinds.keys() == {"unreadable", "illegal", "cut_off", "refused"}
    assert kinds == Counter(mistake["kind"] for move in moves for mistake in move.get("mistakes", ()))
    assert {len(move["mistakes"]) for move in moves if move["source"] == "fallback"} == {3}
    by_attempt = {(call["step"], call["seat"], call["attempt"]): call for call in calls}
    corrections = {}
    for request, messages in all_prompts(transcript.records):
        assert len(messages) == 2 + 2 * request["attempt"]
        if request["attempt"]:
            wrong = by_attempt[request["step"], request["seat"], request["attempt"] - 1]
            assert messages[-2] == {"role": "assistant", "content": wrong["reply"]}
            corrections[wrong["problem"]["kind"]] = messages[-1]["content"]
    assert len(set(corrections.values())) == 4


def test_the_cost_of_a_match_is_that_of_its_tokens(server):
    total = spend(play("furnace", [server.player("gemini"), "random"]).records)
    assert total.calls == len(server.log())
    assert total.cost == pytest.approx((total.input + 4 * total.output) / 1e6)


@pytest.mark.parametrize(
    ("status", "more", "reason"),
    [
        ("503", {}, "outage"),
        ("401", {}, "key"),
        ("402", {}, "billing"),
        ("413", {}, "context"),
        ("503", {"context": 50}, "context"),
    ],
)
async def test_a_fault_stops_the_match_and_never_becomes_a_move(server, status, more, reason):
    server.set(faults={"bad": 1}, fault_kinds=[status], latency=0.02)
    players, sink = [server.player(model="bad", patience=0, **more), server.player()], MemorySink()
    async with Services() as services:
        setup = find_game("furnace").setup(2)
        with new_match(setup, players, services, sink) as match, pytest.raises(Stopped) as stop:
            await match.run()
    transcript = parse_transcript(encode(sink.records))
    assert stop.value.reason == transcript.records[-1]["reason"] == reason
    assert [move["seat"] for move in transcript.of("move")] == [1]


def test_a_budget_with_an_unknown_price_is_refused_before_anything_is_written(server):
    players, sink = [server.player("vllm", price=None)] * 2, MemorySink()
    with pytest.raises(InputError, match="price of vllm/m is not known"):
        new_match(find_game("furnace").setup(2), players, Services(Gate(5)), sink).__enter__()
    assert not sink.records
