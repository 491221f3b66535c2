import json
import pickle

import pytest

import arena
from arena.agents.player import Ask
from arena.benching.positions.suite import Suite
from arena.benching.sheets import read_answer
from arena.engine.chance import derive_seed
from arena.rl.one_turn import _position


def begun(game, seed=1, **keywords):
    env = arena.training_env(game, **keywords)
    messages, info = env.reset(seed)
    return env, messages, info, _position(game, derive_seed(keywords.get("suite", ""), seed))


@pytest.mark.parametrize("game", ["boss", "furnace"])
def test_a_position_is_one_turn_whose_reward_is_the_mark_that_the_bench_gives(game):
    env, messages, info, position = begun(game)
    assert [each["role"] for each in messages] == ["system", "user"] and info["view"]["seat"] == position.seat
    rewards = []
    for option in position.options:
        env.reset(1)
        reply = json.dumps({"move": option.move.model_dump(mode="json")})
        messages, reward, over, _, info = env.step(reply)
        call = {"record": "call", "reply": reply, "ending": "finished"}
        assert reward == read_answer(position, call, Ask(position.start(), position.seat)).marked.mark
        assert (messages, over, info["placing"]) == ([], True, option.placing)
        rewards.append(reward)
    assert rewards[0] == 0 > rewards[-1] >= position.worst


def test_garbage_gets_no_correction_and_earns_less_than_any_legal_move():
    env, _, _, position = begun("furnace", penalty=2)
    messages, reward, over, _, info = env.step("I fold.")
    assert (messages, reward, over, info["mistake"]["kind"]) == ([], position.worst - 2, True, "unreadable")


def test_no_stream_has_a_match_of_the_public_suite():
    seeds = [begun("furnace", 0, suite=name)[-1].match.seed for name in ("", "1:training", "2")]
    assert len(set(seeds)) == 3 and not {each.match.seed for each in Suite().positions("quick")} & set(seeds)


def test_a_turn_pickles_and_its_transcript_gives_the_learner_one_move(tmp_path):
    env, _, _, position = begun("boss")
    twin, reply = pickle.loads(pickle.dumps(env)), {"move": position.best.move.model_dump(mode="json")}
    assert twin.step(reply) == env.step(reply)
    assert pickle.loads(pickle.dumps(env)).transcript.records == twin.transcript.records
    env.save(path := tmp_path / "turn.jsonl")
    arena.verify(path)
    moves = arena.tables(path, forks=True)["moves"]
    assert [row["step"] for row in moves if row["player"] == "learner"] == [position.step]
