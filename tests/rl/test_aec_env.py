import numpy
import pytest
from pettingzoo.test import api_test, seed_test

import arena
from arena.engine.errors import InputError
from arena.record.prompts import all_prompts
from tests.support.matches import play_async
from tests.support.model_server import ModelServer

TABLES = [("boss", 3, {"deals": 2}), ("furnace", 3, {"trading": True})]


@pytest.mark.filterwarnings("ignore:.*space for each agent probably")
@pytest.mark.parametrize("table", TABLES)
def test_pettingzoos_own_api_and_seed_tests_pass(table):
    api_test(arena.pettingzoo_env(*table), num_cycles=200)
    seed_test(lambda: arena.pettingzoo_env(*table))


@pytest.mark.parametrize("table", TABLES)
def test_an_episode_rewards_the_winner_and_is_a_transcript_that_verifies(table):
    env, rewards = arena.pettingzoo_env(*table), {}
    env.reset(seed=3)
    for agent in env.agent_iter():
        observation, rewards[agent], over, _, info = env.last()
        assert over or f"Decision: {info['view']['decision']}" in observation
        env.step(None if over else env.action_space(agent).sample())
    ranks = env.transcript.result["ranks"]
    assert [rewards[f"seat_{seat}"] for seat in range(3)] == [(rank == 1) / ranks.count(1) for rank in ranks]
    assert {move["source"] for move in env.transcript.of("move")} == {"agent"}
    arena.verify(env.transcript)


def test_a_bad_action_becomes_the_default_move_with_its_reason():
    env = arena.pettingzoo_env("furnace", 2)
    env.reset(seed=1)
    env.step("I fold.")
    assert env.infos["seat_0"]["mistake"]["kind"] == "unreadable"
    assert env.transcript.of("move")[0]["source"] == "fallback"


def test_a_later_seat_does_not_see_an_earlier_seats_sealed_answer():
    def seen_after(action):
        env = arena.pettingzoo_env("furnace", 2, {"talk": "none"})
        env.reset(seed=1)
        env.step({"type": "plan", "action": action})
        return env.last()

    assert seen_after("buy") == seen_after("extract")


def test_a_numpy_seed_is_stored_as_a_plain_number():
    env = arena.pettingzoo_env("furnace", 2)
    env.reset(seed=numpy.int64(3))
    assert type(env.transcript.header["seed"]) is int


async def test_a_policy_gets_the_very_messages_and_corrections_of_a_model_in_its_seat():
    options = {"talk_rounds": 0, "rounds": 2}
    with ModelServer(mistakes=0.5) as server:
        played = await play_async("furnace", [server.player(persona="Be bold.")] * 2, 1, options)
    replies = {call["request"]: call for call in played.of("call")}
    sent = sorted(all_prompts(played.records), key=lambda pair: (pair[0]["step"], pair[0]["seat"]))
    env, corrected = arena.pettingzoo_env("furnace", 2, options, retries=2, persona="Be bold."), 0
    env.reset(seed=1)
    marked = set()  # decisions with a reply that the provider marked, as no trainer can
    for request, messages in sent:
        call, decision = replies[request["id"]], (request["step"], request["seat"])
        if decision not in marked:
            assert env.last()[-1]["messages"] == messages
            corrected += len(messages) > 2
        if call["ending"] != "finished":
            marked.add(decision)
        env.step("" if call["ending"] != "finished" else call["reply"])
    assert corrected


def test_a_setting_that_shapes_no_message_is_refused():
    with pytest.raises(InputError, match="'temperature'"):
        arena.pettingzoo_env("furnace", 2, temperature=0)


def test_seats_that_never_give_a_legal_move_share_no_win():
    env, rewards = arena.pettingzoo_env("boss", 4, {"deals": 1}), {}
    env.reset(seed=1)
    for agent in env.agent_iter():
        _, rewards[agent], over, _, _ = env.last(observe=False)
        env.step(None if over else "garbage")
    assert 1 in env.transcript.result["ranks"] and list(rewards.values()) == [0] * 4
