import asyncio
import errno
import json
import runpy
import shutil
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import arena
from arena.agents.model.conversation import Conversation
from arena.agents.model.prompt.builder import Prompter
from arena.agents.player import Ask
from arena.benching.estimate import estimate
from arena.benching.positions.suite import Suite
from arena.benching.sheets import FIRST_ANSWERS
from tests.support.bench import bench_command, bench_run, rows, run_bench, sheet_of, shrink
from tests.support.matches import ARENA, run_arena
from tests.support.model_server import key_of
from tests.support.tournaments import local_cluster

AGENT = """
import arena

class Forgetful:
    def act(self, observation):
        assert not hasattr(self, "asked"), "this instance has seen another position"
        self.asked = True
        return arena.find_game(observation.view["game"]).default_move(observation.view)
"""


def billed(server):
    return sum(entry["billed"] for entry in server.log())


def killed(server, command, after):
    """Run the command, and kill it once so many more requests have been answered."""
    held = len(server.log()) + after
    server.set(hold_after=held)
    with subprocess.Popen([*ARENA, *command], stderr=subprocess.DEVNULL) as process:
        assert server.wait_for(held + 1)
        sheets = Path(command[command.index("--out") + 1]).glob("calls/*.calls")
        [sheet] = sheets
        while sheet.read_bytes().count(b'{"record":"call"') < after:
            time.sleep(0.05)
        process.kill()
    server.set(hold_after=None)


def test_fair_scores_nothing_and_a_bot_costs_nothing(small, tmp_path):
    ranking = arena.bench("fair", "random", out=tmp_path, size="Quick")
    fair, random = ranking["players"]
    assert (fair["name"], fair["score"], fair["cost"], fair["legal_rate"]) == ("fair", 0, 0, 1)
    assert random["score"] < -5 and ranking["gaps"][0]["score"] == pytest.approx(-random["score"])


@pytest.mark.slow
def test_an_agent_is_made_anew_for_each_position_and_its_cost_is_unknown(small, tmp_path):
    (file := tmp_path / "agent.py").write_text(AGENT, encoding="utf-8")
    made = runpy.run_path(str(file))["Forgetful"]
    first, second = arena.bench(made, f"file={file}:Forgetful", out=tmp_path / "b", size="quick")["players"]
    assert first["score"] == second["score"] < 0
    assert [(row["legal_rate"], row["cost"]) for row in (first, second)] == [(1, None)] * 2


def test_a_model_gets_one_call_for_each_position_with_the_prompt_of_real_play(small, tmp_path, server):
    server.set(mistakes=0.3)
    player = server.player()
    [row] = run_bench([player], tmp_path)["players"]
    sent = {entry["key"] for entry in server.log()}
    for position in Suite().positions("quick"):
        prompter = Prompter(arena.find_game(position.game), player)
        messages = Conversation(prompter, Ask(position.start(), position.seat)).question().messages()
        assert key_of("m", [each["content"] for each in messages]) in sent
    assert row["calls"] == row["answers"] == len(server.log()) and not server.repeats()
    assert 0.4 < row["legal_rate"] < 1 and row["output_mode"] == "narrowed" and row["served"]
    assert row["cost"] == pytest.approx(billed(server))


def test_a_larger_size_pays_only_for_what_is_new(small, tmp_path, server):
    run_bench([server.player()], tmp_path)
    [larger] = run_bench([server.player()], tmp_path, size="standard")["players"]
    assert (larger["positions"], larger["calls"]) == (40, len(server.log())) and not server.repeats()
    assert run_bench([server.player()], tmp_path)["players"] == [larger]


def test_a_smaller_size_never_pays_for_the_rest_of_a_larger_one(small, tmp_path, server):
    player = server.player(max_tokens=200)
    assert run_bench([player], tmp_path, size="large", budget=0.03)["stopped"] == "budget"
    with pytest.raises(arena.InputError, match="--size large; give it again"):
        run_bench([player], tmp_path, size="quick")


def test_a_player_that_never_answered_is_on_no_leaderboard_and_binds_no_name(small, tmp_path, server):
    server.set(down=["typo"])
    folder, typo = tmp_path / "bench", server.player(model="typo", name="mine", patience=0)
    run_bench([typo, "fair"], folder)
    assert list(rows(arena.leaderboard(folder, out=tmp_path / "page.html", replay_mb=0))) == ["fair"]
    sheet_of(folder, "mine").unlink()
    arena.verify(folder)
    assert rows(run_bench([server.player(name="mine")], folder))["mine"]["finished"]


def test_a_disk_that_is_full_from_the_start_is_a_plain_stop(small, tmp_path, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "mkdir", full)
    with pytest.raises(arena.Stopped, match="free some space"):
        run_bench(["fair"], tmp_path)


def test_a_player_whose_first_answers_are_all_illegal_is_stopped_and_has_no_rank(small, tmp_path, server):
    server.set(mistakes=1)
    for _ in range(2):
        ranking = run_bench([server.player(name="mute"), "random"], tmp_path)
        mute = rows(ranking)["mute"]
        assert (mute["score"], mute["stopped"], mute["legal_rate"]) == (None, True, 0)
        assert len(server.log()) == FIRST_ANSWERS and ranking["tiers"] == [["random"]]


def test_an_unfinished_player_has_no_tier_and_moves_nobody_elses(small, tmp_path, server):
    before = run_bench(["fair", "greedy", "random"], tmp_path)
    after = run_bench([server.player(name="poor", max_tokens=200)], tmp_path, budget=0.03)
    poor = after["players"][-1]
    assert (after["stopped"], poor["name"], poor["score"], poor["finished"]) == (
        "budget",
        "poor",
        None,
        False,
    )
    assert poor["answers"] and (after["gaps"], after["tiers"]) == (before["gaps"], before["tiers"])


def test_a_cap_holds_and_raising_it_gives_the_score_of_an_unbroken_run(small, tmp_path, server):
    player = server.player(max_tokens=200)
    [whole] = run_bench([player], tmp_path / "whole")["players"]
    capped = run_bench([player], tmp_path / "capped", budget=whole["cost"] * 0.6)
    assert capped["stopped"] == "budget" and 0 < capped["players"][0]["cost"] <= whole["cost"] * 0.6
    assert run_bench([player], tmp_path / "capped", budget=9)["players"][0]["score"] == whole["score"]
    assert len(server.log()) == 2 * whole["calls"]


def test_one_players_outage_does_not_stop_the_others(small, tmp_path, server):
    server.set(down=["gone"])
    ranking = run_bench([server.player(model="gone", patience=0), "fair"], tmp_path)
    assert ranking["stopped"] == "outage"
    assert {name: row["finished"] for name, row in rows(ranking).items()} == {
        "fair": True,
        "openai/gone": False,
    }


def test_a_name_with_no_answer_yet_can_be_given_to_the_model_that_was_meant(small, tmp_path, server):
    server.set(down=["typo"])
    run_bench([server.player(model="typo", name="mine", patience=0)], tmp_path)
    [row] = run_bench([server.player(name="mine")], tmp_path)["players"]
    assert (row["spec"], row["finished"]) == ("openai/m", True)


@pytest.mark.slow
def test_a_cluster_gives_the_same_row(small, tmp_path, server):
    with local_cluster() as cluster:
        there = asyncio.run(bench_run([server.player()], tmp_path / "a").run(cluster.scheduler_address))
    assert there["players"][0]["score"] == run_bench([server.player()], tmp_path / "b")["players"][0]["score"]


@pytest.mark.slow
def test_after_a_kill_no_other_model_can_take_the_name_and_no_reply_is_paid_for_twice(tmp_path, server):
    command = bench_command(server, tmp_path, "mine=openai/a")
    killed(server, command, after=60)
    answered = {entry["key"] for entry in server.log()[:60]}
    refused = run_arena(*bench_command(server, tmp_path, "mine=openai/b"))
    assert refused.returncode == 2 and "mine was benched in this folder as openai/a" in refused.stderr
    assert run_arena("verify", tmp_path).returncode == 0
    [row] = json.loads(run_arena(*command).stdout)["players"]
    assert row["finished"] and row["served"].keys() == {next(iter(row["served"]))}
    assert all(entry["model"] == "a" for entry in server.log()) and answered.isdisjoint(server.repeats())


@pytest.mark.slow
def test_the_budget_covers_a_killed_players_calls_too(tmp_path, server):
    limits = ["--budget", "0.10", "--with", "max_tokens=200", "--with", "max_in_flight=2"]
    killed(server, [*bench_command(server, tmp_path, "openai/a"), *limits], after=15)
    assert billed(server) > 0.02
    assert run_arena(*bench_command(server, tmp_path, "openai/b"), *limits).returncode == 1
    assert any(entry["model"] == "b" for entry in server.log()) and billed(server) <= 0.10


def test_another_labs_files_never_pass_for_ours(small, tmp_path, server):
    ours, theirs = tmp_path / "ours", tmp_path / "theirs"
    run_bench([server.player(model="a", name="mine")], theirs)
    shutil.copytree(theirs / "calls", ours / "calls")
    with pytest.raises(arena.InputError, match="mine was benched in this folder as openai/a"):
        run_bench([server.player(model="b", name="mine")], ours)
    run_bench(["fair"], mixed := tmp_path / "mixed")
    shutil.copytree(theirs / "calls", mixed / "calls", dirs_exist_ok=True)
    with pytest.raises(arena.InputError, match="different benches"):
        run_bench([server.player(model="a", name="mine")], mixed)


def test_a_lost_bench_json_is_written_again_and_strands_no_reply(small, tmp_path, server):
    first, cache = run_bench([server.player(), "greedy"], tmp_path), tmp_path / "bench.json"
    stored, calls = cache.read_bytes(), len(server.log())
    cache.unlink()
    assert rows(arena.leaderboard(tmp_path, out=tmp_path / "page.html")).keys() == rows(first).keys()
    assert run_bench([server.player()], tmp_path) == first
    assert (cache.read_bytes(), len(server.log())) == (stored, calls)


@pytest.mark.parametrize("also", [(), ("bench.json",), (".ledger",)])
def test_replies_cut_from_a_sheet_are_never_asked_for_again(small, tmp_path, server, also):
    run_bench([player := server.player(name="mine")], tmp_path)
    sheet = sheet_of(tmp_path, "mine")
    sheet.write_bytes(b"".join(sheet.read_bytes().splitlines(keepends=True)[:-6]))
    for name in also:
        (tmp_path / name).unlink()
    with pytest.raises(arena.InputError, match="answers of 'mine' are missing"):
        run_bench([player], tmp_path)
    assert not server.repeats()


def test_a_deleted_sheet_keeps_its_cost_and_allows_no_unmarked_second_try(small, tmp_path, server):
    [first] = run_bench([player := server.player(name="mine")], tmp_path)["players"]
    sheet_of(tmp_path, "mine").unlink()
    with pytest.raises(arena.InputError, match="replies of mine were deleted"):
        run_bench([player], tmp_path)
    assert rows(run_bench(["fair"], tmp_path))["mine"] == {**first, "checked": False}
    (tmp_path / "bench.json").unlink()
    again = run_bench([player], tmp_path, budget=first["cost"])
    assert again["stopped"] == "budget" and "second try" in again["notes"][0] and not server.repeats()


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["remote", "human"])
def test_a_program_or_a_person_is_benched_through_its_link(monkeypatch, tmp_path, kind):
    shrink(monkeypatch, quick=8)
    play = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "remote_client.py"))["play"]
    run = bench_run([f"bob={kind}"], tmp_path)
    with ThreadPoolExecutor(1) as pool:
        clients = []
        run.runner.note = lambda note: clients.append(pool.submit(play, note.split()[3]))
        [row] = asyncio.run(run.run())["players"]
    assert clients[0].exception() is None and row["score"] is not None
    assert (row["positions"], row["legal_rate"], row["cost"]) == (8, 1, None)
    assert not [path for path in tmp_path.rglob("*") if "bob" in path.name]


def test_a_dry_run_counts_the_very_calls_and_makes_none(small, tmp_path, server):
    server.set(output_tokens=3000)  # far more than it assumes
    found = estimate(bench_run([server.player(), "fair"], folder := tmp_path / "new"))
    assert not server.log() and not folder.exists()
    assert 0 < found["cost"]["low"] < found["cost"]["central"] < found["cost"]["high"]
    [first] = run_bench([server.player()], folder)["players"]
    later = estimate(bench_run([server.player()], folder, "large"))
    [larger] = run_bench([server.player()], folder, size="large")["players"]
    assert (found["calls"], later["calls"]) == (first["calls"], larger["calls"] - first["calls"])
    assert later["cost"]["central"] == pytest.approx(larger["cost"] - first["cost"], rel=0.15)


@pytest.mark.parametrize(
    ("players", "keywords", "words"),
    [
        (["fair"], {"suite": "9"}, "no such suite"),
        (["fair"], {"size": "huge"}, "quick, standard, large"),
        (["fair"], {"budget": float("nan")}, "takes dollars"),
        (["fair"], {"judge": "fair"}, "a judge is a model"),
        (["fair", "fair"], {}, "same name"),
        (["extractor"], {}, "unknown boss player"),
        ([{"spec": "openai/m", "prompts": "mine"}], {}, "prompts of its own"),
        (["openai/m"], {}, "OPENAI_API_KEY"),
        ([], {}, "at least one player"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(tmp_path, players, keywords, words):
    with pytest.raises(arena.InputError, match=words):
        arena.bench(*players, out=tmp_path / "out", **keywords)
    assert not (tmp_path / "out").exists()
