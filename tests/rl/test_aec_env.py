import numpy
import pytest
from pettingzoo.test import api_test, seed_test

import arena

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
