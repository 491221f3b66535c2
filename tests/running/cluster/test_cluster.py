import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from arena import errors
from arena.engine.errors import InputError
from tests.support.model_server import ModelServer
from tests.support.tournaments import (
    games_played,
    local_cluster,
    model,
    models,
    open_requests,
    replies_stored,
    run,
    running,
    saved,
    sent,
    short_tournament,
    transcripts,
    wait_until,
    without_costs,
)

KEY = "ARENA_TEST_WORKER_KEY"

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def cluster():
    """Its workers have a key that this process does not."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(KEY, "sk-only-on-the-workers")
        with local_cluster() as cluster:
            patch.delenv(KEY)
            yield cluster


@pytest.fixture
def server():
    with ModelServer() as server:
        yield server


def test_keys_come_from_the_workers_and_bots_play_there_too(tmp_path, cluster, server):
    players = {
        "fair": "fair",
        "greedy": "greedy",
        "random": "random",
        "a": model(server, "a", api_key_env=KEY),
    }
    tournament = short_tournament(players, blocks=4)
    with pytest.raises(InputError, match=f"{KEY} is not set"):
        run(tournament, tmp_path)
    outcome = run(tournament, tmp_path, dask=cluster.scheduler_address)
    assert outcome.standings.finished == len(games_played(tmp_path)) == 12
    wait_until(lambda: not cluster.scheduler.extensions["queues"].queues)


def test_a_worker_without_the_key_is_named_before_anything_is_spent(tmp_path, cluster, server):
    with pytest.raises(InputError, match=r"the worker at tcp://.*NO_SUCH_KEY is not set"):
        run(
            short_tournament(models(server, api_key_env="NO_SUCH_KEY")),
            tmp_path,
            dask=cluster.scheduler_address,
        )
    assert not server.log()


def test_the_budget_and_the_limits_hold_over_all_workers(tmp_path, cluster, server):
    server.set(latency=0.01)
    tournament = short_tournament(models(server, max_in_flight=2), blocks=3, budget=0.03)  # under one block
    outcome = run(tournament, tmp_path, dask=cluster.scheduler_address)
    largest = max(request["reserved"] for each in transcripts(tmp_path) for request in each.of("request"))
    assert outcome.stopped.reason == "budget"
    assert (
        0.03 - 1.2 * largest < outcome.spent <= 0.03
    )  # the refused call may be a little larger than any sent
    assert (
        run({**tournament, "budget": None}, tmp_path, dask=cluster.scheduler_address).standings.finished == 9
    )
    assert max(entry["in_flight"] for entry in server.log()) == 2


def test_a_stop_lets_the_workers_calls_in_flight_be_written(tmp_path, cluster, server):
    server.set(hold_after=30)

    def watch(run):
        if len(server.log()) > 30:
            run.interrupt()
            server.set(hold_after=None)

    outcome = run(
        short_tournament(models(server), blocks=4), tmp_path, dask=cluster.scheduler_address, watch=watch
    )
    assert outcome.stopped.reason == "interrupted"
    assert replies_stored(tmp_path) == len(server.log()) - 3  # the test calls


@pytest.mark.slow
def test_a_killed_worker_costs_only_its_requests_in_flight(tmp_path, cluster, server):
    tournament = short_tournament(models(server), blocks=6)
    local = run(tournament, tmp_path / "local")
    before = server.log()
    server.set(hold_after=len(before) + 3 + 20)
    victims = [next(iter(cluster.workers.values())).pid]

    def watch(run):
        if victims and len(server.log()) >= len(before) + 3 + 20 + run.running:  # every match is held
            os.kill(victims.pop(), getattr(signal, "SIGKILL", signal.SIGTERM))
            server.set(hold_after=None)

    folder = tmp_path / "cluster"
    outcome = run(tournament, folder, dask=cluster.scheduler_address, watch=watch)
    assert without_costs(outcome.standings.as_json()) == without_costs(local.standings.as_json())
    assert games_played(folder) == games_played(tmp_path / "local")
    assert replies_stored(folder) == replies_stored(tmp_path / "local")
    assert sent(server.log()[len(before) :]) - sent(before) <= open_requests(folder)
    assert 0 < open_requests(folder).total() <= 9 * 3  # its half of the matches, and their seats
    assert outcome.spent == pytest.approx(run(tournament, folder).spent), (
        "the books differ from the transcripts"
    )


def test_a_missing_extra_names_the_install_command(tmp_path, monkeypatch):
    monkeypatch.setattr(errors, "find_spec", lambda module: None)
    with pytest.raises(InputError, match=r"pip install .*\[dask\]"):
        run(short_tournament(), tmp_path, dask="tcp://127.0.0.1:8786")


def test_an_empty_address_never_starts_a_cluster(tmp_path):
    with pytest.raises(InputError, match="needs the scheduler's address"):
        run(short_tournament(), tmp_path, dask="")


def test_an_address_with_no_scheduler_is_one_line_of_error(tmp_path, monkeypatch):
    monkeypatch.setattr("arena.running.cluster.coordinator.CONNECT_SECONDS", 0.2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="cannot reach a Dask scheduler"):
            run(short_tournament(), tmp_path, dask=f"tcp://127.0.0.1:{ours.getsockname()[1]}")


@pytest.mark.slow
def test_a_killed_scheduler_is_named_in_one_line_and_the_run_resumes(tmp_path, server):
    script = "from tests.support.tournaments import local_cluster\nwith local_cluster() as cluster:"
    command = [sys.executable, "-c", f"{script} print(cluster.scheduler_address, flush=True); input()"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    file, folder = saved(short_tournament(models(server)), tmp_path / "t.json"), tmp_path / "out"
    server.set(hold_after=10)
    with (
        subprocess.Popen(command, cwd=Path(__file__).parents[3], text=True, **pipes) as scheduler,
        running(file, "--out", folder, "--dask", scheduler.stdout.readline().strip()) as process,
    ):
        assert server.wait_for(11)
        scheduler.kill()
        said = process.communicate()[1]
    server.set(hold_after=None)
    assert "Traceback" not in said and "worker of the cluster" not in said and "Left out" not in said, said
    assert said.splitlines()[-1].startswith("stopped: the Dask scheduler is gone") and process.returncode == 1
    assert run(file, folder).standings.finished == 6
