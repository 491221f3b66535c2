"""The CPU and peak memory of every command, Python function and page, on a job and on ten times that job.

    python -m benchmarks.doors [--only score arena.score] [--size 1] [--against OTHER/.venv/bin/python]

A command is timed whole. A function is timed after a first call, so start-up does not hide its growth.
A page is loaded in Chromium. Memory is that of the largest process, as Linux reports it. The model is a
loopback server. `--against` runs the same commands at the same time, on inputs that the other checkout made.
"""

import argparse
import json
import os
import re
import resource
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

import httpx

import arena
from tests.support.model_server import ModelServer

ROOT = Path(__file__).parents[1]
BOTS = ["diplomat", "liar", "fair", "greedy"]
SEATED = " ".join(f"-p {bot}" for bot in BOTS)
GROWTH = 10

# A job of size n has 8n matches, n short ones, a match of 3n turns, or n bench players.
COMMANDS = {
    "tournament": "tournament plan.json --out out",
    "tournament-dry-run": "tournament plan.json --dry-run",
    "play": f"play boss {SEATED} --seed 1 --set max_turns={{turns}} --out out.jsonl",
    "resume": "resume half.jsonl",
    "fork": "fork short/0.jsonl --at 2 --runs {matches} --fresh-luck --out out",
    "show": "show long.jsonl",
    "score": "score run",
    "score-metrics": "score run --metrics",
    "verify": "verify run",
    "report": "report run",
    "export": "export run --out out",
    "redact": "redact run --out out",
    "find": "find deal run --json",
    "grade": "grade short --effort 1",
    "judge": "judge short --model openai/m",
    "judge-dry-run": "judge run --model openai/m --dry-run",
    "bench": "bench {entrants} --size quick --out out",
    "leaderboard": "leaderboard bench",
}
OF_ONE_SIZE = {"help": "--help", "rules": "rules boss", "doctor": "doctor openai/m", "demo": "demo --out out"}
FUNCTIONS = {
    "arena.run_tournament": lambda n: arena.run_tournament("plan.json", "out"),
    "arena.play": lambda n: play(3 * n, 1, "out.jsonl"),
    "arena.resume": lambda n: arena.resume("half.jsonl"),
    "arena.fork": lambda n: arena.fork("short/0.jsonl", at=2, runs=8 * n, out="out"),
    "arena.load": lambda n: arena.load("long.jsonl").records,
    "arena.verify": lambda n: arena.verify("long.jsonl"),
    "arena.score": lambda n: arena.score("run", metrics=True),
    "arena.report": lambda n: arena.report("run"),
    "arena.export": lambda n: arena.export("run", out="out"),
    "arena.tables": lambda n: arena.tables("run"),
    "arena.redact": lambda n: arena.redact("run", out="out"),
    "arena.grade": lambda n: arena.grade("short", effort=1),
    "arena.judge": lambda n: arena.judge("short", model="openai/m"),
    "arena.bench": lambda n: arena.bench(*entrants(n), size="quick", out="out"),
    "arena.leaderboard": lambda n: arena.leaderboard("bench", out="out.html"),
    "arena.training_env": lambda n: train(8 * n),
    "arena.pettingzoo_env": lambda n: step_through(8 * n),
    "serve": lambda n: serve(4 * n),
}
PAGES = {"report.html": "report run", "leaderboard.html": "leaderboard bench"}


def play(turns, seed, out):
    return arena.play("boss", BOTS, seed=seed, options={"max_turns": turns}, out=out)


def entrants(n):
    return [f"bot{number}=fair" for number in range(n)]


def train(episodes):
    """The learner's replies are unreadable, so the default moves are made."""
    env = arena.training_env("boss", BOTS[1:], {"max_turns": 4}, retries=0)
    for seed in range(episodes):
        env.reset(seed=seed)
        while not any(env.step("")[2:4]):
            pass


def step_through(episodes):
    env = arena.pettingzoo_env("boss", 4, {"max_turns": 4}, retries=0)
    for seed in range(episodes):
        env.reset(seed=seed)
        for _ in env.agent_iter():
            env.step(None if any(env.last()[2:4]) else "")


def serve(tables):
    """Open tables at `arena serve`, and fetch what the lobby and each seat's page fetch."""
    token, command = "benchmark" * 4, [sys.executable, "-m", "arena", "serve", "--port", "0", "--out", "out"]
    wanted = {"game": "boss", "players": ["human", *BOTS[1:]], "seed": 1}
    environment = {**os.environ, "ARENA_HOST_TOKEN": token}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            address = f"http://127.0.0.1:{re.findall(r'[0-9]+', server.stdout.readline())[-1]}"
            with httpx.Client(base_url=address, headers=bearer(token), timeout=60) as client:
                for _ in range(tables):
                    made = client.post("/api/tables", json=wanted).raise_for_status().json()
                    for path in ("/api/seat", "/api/seat/rules"):
                        client.get(path, headers=bearer(made["seats"][0]["token"])).raise_for_status()
                for path in ("/", "/api/games", "/api/tables"):
                    client.get(path).raise_for_status()
        finally:
            server.kill()


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def used(command, folder):
    """CPU seconds and peak MB. A child starts with its parent's peak, so a small process starts it."""
    watcher = [sys.executable, "-S", ROOT / "benchmarks" / "usage.py", *command]
    return json.loads(subprocess.run(watcher, cwd=folder, check=True, stdout=subprocess.PIPE).stdout)[1:]


def run(python, command, folder, n):
    filled = command.format(turns=3 * n, matches=8 * n, entrants=" ".join(entrants(n)))
    return used([python, "-m", "arena", *shlex.split(filled)], folder)


def make_inputs(python, folder, n):
    folder.mkdir()
    players = {bot: bot for bot in BOTS}
    plan = {"games": ["boss", "furnace"], "seats": 4, "blocks": n, "seed": 1, "players": players}
    (folder / "plan.json").write_text(json.dumps(plan), encoding="utf-8")
    run(python, "tournament plan.json --out run", folder, n)
    run(python, COMMANDS["play"].replace("out.jsonl", "long.jsonl"), folder, n)
    run(python, COMMANDS["bench"].replace("--out out", "--out bench"), folder, n)
    lines = (folder / "long.jsonl").read_bytes().splitlines(keepends=True)
    (folder / "half.jsonl").write_bytes(b"".join(lines[: len(lines) // 2]))
    seeds = f"for seed in range({n})"
    code = f"import arena\n{seeds}: arena.play('boss', {BOTS}, seed=seed, options={{'deals': 1}}, "
    used([python, "-c", code + "out=f'short/{seed}.jsonl')"], folder)
    return folder


def fresh(inputs):
    """A copy of the inputs, since many doors skip work that is already done."""
    return shutil.copytree(inputs, mkdtemp(dir=inputs.parent), dirs_exist_ok=True)


def call_in_turn(name, jobs):
    """Call a function on each folder and size in this process, and print what each call used."""
    cpu = 0
    for folder, n in jobs:
        os.chdir(folder)
        FUNCTIONS[name](n)
        usages = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
        before, cpu = cpu, sum(each.ru_utime + each.ru_stime for each in usages)
        print(json.dumps([cpu - before, max(each.ru_maxrss for each in usages) / 1024]))


def measure(python, name, inputs):
    """What a door uses at each size. `inputs` has a folder for each."""
    if name in FUNCTIONS:
        jobs = [(fresh(inputs[n]), n) for n in (min(inputs), *inputs)]
        code = f"from benchmarks.doors import call_in_turn; call_in_turn({name!r}, {jobs})"
        lines = subprocess.run([python, "-c", code], cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout
        return [json.loads(line) for line in lines.splitlines()[1:]]
    if name in OF_ONE_SIZE:
        return [run(python, OF_ONE_SIZE[name], fresh(inputs[min(inputs)]), 1)]
    if name in COMMANDS:
        return [run(python, COMMANDS[name], fresh(folder), n) for n, folder in inputs.items()]
    return [load_page(python, name, fresh(folder), n) for n, folder in inputs.items()]


def load_page(python, name, folder, n):
    run(python, PAGES[name], folder, n)
    flags = ["--headless", "--no-sandbox", "--no-zygote", "--single-process", "--disable-gpu", "--dump-dom"]
    return used(
        ["chromium", *flags, f"--user-data-dir={folder}/profile", Path(folder, name).as_uri()], folder
    )


def row(name, uses):
    cells = "".join(f"{cpu:8.2f} s {megabytes:4.0f} MB" for cpu, megabytes in uses)
    growth = "".join(f"{large / small:7.1f}x" for small, large in zip(*uses, strict=True)) if uses[1:] else ""
    return f"{name:22}{cells}{growth}"


def main():
    doors = [*COMMANDS, *OF_ONE_SIZE, *FUNCTIONS, *PAGES]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--only", nargs="+", choices=doors, default=doors, metavar="DOOR")
    parser.add_argument("--size", type=int, default=1, help="n, the size of the small job")
    parser.add_argument("--against", type=os.path.abspath, help="the Python of another checkout")
    given = parser.parse_args()
    pythons = [sys.executable, *filter(None, [given.against])]
    with (
        TemporaryDirectory() as scratch,
        ModelServer(process=True) as server,
        ThreadPoolExecutor() as threads,
    ):
        os.environ.update(server.env(), OPENAI_API_KEY="none")
        sizes = given.size, GROWTH * given.size
        inputs = [
            {n: make_inputs(python, Path(scratch, f"{side}-{n}"), n) for n in sizes}
            for side, python in enumerate(pythons)
        ]
        print(f"{'':22}{'the job':>18}{'ten times':>18}{'CPU':>8}{'memory':>8}")
        for name in given.only:
            sides = pythons[:1] if name in FUNCTIONS else pythons
            ours, *others = threads.map(measure, sides, [name] * len(sides), inputs)
            print(row(name, ours), flush=True)
            for theirs in others:
                print(f"{row('  the other', theirs)}   ours is {ours[-1][0] / theirs[-1][0]:.2f} of its CPU")


if __name__ == "__main__":
    main()
