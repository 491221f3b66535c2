"""What the harness costs, beside its peers, in one run: python -m benchmarks.harness

The peers are installed into an environment of their own, and reach only a loopback server.
Use a quiet machine with two cores or more. Memory and CPU of child processes are read as POSIX reports them.
"""

import argparse
import asyncio
import json
import ssl
import subprocess
import sys
import tempfile
import time
from collections import Counter
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import fmean

import httpx

import arena
from arena.agents.services import Services
from arena.agents.settings import parse_player
from arena.match.seating import new_match
from arena.providers.types import Question
from arena.record.calls import CallFile
from arena.record.ledger import Ledger
from arena.running.caller import Caller
from arena.running.runner import Runner, Work
from tests.support.model_server import ModelServer

HERE = Path(__file__).parent
PEERS = ["textarena==0.7.4"]
ARENA = [str(Path(sys.executable).with_name("arena"))]
LATENCY, IN_FLIGHT, REPEATS, BARE_CALLS = 0.2, 256, 5, 3000
QUESTIONS = 5000
BOSS = arena.find_game("boss")


def report(what, ours, theirs, target):
    print(
        f"{what}: {ours:,.5g} against {theirs:,.5g}: ratio {ours / theirs:.2f} (target {target})", flush=True
    )


def peers_python(folder):
    python = folder / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *PEERS], check=True)
    return python


def run_peer(python, script, *arguments):
    command = [python, "-I", HERE / "peers" / script, *map(str, arguments)]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout.splitlines()[-1])


def usage_of(command):
    """Wall seconds, CPU seconds, and the peak memory of its largest process in MB."""
    # A child starts with its parent's peak memory, so a small process has to start it.
    watcher = [sys.executable, "-S", HERE / "usage.py", *command]
    return json.loads(subprocess.run(watcher, check=True, stdout=subprocess.PIPE).stdout)


def engine_rate(transcripts):
    """Moves a CPU second through `State.apply`, which checks each answer and makes the events."""
    games = []
    for transcript in transcripts:
        steps = [{} for _ in range(transcript.last_step + 1)]
        for move in transcript.of("move"):
            steps[move["step"]][move["seat"]] = BOSS.read_answer(move)
        games.append((transcript.header["seed"], steps))
    started = time.process_time()
    for seed, steps in games:
        state = BOSS.start(4, seed)
        for answers in steps:
            state.apply(answers)
        assert state.result()
    return sum(len(answers) for _, steps in games for answers in steps) / (time.process_time() - started)


async def match_rate(folder, games):
    """Moves a CPU second of whole matches: views, bots, checks, and transcripts written to files."""
    players, moves = [parse_player(spec) for spec in ("fair", "greedy") * 2], 0
    started = time.process_time()
    setup, services = BOSS.setup(4), Services()
    for seed in range(games):
        with new_match(setup, players, services, folder / f"{seed}.jsonl", seed) as match:
            await match.run()
        moves += sum(match.recorded.moves_made)
    return moves / (time.process_time() - started)


def engine(python, scratch):
    rates = []
    for repeat in range(REPEATS):  # by turns, so that a slow spell of the machine falls on all three
        folder = scratch / f"bots-{repeat}"
        matches = asyncio.run(match_rate(folder, 60))
        peer = run_peer(python, "textarena_steps.py", 3000)
        rates.append((engine_rate(map(arena.load, folder.iterdir())), matches, peer["count"] / peer["cpu"]))
    rules, matches, textarena = map(max, zip(*rates, strict=True))
    report("Engine moves, TextArena steps a CPU second", rules, textarena, "1 or more")
    report("Whole-match moves, TextArena steps a CPU second", matches, textarena, "0.2 or more")


def model_plan(server, blocks, stream=True):
    players = {
        name: server.player(model=name, max_in_flight=IN_FLIGHT, stream=stream).model_dump(
            exclude_defaults=True, exclude={"name"}
        )
        for name in "abcd"
    }
    options = {"boss": {"deals": 4}}
    return {
        "games": ["boss"],
        "seats": 4,
        "blocks": blocks,
        "seed": 1,
        "concurrency": IN_FLIGHT,
        "options": options,
        "players": players,
    }


async def bare_call(client, url, body):
    """The least that any client does: encode a body, and decode the reply or each of its events."""
    if not body.get("stream"):
        return (await client.post(url, json=body)).raise_for_status().json()["choices"][0]["message"]
    async with client.stream("POST", url, json=body) as response:
        lines = response.raise_for_status().aiter_lines()
        events = [json.loads(line[6:]) async for line in lines if line.startswith("data: {")]
    return "".join(choice["delta"].get("content", "") for event in events for choice in event["choices"])


async def bare_pool(url, bodies, calls):
    """CPU seconds a call, with one client for each connection."""
    context, queue = ssl.create_default_context(), islice(cycle(bodies), calls)

    async def connection():
        async with httpx.AsyncClient(verify=context, timeout=60) as client:
            for body in queue:
                await bare_call(client, f"{url}/chat/completions", body)

    started = time.process_time()
    await asyncio.gather(*(connection() for _ in range(IN_FLIGHT)))
    return (time.process_time() - started) / calls


def sample_bodies(folder, stream):
    with ModelServer(process=True, keep_bodies=True, speech=100) as server:
        arena.run_tournament(model_plan(server, 2, stream), folder)
        return [entry["body"] for entry in server.log() if "response_format" in entry["body"]]


def model_tournament(server, folder, blocks, stream):
    """The calls, wall seconds and CPU seconds of the whole command."""
    plan, before = folder.with_suffix(".json"), len(server.log())
    plan.write_text(json.dumps(model_plan(server, blocks, stream)), encoding="utf-8")
    seconds, cpu, _ = usage_of([*ARENA, "tournament", plan, "--out", folder])
    log = server.log()[before:]
    print(f"({len(log):,} calls, at most {max(entry['in_flight'] for entry in log)} in flight)")
    return len(log), seconds, cpu


def call_cpu(_python, scratch):
    for kind, stream in (("streamed", True), ("plain", False)):
        bodies = sample_bodies(scratch / f"sample-{kind}", stream)
        with ModelServer(process=True, latency=LATENCY, speech=100) as server:
            # Before and after, since a shared machine's speed drifts.
            bare = [asyncio.run(bare_pool(server.base_url(), bodies, BARE_CALLS))]
            made, _, cpu = model_tournament(server, scratch / kind, 24, stream)
            bare.append(asyncio.run(bare_pool(server.base_url(), bodies, BARE_CALLS)))
        print(f"(the bare pool's CPU ms: {[round(1000 * each, 2) for each in bare]})")
        report(
            f"CPU ms a {kind} call, ours and a bare pool's",
            1000 * cpu / made,
            1000 * fmean(bare),
            "1.6 or less",
        )


async def ask_questions(player, bodies, path):
    """CPU seconds a question, each stored in a calls file."""
    runner, started = Runner(), time.process_time()

    async def ask(number, body):
        system, user = (message["content"] for message in body["messages"][:2])
        schema = body["response_format"]["json_schema"]["schema"]
        await caller.ask(Question(system, "", user, (), schema), str(number))

    with CallFile(path, Ledger(path.parent)) as calls:
        async with runner.opened():
            caller = Caller(runner, player, calls, {"name": "m", "identity": "m"})
            numbered = enumerate(islice(cycle(bodies), QUESTIONS))
            runner.add((Work(str(n), [player], partial(ask, n, body)) for n, body in numbered), IN_FLIGHT)
            await runner.run()
    assert runner.finished == QUESTIONS
    return (time.process_time() - started) / QUESTIONS


def questions(_python, scratch):
    bodies, path = sample_bodies(scratch / "sample", False), scratch / "a.calls"
    with ModelServer(process=True, latency=LATENCY, speech=100) as server:
        bare = [asyncio.run(bare_pool(server.base_url(), bodies, BARE_CALLS))]
        ours = asyncio.run(ask_questions(server.player(stream=False), bodies, path))
        bare.append(asyncio.run(bare_pool(server.base_url(), bodies, BARE_CALLS)))
    report("CPU ms a question, ours and a bare pool's", 1000 * ours, 1000 * fmean(bare), "1.6 or less")
    prompt = fmean(sum(len(message["content"]) for message in body["messages"]) for body in bodies)
    report(
        "Bytes stored a question, and those of its prompt", path.stat().st_size / QUESTIONS, prompt, "under 1"
    )


def critical_path(_python, scratch):
    with ModelServer(process=True, latency=LATENCY, speech=100) as server:
        players = [server.player(model=name).model_dump() for name in "abcd"]
        started = time.perf_counter()
        transcript = arena.play("boss", players, seed=1, out=scratch / "path.jsonl")
        seconds = time.perf_counter() - started
    replies = Counter((call["step"], call["seat"]) for call in transcript.of("call"))
    slowest = {step: max(n for (at, _), n in replies.items() if at == step) for step, _ in replies}
    report(
        "Seconds of a match, and of its critical path",
        seconds,
        LATENCY * sum(slowest.values()),
        "1.1 or less",
    )


def scale(_python, scratch):
    used = []
    for blocks in (100, 1000):
        players = {name: name for name in ("fair", "greedy", "hardball", "conceder")}
        plan = {"games": ["boss"], "seats": 4, "blocks": blocks, "seed": 1, "players": players}
        (scratch / "bots.json").write_text(json.dumps(plan), encoding="utf-8")
        used.append(
            usage_of([*ARENA, "tournament", scratch / "bots.json", "--out", scratch / f"scale-{blocks}"])
        )
    (few_seconds, _, few_mb), (many_seconds, _, many_mb) = used
    report("Seconds of 4,000 and of 400 matches", many_seconds, few_seconds, "11 or less")
    report("Peak MB of 4,000 and of 400 matches", many_mb, few_mb, "1.3 or less")


def start_up(python, _scratch):
    runs = [
        (usage_of([*ARENA, "--help"])[1], usage_of([python, "-c", "import textarena"])[1])
        for _ in range(REPEATS)
    ]
    report(
        "CPU seconds of arena --help, and of importing TextArena",
        *map(min, zip(*runs, strict=True)),
        "0.5 or less",
    )


PARTS = {part.__name__: part for part in (engine, call_cpu, questions, critical_path, scale, start_up)}
WITH_PEERS = ("engine", "start_up")

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--peers", type=Path, default=Path(".cache/peers"), help="the peers' environment")
    chosen = parser.parse_args()
    for name in chosen.only:
        python = peers_python(chosen.peers.absolute()) if name in WITH_PEERS else None
        with tempfile.TemporaryDirectory() as temporary:
            PARTS[name](python, Path(temporary))
