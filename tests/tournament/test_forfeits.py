import subprocess
import sys
from pathlib import Path

import pytest

from arena.record.write import MemorySink
from arena.tournament.forfeits import Forfeits, TimeOuts
from arena.tournament.run import Address
from tests.support.model_server import ModelServer
from tests.support.tournaments import (
    games_played,
    links,
    model,
    run,
    running,
    saved,
    short_tournament,
    transcripts,
)

CLIENT = Path(__file__).parents[2] / "examples" / "remote_client.py"


def moves(*sources):
    return [{"record": "move", "seat": 0, "source": source} for source in sources]


def test_only_time_outs_in_a_row_forfeit_and_an_absent_player_gets_one_until_it_moves():
    notes = []
    forfeits = Forfeits(3, notes.append)
    first, second, third = (TimeOuts(forfeits, ["team"], [], MemorySink()) for _ in range(3))
    first.write(moves("timeout", "timeout", "agent", "timeout", "standing", "timeout"))
    assert not first.forfeits(0)
    first.write(moves("timeout"))
    assert first.forfeits(0) and not second.forfeits(0)
    second.write(moves("timeout"))
    assert second.forfeits(0) and len(notes) == 1
    third.write(moves("agent", "timeout"))
    assert not third.forfeits(0) and second.forfeits(0)


def test_a_forfeit_outlasts_a_restart():
    earlier = [{**moves("timeout")[0], "mistakes": [{"kind": "forfeit"}]}]
    assert TimeOuts(Forfeits(3, print), ["team"], earlier, MemorySink()).forfeits(0)


@pytest.mark.parametrize("absent", ["human", {"spec": "remote", "timeout": 0.01}])
def test_an_absent_player_gets_default_moves_and_then_forfeits(tmp_path, absent):
    clock = {"clock_seconds": 0.01} if absent == "human" else {}
    players, runs = {"fair": "fair", "ghost": absent}, []
    contest = short_tournament(players, games="furnace", seats=2, blocks=1, options={"rounds": 2}, **clock)
    assert run(contest, tmp_path, watch=runs.append).stopped is None
    assert [note.split(",")[0] for note in runs[0].notes[1:]] == [
        "ghost has not joined in 0.05 s",
        "ghost keeps running out of time",
    ]
    _, played, _ = games_played(tmp_path)["furnace-0000-0.jsonl"]
    timed_out = ["mistakes" in move for move in played if move["source"] == "timeout"]
    assert timed_out[0] is False and timed_out[3:] == [True] * len(timed_out[3:]) != []


@pytest.mark.slow
def test_a_contest_with_one_team_absent_finishes_and_says_so(tmp_path):
    players = {"fair": "fair", "keen": "remote", "ghost": {"spec": "remote", "timeout": 0.2}}
    file = saved(short_tournament(players, clock_seconds=60), tmp_path / "contest.json")
    with running(file, "--out", tmp_path / "out") as process:
        link = next(line for line in process.stderr if line.startswith("keen plays at")).split()[3]
        subprocess.run([sys.executable, CLIENT, link], check=True)
        said = process.stderr.read()
        assert process.wait() == 0
    assert (
        "ghost has not joined" in said
        and "ghost keeps running out of time" in said
        and "keen keeps" not in said
    )
    played = transcripts(tmp_path / "out")
    assert len({each.header["seed"] for each in played if each.result}) == 6


def test_a_clock_that_runs_out_after_a_forfeit_makes_no_second_move(tmp_path, caplog):
    with ModelServer(latency=0.05) as server:
        players = {"ghost": {"spec": "remote", "timeout": 0.01}, "slow": model(server, "m")}
        keys = {"games": "furnace", "seats": 2, "blocks": 1, "options": {"rounds": 1}, "forfeit_after": 1}
        assert run(short_tournament(players, **keys), tmp_path).stopped is None
    assert "Exception in callback" not in caplog.text


def test_links_name_the_public_url(tmp_path):
    urls = []

    def watch(run):
        if links(run):
            urls.append(links(run)[0][0])
            run.interrupt()

    players = {"fair": "fair", "greedy": "greedy", "team": "remote"}
    run(
        short_tournament(players, clock_seconds=60),
        tmp_path,
        address=Address(public_url="https://arena.test/"),
        watch=watch,
    )
    assert urls[0] == "https://arena.test"
