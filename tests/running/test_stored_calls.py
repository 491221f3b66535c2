"""Stored calls are the only truth: in a tournament, a fork, the judge, and a single match."""

import json
import shutil
import subprocess

import pytest

import arena
from arena.engine.errors import InputError
from arena.errors import Stopped
from arena.judging.run import log_path
from arena.record.calls import TEST_CALLS, folder_spend, read_calls
from arena.record.spend import Spend, spend
from tests.support.matches import ARENA, run_arena
from tests.support.model_server import ModelServer
from tests.support.tournaments import BOTS, games_played, model, run, saved, short_tournament, transcripts


@pytest.fixture
def server():
    with ModelServer(speech=40) as server:
        yield server


def billed(server):
    return sum(entry["billed"] for entry in server.log())


def contest(server, name="a", **keys):
    return short_tournament({**BOTS, "random": model(server, name)}, **keys)


def kill(server, *arguments):
    """Run a command until a few of its calls are answered and the next are in flight, and SIGKILL it."""
    server.set(hold_after=(held := len(server.log()) + 4))
    with subprocess.Popen([*ARENA, *map(str, arguments)], stdout=subprocess.DEVNULL) as process:
        assert server.wait_for(held + 1, timeout=120)
        process.kill()
    server.set(hold_after=None)


def test_another_model_under_the_same_name_is_refused_with_the_plan_or_without(tmp_path, server):
    run(contest(server, blocks=1), tmp_path)
    for _ in range(2):
        with pytest.raises(InputError, match=r"players\.random\.spec was 'openai/a' and is now 'openai/b'"):
            run(contest(server, "b", blocks=1), tmp_path)
        (tmp_path / "plan.json").unlink(missing_ok=True)


def test_another_labs_matches_are_refused_even_from_a_copy_of_the_same_folder(tmp_path, server):
    ours, theirs = tmp_path / "ours", tmp_path / "theirs"
    run(short_tournament(blocks=1), ours)
    shutil.copytree(ours, theirs)
    grown = {name: short_tournament({**BOTS, "mine": model(server, name)}, blocks=1) for name in "ab"}
    run(grown["a"], ours)
    run(grown["b"], theirs)
    shutil.copytree(theirs / "matches", ours / "matches", dirs_exist_ok=True)
    with pytest.raises(InputError, match="is not this tournament's match"):
        run(grown["a"], ours)


@pytest.mark.parametrize("keys", [{}, {"seed": None, "fresh_seeds": True, "conditions": {"x": {}, "y": {}}}])
def test_a_lost_plan_is_rebuilt_from_the_transcripts_and_nothing_is_paid_again(tmp_path, server, keys):
    run(contest(server, blocks=1, **keys), tmp_path)
    before, requests = games_played(tmp_path), len(server.log())
    plan = json.loads((tmp_path / "plan.json").read_bytes())
    (tmp_path / "plan.json").unlink()
    assert run(contest(server, blocks=1, **keys), tmp_path).stopped is None
    assert len(server.log()) == requests
    assert json.loads((tmp_path / "plan.json").read_bytes())["games"] == plan["games"]
    (tmp_path / "plan.json").unlink()
    grown = run(contest(server, blocks=2, **keys), tmp_path)
    assert grown.standings.finished == 2 * len(before) and before.items() < games_played(tmp_path).items()


@pytest.mark.parametrize("kept", [None, 0, 0.5])
def test_a_deleted_or_shortened_transcript_and_lost_test_calls_keep_their_cost(tmp_path, server, kept):
    run(contest(server, blocks=1), tmp_path)
    path, runs = transcripts(tmp_path)[0].path, []
    path.unlink() if kept is None else path.write_bytes(path.read_bytes()[: int(path.stat().st_size * kept)])
    (tmp_path / TEST_CALLS).unlink()
    outcome = run(contest(server, blocks=1), tmp_path, watch=runs.append)
    assert outcome.spent == pytest.approx(
        billed(server), rel=0.2 if kept else 1e-9
    )  # a request may be cut open
    assert outcome.spent >= billed(server) - 1e-9 and "were deleted from 2 files" in runs[0].notes[0]
    assert run(contest(server, blocks=1), tmp_path).spent == pytest.approx(outcome.spent)
    if not kept:
        assert [each.header.get("replayed") for each in transcripts(tmp_path)] == [1, None, None]
        scored = arena.score(tmp_path)
        rows = sum(row["cost"] for each in scored["games"].values() for row in each)
        assert (
            scored["deleted"]["replayed"] == 1 and scored["deleted"] == outcome.standings.as_json()["deleted"]
        )
        assert rows < rows + scored["deleted"]["cost"] <= billed(server)
        assert "Played again after a transcript was deleted: 1 match." in outcome.standings.remarks()


@pytest.mark.slow
def test_a_killed_tournaments_spend_counts_even_once_all_its_files_are_deleted(tmp_path, server):
    folder = tmp_path / "out"
    kill(server, "tournament", saved(contest(server), tmp_path / "t.json"), "--out", folder)
    cap = folder_spend(folder).charged + 0.03
    shutil.rmtree(folder / "matches")
    outcome = run(contest(server, "b", blocks=9, budget=cap), folder)
    assert outcome.stopped.reason == "budget" and billed(server) <= outcome.spent <= cap


@pytest.fixture
def parent(tmp_path):
    return arena.play(
        "furnace", ["fair", "fair"], seed=1, options={"rounds": 2}, out=tmp_path / "parent.jsonl"
    )


def forked(parent, server, name, **keywords):
    players = {0: {"name": "mine", **model(server, name)}}
    return arena.fork(parent, at=0, players=players, out=parent.path.parent / "forks", **keywords)


def test_a_fork_never_takes_another_models_runs_and_its_budget_covers_the_folder(parent, server):
    first = forked(parent, server, "a", runs=6)
    with pytest.raises(Stopped, match="budget"):
        forked(parent, server, "b", runs=6, budget=1.5 * first["cost"])
    assert first["cost"] < billed(server) <= 1.5 * first["cost"]
    shutil.copy(first["transcripts"][0], forked(parent, server, "b")["transcripts"][0])
    with pytest.raises(InputError, match="holds another match"):
        forked(parent, server, "b")


def test_a_deleted_run_of_a_fork_is_marked_and_keeps_its_cost(parent, server):
    arena.load(forked(parent, server, "a")["transcripts"][0]).path.unlink()
    again = forked(parent, server, "a")
    assert again["cost"] == pytest.approx(billed(server))
    assert arena.load(again["transcripts"][0]).header["replayed"] == 1


@pytest.mark.slow
def test_a_killed_forks_spend_counts_against_another_forks_budget(parent, server):
    mine = [f"--with=0.{key}={json.dumps(value).strip(chr(34))}" for key, value in model(server, "a").items()]
    out = parent.path.parent / "forks"
    kill(server, "fork", parent.path, "--at=0", "--runs=3", "--seat=0=mine=openai/a", *mine[1:], "--out", out)
    cap = folder_spend(out).charged + 0.02
    with pytest.raises(Stopped, match="budget"):
        forked(parent, server, "b", runs=50, budget=cap)
    assert billed(server) <= folder_spend(out).charged <= cap


@pytest.fixture
def talk(tmp_path):
    """A folder of two matches in which a model speaks."""
    with ModelServer(speech=40) as speaker:
        for seed in (1, 2):
            players, out = [model(speaker, "s"), "fair", "fair"], tmp_path / f"{seed}.jsonl"
            arena.play("boss", players, seed=seed, options={"deals": 2}, out=out)
    return tmp_path


def judged(talk, server, name="a", **keywords):
    return arena.judge(talk, model={"name": "mine", "retries": 0, **model(server, name)}, **keywords)


def test_another_judge_under_the_same_name_is_asked_afresh(talk, server):
    calls = [judged(talk, server, name)["calls"] for name in "aba"]
    assert calls[0] == calls[1] > 0 == calls[2]


def test_the_judges_spend_outlasts_a_deleted_transcript_and_deleted_calls(talk, server):
    judged(talk, server)
    (talk / "1.jsonl").unlink()
    log_path(talk / "2.jsonl").unlink()
    with pytest.raises(Stopped, match="budget"):
        judged(talk, server, budget=billed(server))
    assert judged(talk, server)["total_cost"] == pytest.approx(billed(server))


def test_the_judges_calls_as_format_2_stored_them_are_not_paid_again(talk, server):
    first = judged(talk, server)
    (talk / ".judgements.ledger").unlink()
    for path in talk.glob("*.calls"):
        old = [
            {**record, "player": "", "judge": record["player"]}
            for record in map(json.loads, path.read_bytes().splitlines())
            if record["record"] != "player"
        ]
        lines = (json.dumps({key: value for key, value in each.items() if key != "seal"}) for each in old)
        path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    again = judged(talk, server)
    assert (again["calls"], again["total_cost"]) == (0, pytest.approx(first["cost"]))


def test_a_matchs_budget_covers_all_its_runs(tmp_path, server):
    players, path = [model(server, "a"), model(server, "b")], tmp_path / "a.jsonl"
    with pytest.raises(Stopped, match=r"raise the budget.*budget=0\.02"):
        arena.play("furnace", players, seed=1, out=path, budget=0.02)
    requests = len(server.log())
    with pytest.raises(Stopped, match="budget"):
        arena.resume(path, trust=True, budget=0.02)
    assert len(server.log()) == requests > 0 and billed(server) <= 0.02
    done = run_arena("resume", path, "--trust", "--budget", 0.025)
    assert done.returncode == 1 and "--budget=0.025" in done.stderr and billed(server) <= 0.025
    assert spend(arena.resume(path, trust=True, budget=1).records).cost == pytest.approx(billed(server))


@pytest.mark.parametrize(
    "command", [("play", "furnace", "-p", "fair"), ("mcp", "--game=furnace", "-p", "remote")]
)
def test_a_budget_needs_a_price_before_anything_is_written(tmp_path, server, command):
    done = run_arena(*command, "-p", "openai/m", "--budget=1", "--out", tmp_path, env=server.env())
    assert done.returncode == 2 and "a budget cannot be kept" in done.stderr and not list(tmp_path.iterdir())


@pytest.mark.slow
def test_a_killed_judge_repeats_only_its_requests_in_flight_and_is_charged_for_them(talk, server):
    settings = [
        f"--with={key}={json.dumps(value).strip(chr(34))}" for key, value in model(server, "a").items()
    ]
    kill(server, "judge", talk, "--model=mine=openai/a", "--with=retries=0", *settings[1:])
    total = judged(talk, server)["total_cost"]
    stored = sum((read_calls(path).spend() for path in talk.glob("*.calls")), Spend())
    assert stored.unsettled > 0 and stored.calls == len({entry["key"] for entry in server.log()})
    assert billed(server) <= total == pytest.approx(stored.cost)
