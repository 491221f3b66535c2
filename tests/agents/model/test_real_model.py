"""A real model behind a real server, which `.ci/model.sh` starts. It tests the plumbing, not the play."""

import os
from collections import Counter

import pytest

from arena.agents.model.access import probe
from arena.agents.settings import PlayerSettings
from arena.errors import Stopped
from arena.providers.gate import Gate
from tests.support.matches import play, run_arena

pytestmark = [pytest.mark.real_model, pytest.mark.timeout(3600)]

SHORT_GAMES = {
    "boss": (["fair", "fair"], {"deals": 2, "max_turns": 4, "max_rounds": 2}),
    "furnace": (["fair"], {"rounds": 3, "talk_rounds": 1}),
}
SEED = 1  # of the game and of the model's sampling, so that a run can be repeated


@pytest.fixture
def model():
    server, name = os.environ.get("ARENA_TEST_SERVER"), os.environ.get("ARENA_TEST_MODEL")
    if not (server and name):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("first run: . .ci/model.sh")

    def settings(provider, **more):
        # The context is the server's own, since another would make it load the model again.
        usual = {
            "ollama": {"base_url": server, "context": 8192, "extra_body": {"options": {"seed": SEED}}},
            "openai": {"base_url": f"{server}/v1", "extra_body": {"seed": SEED}},
            "anthropic": {"base_url": server},
        }[provider]
        return PlayerSettings(spec=f"{provider}/{name}", timeout=900, max_tokens=600, **usual | more)

    return settings


@pytest.mark.parametrize("game", SHORT_GAMES)
@pytest.mark.parametrize(("provider", "least_share"), [("ollama", 0.8), ("openai", 0.5)])
def test_the_model_holds_a_seat(model, provider, least_share, game, tmp_path, capsys):
    others, options = SHORT_GAMES[game]
    path = tmp_path / "match.jsonl"
    transcript = play(game, [model(provider), *others], SEED, options, path)

    moves = [each for each in transcript.records if each["record"] == "move" and each["seat"] == 0]
    own = [each for each in moves if each["source"] == "agent"]
    asked, made = Counter(each["decision"] for each in moves), Counter(each["decision"] for each in own)
    with capsys.disabled():
        kinds = ", ".join(f"{kind} {made[kind]}/{asked[kind]}" for kind in asked)
        at_once = sum(not each.get("mistakes") for each in own)
        print(f"\n{provider} in {game}: {len(own)}/{len(moves)} moves its own, {at_once} at once; {kinds}")

    assert len(moves) >= 5
    assert len(own) >= least_share * len(moves)
    assert {each["move"]["type"] for each in own} - {"pass"}
    calls = [each for each in transcript.records if each["record"] == "call"]
    assert all(call["mode"] == "narrowed" and call["usage"]["input"] > 500 for call in calls)
    assert run_arena("verify", path).returncode == 0


async def test_the_anthropic_adapter_completes_a_call(model):
    gate = Gate()
    try:
        reply = await probe(model("anthropic"), gate)
    finally:
        await gate.aclose()
    assert reply.text.strip()
    assert reply.usage["input"] > 0 and reply.usage["output"] > 0


def test_a_prompt_over_the_context_stops_the_match_and_is_never_cut(model):
    with pytest.raises(Stopped) as stop:
        play("boss", [model("ollama", context=1400), "fair", "fair"])
    assert stop.value.reason == "context"
    assert "cannot fit" not in stop.value.message, "the server, not our own estimate, is to refuse it"
