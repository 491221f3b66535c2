"""The time and memory of `arena score` and `arena report` on 1,000 and on 10,000 matches.

python benchmarks/report_scale.py [--small 1000] [--large 10000]

120 whole bot matches of both games are played, and then copied under new match ids and block numbers.
Every copy is read, checked and measured like any other match. The large run needs about 1.5 GB in the
temporary folder. Memory is the peak of all processes together.
"""

import argparse
import asyncio
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil
from rotation import play_block

from arena.record.write import encode

ARENA = [sys.executable, "-m", "arena"]
GAMES = ("boss", "furnace")
BOTS = ("fair", "greedy", "hardball", "conceder", "grudge", "bluffer")
SEATS = 4
LIMIT_BYTES = 10**9


def real_blocks(number):
    """Each match as its header and the rest of its file."""
    rng, blocks = random.Random(1), []
    for seed in range(number):
        matches = asyncio.run(play_block(GAMES[seed % 2], rng.sample(BOTS, SEATS), seed))
        blocks.append([(match.header, encode(match.records[1:])) for match in matches])
    return blocks


def fill(folder, blocks, matches):
    folder.mkdir()
    for number in range(matches):
        block, rotation = divmod(number, SEATS)
        header, rest = blocks[block % len(blocks)][rotation]
        place = {"match_id": f"copy-{number}", "block": block, "block_seed": block, "rotation": rotation}
        (folder / f"{number:05}.jsonl").write_bytes(encode([{**header, **place}]) + rest)


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float  # of all its processes; 0 on Windows
    peak_bytes: int
    output: bytes


def cpu_of_children():
    return os.times().children_user + os.times().children_system


def measured(*arguments):
    with tempfile.TemporaryFile() as output:
        began, cpu_before, peak = time.perf_counter(), cpu_of_children(), 0
        process = psutil.Popen([*ARENA, *map(str, arguments)], stdout=output, stderr=subprocess.DEVNULL)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children(True)]))
            time.sleep(0.1)
        if process.returncode:
            sys.exit(f"arena {arguments[0]} failed")
        output.seek(0)
        return Run(time.perf_counter() - began, cpu_of_children() - cpu_before, peak, output.read())


def run_both(blocks, matches):
    with tempfile.TemporaryDirectory() as scratch:
        folder, page = Path(scratch, "matches"), Path(scratch, "report.html")
        fill(folder, blocks, matches)
        runs = {
            "score": measured("score", folder, "--json"),
            "report": measured("report", folder, "--out", page),
        }
        assert json.loads(runs["score"].output)["matches"]["finished"] == matches
        read = sum(file.stat().st_size for file in folder.iterdir())
        print(f"{matches:,} matches: {read / 1e6:,.0f} MB in, {page.stat().st_size / 1e6:.2f} MB out")
    for command, run in runs.items():
        times = f"{run.seconds:6.1f} s {run.cpu_seconds:6.1f} CPU s"
        print(f"  {command:6} {times} {run.peak_bytes / 1e6:5.0f} MB", flush=True)
    return runs


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--small", type=int, default=1000)
    parser.add_argument("--large", type=int, default=10_000)
    given = parser.parse_args()
    blocks = real_blocks(30)
    small, large = run_both(blocks, given.small), run_both(blocks, given.large)
    for command, run in large.items():
        growth = run.seconds / small[command].seconds
        print(f"{command}: {given.large / given.small:g} times the matches took {growth:.1f} times as long")
    if max(run.peak_bytes for run in large.values()) >= LIMIT_BYTES:
        sys.exit("that needed more than 1 GB")


if __name__ == "__main__":
    main()
