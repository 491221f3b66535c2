"""The time and memory of `arena score` and `arena report` on 1,000 and on 10,000 matches.

python benchmarks/report_scale.py [--small 1000] [--large 10000]

120 whole bot matches of both games are played, and then copied under new match ids and block numbers.
Every copy is read, checked and measured like any other match. The large run needs about 1.5 GB in the
temporary folder. Memory is the peak of all processes together.
"""

import argparse
import asyncio
import json
import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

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


def measured(*arguments):
    """Seconds, peak bytes and the output."""
    with tempfile.TemporaryFile() as output:
        began, peak = time.perf_counter(), 0
        process = psutil.Popen([*ARENA, *map(str, arguments)], stdout=output, stderr=subprocess.DEVNULL)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children(True)]))
            time.sleep(0.1)
        if process.returncode:
            sys.exit(f"arena {arguments[0]} failed")
        output.seek(0)
        return time.perf_counter() - began, peak, output.read()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--small", type=int, default=1000)
    parser.add_argument("--large", type=int, default=10_000)
    given = parser.parse_args()
    blocks, runs = real_blocks(30), {"score": [], "report": []}
    for matches in (given.small, given.large):
        with tempfile.TemporaryDirectory() as scratch:
            folder, page = Path(scratch, "matches"), Path(scratch, "report.html")
            fill(folder, blocks, matches)
            *figures, output = measured("score", folder, "--json")
            assert json.loads(output)["matches"]["finished"] == matches
            runs["score"].append(figures)
            runs["report"].append(measured("report", folder, "--out", page)[:2])
            read = sum(file.stat().st_size for file in folder.iterdir())
            print(f"{matches:,} matches: {read / 1e6:,.0f} MB in, {page.stat().st_size / 1e6:.2f} MB out")
        for command, found in runs.items():
            print(f"  {command:6} {found[-1][0]:6.1f} s {found[-1][1] / 1e6:5.0f} MB", flush=True)
    for command, ((small, _), (large, peak)) in runs.items():
        print(f"{command}: {given.large / given.small:g} x the matches took {large / small:.1f} x the time")
        if peak >= LIMIT_BYTES:
            sys.exit(f"{command} needed more than 1 GB")


if __name__ == "__main__":
    main()
