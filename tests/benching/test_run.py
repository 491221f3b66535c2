import asyncio
import json
import runpy
import subprocess
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from pathlib import Path

import pytest

import arena
from arena.agents.settings import parse_player
from arena.benching.estimate import estimate
from arena.benching.run import BenchRun
from arena.benching.suite import Suite
from arena.record.prompts import all_prompts
from tests.support.bench import bench_command, calls_in_flight, run_bench, shrink
from tests.support.matches import ARENA, run_arena
from tests.support.model_server import ModelServer, key_of
from tests.support.tournaments import local_cluster


@pytest.fixture
def small(monkeypatch):
    shrink(monkeypatch)


@pytest.fixture
def server():
    with ModelServer() as server:
        yield server


def episodes(folder):
    return [arena.load(path) for path in sorted(folder.glob("matches/*/*.jsonl"))]


def scores(run):
    return {row["name"]: row["score"] for row in run.ranking()["players"]}


class Defaulting:
    def act(self, observation):
        return arena.find_game(observation.view["game"]).default_move(observation.view)


@pytest.mark.slow
def test_fair_scores_nothing_a_poor_agent_less_and_unknown_cost_is_not_zero(tmp_path):
    fair, agent = arena.bench("fair", Defaulting(), out=tmp_path, size="Quick")["players"]
    assert (fair["score"], fair["cost"], fair["finished"]) == (0, 0, True)
    assert agent["score"] < -5 and (agent["name"], agent["cost"]) == ("Defaulting", None)


@pytest.mark.slow
def test_a_models_episodes_verify_and_a_larger_size_pays_only_for_what_is_new(small, tmp_path, server):
    [row] = run_bench([server.player()], tmp_path).ranking()["players"]
    assert row["calls"] == len(server.log()) - 1 == row["decisions"]  # one test call came first
    assert row["cost"] > 0 and row["legal_rate"] == 1 and row["served"]
    for transcript in episodes(tmp_path):
        arena.verify(transcript)
    with pytest.raises(arena.InputError, match="episode of a bench"):
        arena.resume(next(each.path for each in episodes(tmp_path) if not each.result), trust=True)
    [larger] = run_bench([server.player()], tmp_path, "standard").ranking()["players"]
    assert larger["blocks"] == {"boss": 4, "furnace": 4} and not server.repeats()
    assert run_bench([server.player()], tmp_path).ranking()["players"] == [larger]


@pytest.mark.slow
def test_one_call_in_flight_plays_one_episode_at_a_time(monkeypatch, tmp_path, server):
    shrink(monkeypatch, only="furnace")
    run_bench([server.player(max_in_flight=1)], tmp_path)
    episode_of = {
        key_of("m", [each["content"] for each in messages]): transcript.path
        for transcript in episodes(tmp_path)
        for _, messages in all_prompts(transcript.records)
    }
    order = [episode_of[entry["key"]] for entry in server.log()[1:]]
    assert len(list(groupby(order))) == len(set(order)) < len(order)


@pytest.mark.slow
def test_a_cap_holds_and_raising_it_gives_the_score_of_an_unbroken_run(small, tmp_path, server):
    player = server.player(max_tokens=200)
    whole = run_bench([player], tmp_path / "whole")
    cap, sent = whole.budget.spent * 0.6, len(server.log())
    capped = run_bench([player], tmp_path / "capped", budget=cap)
    [row] = capped.ranking()["players"]
    assert capped.stopped.reason == "budget" and capped.budget.spent <= cap
    assert row["episodes"] and not row["finished"]
    assert scores(run_bench([player], tmp_path / "capped", budget=9)) == scores(whole)
    assert len(server.log()) == 2 * sent


@pytest.mark.slow
def test_one_players_outage_does_not_stop_the_others(small, tmp_path, server):
    run_bench([server.player(model="gone")], tmp_path, budget=0.01)
    server.set(down=["gone"])
    run = run_bench([server.player(model="gone", patience=0), "fair"], tmp_path)
    assert run.stopped.reason == "outage"
    assert {row["name"]: row["finished"] for row in run.ranking()["players"]} == {
        "fair": True,
        "openai/gone": False,
    }


@pytest.mark.slow
def test_a_cluster_gives_the_same_score(small, tmp_path, server):
    with local_cluster() as cluster:
        there = run_bench([server.player()], tmp_path / "there", dask=cluster.scheduler_address)
    assert there.stopped is None and scores(there) == scores(run_bench([server.player()], tmp_path / "here"))


@pytest.mark.slow
def test_a_kill_repeats_only_the_calls_in_flight(tmp_path, server):
    command = bench_command(server, tmp_path, "quick")
    server.set(hold_after=60)
    with subprocess.Popen([*ARENA, *command], stderr=subprocess.DEVNULL) as process:
        assert server.wait_for(64)
        process.kill()
    in_flight = calls_in_flight(tmp_path)
    server.set(hold_after=None)
    [row] = json.loads(run_arena(*command).stdout)["players"]
    assert row["finished"] and 150 < row["calls"] < 320
    assert server.repeats() and all(times - 1 <= in_flight[key] for key, times in server.repeats().items())


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "game"), [("remote", "boss"), ("human", "furnace")])
def test_a_program_or_a_person_is_benched_through_its_link(monkeypatch, tmp_path, kind, game):
    shrink(monkeypatch, only=game)
    play = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "remote_client.py"))["play"]
    run = BenchRun([parse_player(f"bob={kind}")], tmp_path, Suite(), "quick", None)
    with ThreadPoolExecutor(1) as pool:
        clients = []
        run.on_note = lambda note: clients.append(pool.submit(play, note.removeprefix("bob plays at ")))
        asyncio.run(run.run())
    [row], [client] = run.ranking()["players"], clients
    assert client.exception() is None and row["finished"] and row["score"] is not None
    assert row["decisions"] > 8 and (row["default_moves"], row["cost"]) == (0, None)


def test_a_dry_run_prices_the_calls_and_makes_none(small, tmp_path, server):
    found = estimate(BenchRun([server.player()], tmp_path / "new", Suite(), "quick", None))
    assert (
        15 < found["calls"] < 80
        and 0 < found["cost"]["low"] < found["cost"]["central"] < found["cost"]["high"]
    )
    assert not server.log() and not (tmp_path / "new").exists()


@pytest.mark.slow
def test_after_one_block_the_dry_run_goes_by_what_was_paid(monkeypatch, tmp_path, server):
    shrink(monkeypatch, blocks=1, drills=True, only="furnace")  # one deal of boss varies too much in length
    server.set(output_tokens=3000)  # far more than it assumes
    first = run_bench([server.player()], tmp_path)
    found = estimate(BenchRun([server.player()], tmp_path, Suite(), "large", None))
    truth = run_bench([server.player()], tmp_path, "large").budget.spent - first.budget.spent
    assert found["players"][0]["basis"] == "measured"
    assert found["cost"]["central"] == pytest.approx(truth, rel=0.3)


@pytest.mark.parametrize(
    ("players", "keywords", "words"),
    [
        (["fair"], {"suite": "9"}, "unknown suite"),
        (["fair"], {"size": "huge"}, "quick, standard, large"),
        (["fair"], {"budget": float("nan")}, "number of dollars"),
        (["fair", "fair"], {}, "same name"),
        (["extractor"], {}, "unknown boss player"),
        ([{"spec": "openai/m", "edition": 1}], {}, "prompts of its own"),
        ([], {}, "at least one player"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(tmp_path, players, keywords, words):
    with pytest.raises(arena.InputError, match=words):
        arena.bench(*players, out=tmp_path / "out", **keywords)
    assert not (tmp_path / "out").exists()


@pytest.mark.slow
def test_a_folder_keeps_its_suite_and_a_name_its_player(monkeypatch, tmp_path):
    shrink(monkeypatch, blocks=1)
    run_bench(["a=fair"], tmp_path)
    with pytest.raises(arena.InputError, match="holds suite 1, not 1-"):
        run_bench(["a=fair"], tmp_path, secret="other")
    with pytest.raises(arena.InputError, match="other settings or code"):
        run_bench(["a=greedy"], tmp_path)


def test_a_bluff_in_furnace_is_not_shown_as_a_great_plan_and_a_dreadful_trade(monkeypatch, tmp_path):
    shrink(monkeypatch, only="furnace")
    [row] = run_bench(["liar"], tmp_path).ranking()["players"]
    parts = {name: each["score"] for name, each in row["parts"].items()}
    assert parts.keys() == {"furnace", "furnace/planning", "furnace/buying"}
    assert parts["furnace/planning"] + parts["furnace/buying"] == pytest.approx(parts["furnace"])
