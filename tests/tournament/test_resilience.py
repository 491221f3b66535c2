"""Kills, caps and outages. benchmarks/resilience.py has the first two at full size."""

import asyncio
import json
import signal
import sys

import pytest
from filelock import lock_descriptor

from arena.engine.errors import InputError
from arena.record.calls import TEST_CALLS, read_calls
from arena.record.plan import read_plan
from arena.record.spend import spend
from arena.running import lane
from tests.support.matches import run_arena
from tests.support.model_server import ModelServer
from tests.support.tournaments import (
    BOTS,
    games_played,
    kill_repeatedly,
    model,
    models,
    open_requests,
    replies_stored,
    run,
    run_tournament,
    running,
    saved,
    sent,
    short_tournament,
    transcripts,
    wait_until,
    without_costs,
)

posix = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals or limits")


@pytest.fixture
def server():
    with ModelServer() as server:
        yield server


@pytest.fixture(scope="module")
def unbroken(tmp_path_factory):
    """The folder, outcome and requests of `short_tournament(models(server))` when nothing goes wrong."""
    folder = tmp_path_factory.mktemp("unbroken")
    with ModelServer() as server:
        return folder, run(short_tournament(models(server)), folder), sent(server.log())


def test_bots_play_the_same_games_one_at_a_time_and_64_at_once(tmp_path):
    outcomes = [
        run(short_tournament(games=["boss", "furnace"], concurrency=at_once), tmp_path / str(at_once))
        for at_once in (1, 64)
    ]
    assert outcomes[0].standings.finished == 12
    assert outcomes[0].standings.as_json() == outcomes[1].standings.as_json()
    assert games_played(tmp_path / "1") == games_played(tmp_path / "64")


@pytest.mark.slow
def test_a_killed_tournament_ends_like_an_unbroken_one_and_repeats_only_open_requests(
    tmp_path, server, unbroken
):
    clean_folder, clean, clean_requests = unbroken
    server.set(latency=0.02)
    file, folder = saved(short_tournament(models(server)), tmp_path / "t.json"), tmp_path / "out"
    kill_repeatedly(file, folder, server, kills=2, requests_between=clean_requests.total() // 5)
    resumed = run(file, folder)
    assert without_costs(resumed.standings.as_json()) == without_costs(clean.standings.as_json())
    assert games_played(folder) == games_played(clean_folder)
    assert replies_stored(folder) == replies_stored(clean_folder)
    assert sent(server.log()) - clean_requests <= open_requests(folder)
    assert 0 < open_requests(folder).total() <= 2 * 6 * 3  # kills, matches, seats


def test_a_cap_stops_the_run_within_one_reservation_and_raising_it_finishes(tmp_path, server, unbroken):
    clean_folder, clean, clean_requests = unbroken
    cap = clean.spent / 3
    capped = run(short_tournament(models(server), budget=cap), tmp_path)
    largest = max(request["reserved"] for each in transcripts(clean_folder) for request in each.of("request"))
    assert capped.stopped.reason == "budget"
    assert cap - largest < capped.spent <= cap
    preflight = read_calls(tmp_path / TEST_CALLS).records
    on_disk = spend(preflight).cost + sum(spend(each.records).cost for each in transcripts(tmp_path))
    assert on_disk == pytest.approx(capped.spent)

    requests = len(server.log())
    again = run(short_tournament(models(server), budget=capped.spent), tmp_path)
    assert (again.stopped.reason, len(server.log())) == ("budget", requests)

    raised = run(short_tournament(models(server), budget=clean.spent * 2), tmp_path)
    assert raised.stopped is None
    assert raised.spent == pytest.approx(clean.spent)
    assert raised.standings.as_json() == clean.standings.as_json()
    assert sent(server.log()) == clean_requests


def test_a_budget_added_later_counts_the_calls_that_had_no_price(tmp_path, server, unbroken):
    unpriced = run(short_tournament(models(server, price=None)), tmp_path)
    assert unpriced.spent is None
    requests = len(server.log())
    later = run(short_tournament(models(server), blocks=3, budget=unbroken[1].spent * 0.9), tmp_path)
    assert (later.stopped.reason, len(server.log())) == ("budget", requests)


def test_free_matches_are_played_even_when_the_budget_is_spent(tmp_path, server):
    outcome = run(short_tournament({**BOTS, "a": model(server, "a")}, blocks=4, budget=0.02), tmp_path)
    assert outcome.stopped.reason == "budget"
    assert outcome.standings.finished >= 3
    assert all("a" in [who.name for who in match.players] for match in outcome.standings.unfinished)


def _checked_then_down(tournament, folder, server):
    """Leave a folder whose models have passed their test calls, and take down one of the first match."""
    outcome = run({**tournament, "budget": 0.014}, folder)
    assert outcome.stopped.reason == "budget" and not outcome.standings.finished
    server.set(down=[next(read_plan(folder).matches()).players[0]])


def test_a_model_that_is_being_retried_gives_up_its_place(tmp_path, server, monkeypatch):
    monkeypatch.setattr(lane, "SECONDS_TO_FAIL", 0.0)
    tournament = short_tournament(models(server, "abcd", patience=3600), blocks=4, concurrency=1)
    _checked_then_down(tournament, tmp_path, server)

    def watch(run):
        if run.finished == 3:
            run.interrupt()

    assert run(tournament, tmp_path, watch=watch).standings.finished == 3


def test_a_lasting_outage_stops_only_its_matches_and_they_resume(tmp_path, server):
    tournament = short_tournament(models(server, "abcd", patience=0.2), blocks=4, concurrency=2)
    _checked_then_down(tournament, tmp_path, server)
    outcome = run(tournament, tmp_path)
    assert (outcome.stopped.reason, outcome.standings.finished) == ("outage", 3)
    assert len(transcripts(tmp_path)) <= 3 + 2, "matches were begun for a model that was known to be down"
    server.set(down=False)
    assert run(tournament, tmp_path).standings.finished == 12
    assert not any(move["source"] == "fallback" for each in transcripts(tmp_path) for move in each.of("move"))


@posix
@pytest.mark.slow
def test_ctrl_c_lets_the_calls_in_flight_be_written(tmp_path, server):
    server.set(hold_after=30)
    file, folder = saved(short_tournament(models(server)), tmp_path / "t.json"), tmp_path / "out"
    with running(file, "--out", folder, "--json") as process:
        server.wait_for(31)
        second = run_arena("tournament", file, "--out", folder)
        assert (second.returncode, "in use by another run" in second.stderr) == (2, True)
        process.send_signal(signal.SIGINT)
        while "Stopping" not in (line := process.stderr.readline()):
            assert line
        server.set(hold_after=None)
        output, errors = process.stdout.read(), process.stderr.read()
        assert process.wait() == 1
    assert "the same command resumes" in errors and "Traceback" not in errors
    assert json.loads(output)["stopped"]["reason"] == "interrupted"
    assert replies_stored(folder) == len(server.log()) - 3  # the test calls
    assert {each.records[-1]["record"] for each in transcripts(folder)} <= {"stopped", "result"}


async def test_cancelling_the_task_leaves_a_folder_that_resumes(tmp_path, server, unbroken):
    server.set(hold_after=30)
    playing = asyncio.create_task(run_tournament(short_tournament(models(server)), tmp_path))
    await asyncio.to_thread(server.wait_for, 31)
    playing.cancel()
    with pytest.raises(asyncio.CancelledError):
        await playing
    server.set(hold_after=None)
    await run_tournament(short_tournament(models(server)), tmp_path)
    assert games_played(tmp_path) == games_played(unbroken[0])


@posix
@pytest.mark.parametrize("how", [signal.SIGINT, getattr(signal, "SIGKILL", None)])
@pytest.mark.slow
def test_workers_stop_with_their_parent_in_mid_match(tmp_path, how):
    thinker = {"spec": "search", "simulations": 200}
    slow = short_tournament(dict.fromkeys("abc", thinker), games=["furnace"], blocks=50)
    file, folder = saved(slow, tmp_path / "t.json"), tmp_path / "out"
    with running(file, "--out", folder) as process:
        wait_until(lambda: any(path.stat().st_size for path in folder.glob("matches/*")))
        process.send_signal(how)
        _, errors = process.communicate()  # which ends only when no worker holds the pipe
    assert "Traceback" not in errors
    for each in transcripts(folder):
        with each.path.open("rb") as opened:
            assert lock_descriptor(opened.fileno(), blocking=False)
        assert each.result is None
        assert how != signal.SIGINT or each.records[-1]["reason"] == "interrupted"


def _limited(kind, soft_and_hard):
    import resource

    return lambda: resource.setrlimit(getattr(resource, kind), (soft_and_hard, soft_and_hard))


@posix
@pytest.mark.slow
def test_a_worker_that_cannot_write_stops_the_run_as_resumable(tmp_path):
    file, folder = saved(short_tournament(), tmp_path / "t.json"), tmp_path / "out"
    with running(file, "--out", folder, preexec_fn=_limited("RLIMIT_FSIZE", 5000)) as process:
        _, errors = process.communicate()
    assert process.returncode == 1 and errors.splitlines()[-1].startswith("stopped: cannot write")
    assert run(file, folder).standings.finished == len(games_played(folder)) == 6


@posix
@pytest.mark.slow
def test_a_low_limit_of_open_files_lowers_the_concurrency(tmp_path, server):
    file = saved(short_tournament(models(server), concurrency=500), tmp_path / "t.json")
    with running(file, "--out", tmp_path / "out", preexec_fn=_limited("RLIMIT_NOFILE", 64)) as process:
        _, errors = process.communicate()
    assert process.returncode == 0 and "The limit of open files allows" in errors


@pytest.mark.parametrize("left", [b"", b'{"record":"header","form'])
def test_a_file_killed_before_its_header_is_played_again(tmp_path, server, left):
    tournament = short_tournament({**BOTS, "fair": model(server, "a")}, blocks=1)
    run(tournament, tmp_path)
    whole = games_played(tmp_path)
    transcripts(tmp_path)[0].path.write_bytes(left)
    run(tournament, tmp_path)
    assert games_played(tmp_path) == whole


def test_a_damaged_transcript_is_named_and_left_alone(tmp_path, server):
    tournament = short_tournament(models(server), blocks=1)
    run(tournament, tmp_path)
    path = transcripts(tmp_path)[1].path
    damaged = path.read_bytes().replace(b'"record":"move"', b"????", 1)
    path.write_bytes(damaged)
    with pytest.raises(InputError, match=rf"{path.name}, line \d+: .* or delete it"):
        run(tournament, tmp_path)
    assert path.read_bytes() == damaged
