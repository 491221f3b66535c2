"""Tournaments for tests and for benchmarks/resilience.py: writing them, killing them, comparing them."""

import asyncio
import json
import re
import subprocess
import time
from collections import Counter
from contextlib import contextmanager
from hashlib import sha256

from arena.record.prompts import all_prompts
from arena.record.read import NeverStarted, read_transcript
from arena.record.replay import replay
from arena.tournament.run import TournamentRun
from tests.support.matches import ARENA

BOTS = {"fair": "fair", "greedy": "greedy", "random": "random"}


def short_tournament(players=BOTS, **keys):
    """Three seats and one deal, so that a match takes a few dozen moves."""
    short = {"games": ["boss"], "seats": 3, "blocks": 2, "seed": 1, "options": {"boss": {"deals": 1}}}
    return {**short, "players": players, **keys}


def model(server, name, **settings):
    player = server.player(model=name, **{"max_tokens": 200, **settings})
    return {"spec": player.spec, **player.given()}


def models(server, names="abc", **settings):
    return {name: model(server, name, **settings) for name in names}


def saved(tournament, path):
    """Tournament files may be JSON, for which the standard library has a writer."""
    path.write_text(json.dumps(tournament), encoding="utf-8")
    return path


async def run_tournament(tournament, folder, watch=None, **keywords):
    """`watch` sees the runner many times a second, and once more at the end."""
    run = TournamentRun(tournament, folder)
    playing = asyncio.create_task(run.play(**keywords))
    while watch and not playing.done():
        await asyncio.wait([playing], timeout=0.05)
        watch(run.runner)
    return await playing


def run(tournament, folder, **keywords):
    return asyncio.run(run_tournament(tournament, folder, **keywords))


def links(runner):
    """The address and the token of each player that a run has invited."""
    return [found.groups() for note in runner.notes if (found := re.search(r"at (\S+)/table#(\S+)", note))]


@contextmanager
def running(*arguments, **keywords):
    """`arena tournament` in a process of its own, which is gone when the block ends."""
    command = [*ARENA, "tournament", *map(str, arguments)]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, encoding="utf-8", **pipes, **keywords) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found


def transcripts(folder):
    found = []
    for path in sorted(folder.glob("matches/*.jsonl")):
        try:
            found.append(read_transcript(path))
        except NeverStarted:
            continue
    return found


def games_played(folder):
    """Each match's moves and result, after checking that it replays."""
    games = {}
    for transcript in transcripts(folder):
        replay(transcript)
        moves = sorted(transcript.of("move"), key=lambda move: (move["step"], move["seat"]))
        games[transcript.path.name] = (transcript.header["seed"], moves, transcript.result)
    return games


def without_costs(data):
    """Standings as JSON, less what a kill may change: a request lost in flight is charged as well."""
    if isinstance(data, dict):
        return {
            key: without_costs(value)
            for key, value in data.items()
            if not {"cost", "spent"} & {*key.split("_")}
        }
    return [without_costs(item) for item in data] if isinstance(data, list) else data


def open_requests(folder):
    """The requests with no reply or fault in their transcript, by their key in the server's log."""
    keys = Counter()
    for transcript in transcripts(folder):
        settled = {record["request"] for record in transcript.of("call", "fault")}
        for request, messages in all_prompts(transcript.records):
            if request["id"] not in settled:
                name = transcript.players[request["seat"]]["spec"].partition("/")[2]
                text = "\0".join([name, *(message["content"] for message in messages)])
                keys[sha256(text.encode()).hexdigest()[:20]] += 1
    return keys


def sent(log):
    return Counter(entry["key"] for entry in log)


def replies_stored(folder):
    return sum(len(transcript.of("call")) for transcript in transcripts(folder))


def kill_repeatedly(file, folder, server, kills, requests_between):
    """Start the command and SIGKILL it, so many times, each time in the thick of its calls."""
    for _ in range(kills):
        enough = len(server.log()) + requests_between
        with running(file, "--out", folder) as process:
            while not server.wait_for(enough, timeout=1):
                assert process.poll() is None, process.stderr.read()


@contextmanager
def local_cluster():
    """Two worker processes, which listen on the loopback address only."""
    from distributed import LocalCluster

    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        processes=True,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
    ) as cluster:
        yield cluster
