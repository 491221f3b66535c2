import copy
import json
import os
import pickle
import subprocess
import sys
from pathlib import Path
from random import Random

import numpy
import pytest

import arena
from arena.cli.render.story import print_story
from arena.engine.errors import InputError
from tests.support.model_server import ModelServer

SHORT = ("furnace", ["greedy"], {"rounds": 2})
KINDS = [("boss", ["diplomat", "liar"], {"deals": 2}), SHORT]


def any_move(info):
    view = info["view"]
    return {"move": arena.find_game(view["game"]).sample_move(view, Random(view["step"])).model_dump()}


def finish(env, info, policy=any_move):
    """All that `step` returns from here on."""
    steps = [env.step(policy(info))]
    while not steps[-1][2]:
        steps.append(env.step(policy(steps[-1][-1])))
    return steps


def total(steps):
    return sum(step[1] for step in steps)


def repeat_replies(env, messages, played, sent):
    """Give the policy a model's replies, and require that it is asked just what the model was."""
    for call, expected in zip(played.of("call"), sent, strict=True):
        assert messages == expected
        cut_off = call["ending"] == "cut_off"
        messages, *_ = env.step(call["reply"], cut_off=cut_off)
    assert messages == []


@pytest.mark.parametrize("table", KINDS)
def test_in_a_whole_game_the_learner_gets_the_very_messages_that_a_model_is_sent(
    table, tmp_path, no_refusals
):
    game, opponents, options = table
    with ModelServer(mistakes=0.5, speech=30, keep_bodies=True) as server:
        players = [opponents[0], server.player(persona="Be bold.").model_dump(), *opponents[1:]]
        played = arena.play(game, players, seed=1, options=options, out=tmp_path / "match.jsonl")
        sent = [entry["body"]["messages"] for entry in server.log()]
    assert any(len(messages) > 2 for messages in sent)
    env = arena.training_env(*table, persona="Be bold.")
    repeat_replies(env, env.reset(seed=1)[0], played, sent)
    assert env.transcript.result == played.result


@pytest.mark.slow
def test_the_grades_of_a_whole_game_are_the_losses_that_arena_grade_finds(tmp_path):
    env = arena.training_env(*SHORT, reward="grade")
    steps = finish(env, env.reset(seed=0)[1])
    env.save(path := tmp_path / "match.jsonl")
    arena.grade(path)
    losses = [row["loss"] for row in arena.tables(path)["grades"] if row["player"] == "learner"]
    assert total(steps) == pytest.approx(-sum(losses)) and any(losses)


def test_the_reward_by_result_is_the_final_placing():
    env = arena.training_env("furnace", ["random"] * 3, {"rounds": 2})
    *earlier, (_, reward, _, _, info) = finish(env, env.reset(seed=6)[1])
    scores = list(env.transcript.result["scores"])
    own = scores.pop(info["seat"])
    assert reward == pytest.approx(100 * sum((own > each) + (own == each) / 2 for each in scores) / 3)
    assert (info["seat"], info["score"], info["placing"], total(earlier)) == (2, own, reward, 0)


def test_garbage_earns_less_than_the_default_moves_that_it_leads_to():
    def default(info):
        return {"move": arena.find_game("furnace").default_move(info["view"]).model_dump(), "wait": "never"}

    env = arena.training_env(*SHORT, penalty=2)
    legal = finish(env, env.reset(seed=1)[1], default)
    garbage = finish(env, env.reset(seed=1)[1], lambda _: "I fold.")
    assert len(garbage) == 3 * len(legal) and garbage[0][-1]["mistake"]["kind"] == "unreadable"
    assert total(garbage) == pytest.approx(total(legal) - 2 * len(garbage))


@pytest.mark.parametrize("table", KINDS)
def test_a_pickle_goes_on_as_the_original_does_even_between_two_tries(table):
    env = pickle.loads(pickle.dumps(arena.training_env(*table)))
    _, info = env.reset(seed=4)
    env.step("No idea.")
    twin = pickle.loads(pickle.dumps(env))
    assert twin.step("Still none.") == env.step("Still none.")
    assert finish(twin, info) == finish(env, info)
    assert pickle.loads(pickle.dumps(env)).transcript.records == twin.transcript.records
    assert twin.reset() == env.reset()


@pytest.mark.slow
def test_a_copy_made_at_any_step_earns_the_same_grades():
    env = arena.training_env(*SHORT, reward="grade")
    for seed in range(2):
        messages, info = env.reset(seed)
        while messages:
            twin, reply = copy.deepcopy(env), any_move(info)
            messages, *_, info = step = env.step(reply)
            assert twin.step(reply) == step


@pytest.mark.parametrize("table", KINDS)
def test_an_episode_is_a_transcript_that_verifies_and_can_be_shown(table, tmp_path, capsys):
    env = arena.training_env(*table, retries=4)
    _, info = env.reset(seed=numpy.int64(3))
    for _ in range(3):
        env.step("Hmm.")
    finish(env, info, lambda info: json.dumps(any_move(info)))
    env.save(tmp_path / "episode.jsonl")
    arena.verify(tmp_path / "episode.jsonl")
    print_story(env.transcript, None, range(10_000))
    assert f"learner ({info['seat']})" in capsys.readouterr().out


def test_copies_that_go_different_ways_are_different_matches():
    env = arena.training_env(*SHORT, retries=0)
    _, info = env.reset(seed=1)
    twin = copy.deepcopy(env)
    env.step(any_move(info))
    twin.step("")
    assert env.transcript.header["match_id"] != twin.transcript.header["match_id"]


def test_a_bot_that_looks_ahead_plays_as_in_a_real_match():
    table = [{"spec": "search", "simulations": 4}]
    env = arena.training_env("furnace", table, {"rounds": 1})
    finish(env, env.reset(seed=1)[1], lambda info: {**any_move(info), "wait": "never"})

    class Same:
        def act(self, observation):
            return any_move({"view": observation.view})

    played = arena.play("furnace", [*table, Same()], seed=1, options={"rounds": 1})
    # Within a step, real seats answer in any order.
    ours, real = (
        {(move["step"], move["seat"]): move["move"] for move in each.of("move")}
        for each in (env.transcript, played)
    )
    assert ours == real


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"opponents": ["fair"], "reward": "win"}, "result"),
        ({"opponents": ["fair"], "penalty": float("nan")}, "0 or more"),
        ({"options": {"rounds": 2}}, "name `opponents`"),
        ({"opponents": "fair"}, "as a list"),
        ({"opponents": ["openai/m"]}, "is no bot"),
        ({"opponents": ["gredy"]}, "greedy"),
        ({"opponents": ["fair"], "suite": "1"}, "either"),
        ({"opponents": ["fair"], "temperature": 0}, "'temperature'"),
    ],
)
def test_a_bad_argument_is_named_before_any_episode(arguments, message):
    with pytest.raises(InputError, match=message):
        arena.training_env("furnace", **arguments)


def test_a_step_outside_an_episode_says_to_reset():
    env = arena.training_env(*SHORT)
    with pytest.raises(InputError, match="reset"):
        env.step("")
    with pytest.raises(InputError, match="whole number"):
        env.reset(seed=1.5)
    finish(env, env.reset()[1])
    with pytest.raises(InputError, match="reset"):
        env.step("")


@pytest.mark.slow
def test_a_game_that_is_only_its_rules_can_be_trained_on_and_its_pickle_crosses_processes():
    def run(script, given=b""):
        plug_in = Path(__file__).parents[1] / "released" / "format_1" / "plug_in"
        command = [sys.executable, "-c", f"import arena, pickle, random, sys\n{script}"]
        env = {**os.environ, "PYTHONPATH": str(plug_in)}
        return subprocess.run(command, input=given, stdout=subprocess.PIPE, env=env, check=True).stdout

    begun = run(
        "env = arena.training_env('ultimatum', ['random'], reward='grade')\n"
        "sys.stdout.buffer.write(pickle.dumps((env, env.reset(0)[1])))"
    )
    reward = run(
        "(env, info), over, total = pickle.load(sys.stdin.buffer), False, 0\n"
        "while not over:\n"
        "    move = arena.find_game('ultimatum').sample_move(info['view'], random.Random(0))\n"
        "    _, reward, over, _, info = env.step({'move': move})\n"
        "    assert 'mistake' not in info\n"
        "    total += reward\n"
        "arena.verify(env.transcript)\n"
        "print(total)",
        begun,
    )
    assert float(reward) < 0
