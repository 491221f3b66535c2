"""A real model behind two real servers, which `.ci/model.sh` starts. It tests the plumbing, not the play."""

import os

import pytest

from arena.agents.model.access import model_of
from arena.agents.settings import PlayerSettings
from arena.errors import Stopped
from arena.providers.gate import Gate
from arena.providers.types import Question
from arena.record.replay import replay
from tests.support.matches import play
from tests.support.model_calls import Notes
from tests.support.real_model import real_model
from tests.support.tournaments import run, transcripts

pytestmark = [pytest.mark.real_model, pytest.mark.timeout(3600)]

SEED = 1  # of the game and of the model's sampling, so that a run can be repeated


@pytest.fixture
def model():
    ollama, name = real_model()
    llama = os.environ["ARENA_TEST_LLAMA_SERVER"]

    def settings(provider, **more):
        # The context is the server's own, since another would make it load the model again.
        usual = {
            "ollama": {"base_url": ollama, "context": 8192, "extra_body": {"options": {"seed": SEED}}},
            "openai": {"base_url": f"{ollama}/v1", "extra_body": {"seed": SEED}},
            "anthropic": {"base_url": ollama},
            # Favouring the closing quote leaves speech and notes empty, which saves most of the time.
            "llamacpp": {"base_url": llama, "extra_body": {"seed": SEED, "logit_bias": [['"', 50]]}},
        }[provider]
        given = {"timeout": 1800, "max_tokens": 400, "retries": 1, **usual, **more}
        return PlayerSettings(spec=f"{provider}/{name}", **given)

    return settings


def check_seat(matches, capsys):
    """A model this small makes some mistakes, so only broken plumbing may fail this."""
    calls = [call for match in matches for call in match.of("call")]
    moves = [
        move
        for match in matches
        for move in match.of("move")
        if any((call["step"], call["seat"]) == (move["step"], move["seat"]) for call in match.of("call"))
    ]
    own = sum(move["source"] == "agent" for move in moves)
    faults = sum(len(match.of("fault")) for match in matches)
    with capsys.disabled():
        print(f"\n{own} of {len(moves)} moves were its own, in {len(calls)} calls and {faults} faults")
    assert own >= max(1, len(moves) / 2 - 1)
    assert all(call["mode"] == "narrowed" for call in calls)
    assert all(call["usage"]["input"] > 500 for call in calls if call["ending"] == "finished")
    assert all(replay(match).state.result() for match in matches)


def test_the_model_holds_a_seat_through_ollama(model, capsys):
    options = {"deals": 2, "max_turns": 4, "max_rounds": 1, "talk": "none"}
    check_seat([play("boss", [model("ollama"), "fair", "fair"], SEED, options)], capsys)


def test_llama_server_finishes_a_block_though_its_slots_share_one_context(model, tmp_path, capsys):
    player = model("llamacpp", max_tokens=150)
    players = {"smol": {"spec": player.spec, **player.given()}, "fair": "fair", "greedy": "greedy"}
    options = {"furnace": {"rounds": 1, "talk_rounds": 0}}
    plan = {"games": ["furnace"], "seats": 3, "blocks": 1, "seed": SEED, "options": options}
    outcome = run({**plan, "players": players}, tmp_path)
    assert (outcome.stopped, outcome.standings.finished) == (None, 3)
    matches = list(transcripts(tmp_path))
    faults = {fault["kind"] for match in matches for fault in match.of("fault")}
    assert faults - {"outage"} == {"crowded"}  # this server sometimes drops a connection, which is retried
    check_seat(matches, capsys)


@pytest.mark.parametrize(
    ("provider", "more"), [("anthropic", {}), ("openai", {}), ("openai", {"api": "responses"})]
)
async def test_the_other_wire_formats_that_ollama_speaks_complete_a_streamed_call(model, provider, more):
    gate = Gate()
    try:
        reply = await gate.call(
            model_of(model(provider, max_tokens=30, **more)), Question("Be brief.", "", "Hello."), Notes()
        )
    finally:
        await gate.aclose()
    assert reply.text.strip() and reply.streamed
    assert reply.usage["input"] > 0 and reply.usage["output"] > 0


def test_a_prompt_over_the_context_stops_the_match_and_is_never_cut(model):
    with pytest.raises(Stopped) as stop:
        play("boss", [model("ollama", context=1750), "fair", "fair"])
    assert stop.value.reason == "context"
    assert "cannot fit" not in stop.value.message, "the server, not our own estimate, is to refuse it"
