"""The plug-in under `verifiers`' own command, in an environment of its own, against a loopback model."""

import json
import os
import subprocess
import sys

import pytest

import arena
from tests.support import model_server
from tests.support.installs import BIN, cloned, uv
from tests.support.model_server import ModelServer

pytestmark = [pytest.mark.installed, pytest.mark.timeout(900)]

SHORT_GAME = {"game": "furnace", "opponents": ["greedy"], "options": {"rounds": 2}}


@pytest.fixture(scope="module")
def vf_eval(tmp_path_factory):
    folder = tmp_path_factory.mktemp("verifiers")
    uv("venv", "--python", sys.executable, folder / "environment")
    uv("pip", "install", "--python", folder / "environment", f"{cloned(folder)}[verifiers]")
    return folder / "environment" / BIN / "vf-eval"


@pytest.fixture
def evaluate(vf_eval, tmp_path):
    def evaluate(server, taskset, *flags):
        """The trace of each episode, by its seed."""
        for name, value in {**taskset, "transcripts": "games"}.items():
            flags += (f"--env.taskset.{name}", value if isinstance(value, str) else json.dumps(value))
        client = ["--client.base-url", server.base_url(), "--client.api-key-var", "NO_KEY"]
        subprocess.run(
            [vf_eval, "boardroom-arena", "-m", "m", *client, "--no-push", "--no-rich", *flags],
            cwd=tmp_path,
            env={"PATH": os.environ["PATH"], "HOME": str(tmp_path), "HF_HUB_OFFLINE": "1"},
            check=False,
        )
        [file] = tmp_path.rglob("traces.jsonl")
        episodes = map(json.loads, file.read_text(encoding="utf-8").splitlines())
        return {each["task"]["data"]["seed"]: trace for each in episodes for trace in each["traces"]}

    return evaluate


def test_a_model_is_sent_what_real_play_sends_and_earns_its_placing(evaluate, tmp_path, no_refusals):
    with ModelServer(mistakes=0.4, keep_bodies=True) as server:
        [trace] = evaluate(server, SHORT_GAME, "-n", "1").values()
        sent = [entry["body"]["messages"] for entry in server.log()]
        players = [server.player().model_dump(), "greedy"]
        played = arena.play("furnace", players, seed=0, options={"rounds": 2}, out=tmp_path / "real.jsonl")
        assert sent == [entry["body"]["messages"] for entry in server.log()[len(sent) :]]
    mistakes = sum(call["problem"] is not None for call in played.of("call"))
    own, other = played.result["scores"]
    placing = 100 * (own > other) + 50 * (own == other)
    assert mistakes and trace["metrics"] == {"placing": placing, "mistakes": mistakes}
    assert trace["rewards"] == {"result": {"score": placing - mistakes, "weight": 0.01}}
    assert arena.load(tmp_path / "games" / f"{trace['id']}.jsonl").result == played.result


def test_positions_take_one_call_each_earn_their_marks_and_leave_transcripts_that_verify(evaluate, tmp_path):
    with ModelServer(keep_bodies=True) as server:
        traces = evaluate(server, {}, "-n", "8")
        assert len(server.log()) == 8
    for seed, trace in traces.items():
        env, played = arena.training_env("boss"), arena.load(tmp_path / "games" / f"{trace['id']}.jsonl")
        env.reset(seed)
        mark = env.step({"move": played.of("move")[-1]["move"]})[1]
        assert trace["rewards"] == {"result": {"score": mark, "weight": 1}}
    assert any(trace["rewards"]["result"]["score"] for trace in traces.values())
    for trace in traces.values():
        arena.verify(tmp_path / "games" / f"{trace['id']}.jsonl")


def test_a_learner_stopped_by_a_limit_pays_for_the_replies_that_it_never_gave(evaluate):
    with ModelServer() as server:
        [trace] = evaluate(server, SHORT_GAME, "-n", "1", "--env.agent.max-turns", "1").values()
        assert len(server.log()) == 1
    metrics = trace["metrics"]
    assert metrics["mistakes"] >= 3
    assert trace["rewards"]["result"]["score"] == metrics["placing"] - metrics["mistakes"]


def test_garbage_whose_corrections_overfill_the_context_does_not_escape_its_penalty(evaluate, monkeypatch):
    def fault(service, model, key):
        return "413" if service._log else None

    monkeypatch.setattr(model_server, "reply_to", lambda *_: ("Let me think. " * 500, "finished"))
    monkeypatch.setattr(model_server._Service, "_fault", fault)
    with ModelServer() as server:
        [trace] = evaluate(server, SHORT_GAME, "-n", "1").values()
    metrics = trace["metrics"]
    assert trace["ok"] and metrics["mistakes"] >= 3
    assert trace["rewards"]["result"]["score"] == metrics["placing"] - metrics["mistakes"]


def test_an_answer_that_the_server_filed_as_reasoning_is_read_as_in_real_play(evaluate, monkeypatch):
    def misfiled(*arguments, usual=model_server.response_for):
        response = usual(*arguments)
        message = response["choices"][0]["message"]
        message["reasoning_content"], message["content"] = message["content"], None
        return response

    monkeypatch.setattr(model_server, "response_for", misfiled)
    with ModelServer() as server:
        [trace] = evaluate(server, SHORT_GAME, "-n", "1").values()
    assert trace["metrics"]["mistakes"] == 0


def test_an_outage_fails_the_episode_and_earns_no_reward(evaluate):
    with ModelServer(down=True) as server:
        [trace] = evaluate(server, SHORT_GAME, "-n", "1").values()
    assert not trace["ok"] and not trace["rewards"] and trace["errors"][-1]["status_code"] == 503
