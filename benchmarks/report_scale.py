"""The CPU and memory of the commands that read many transcripts, and of an older release beside them.

python benchmarks/report_scale.py [--sizes 200 2000] [--commands score report] [--against OLD/bin/python]

120 whole bot matches of both games are played, by the older release if there is one, and then copied under
new match ids and block numbers. Every copy is read, checked and measured like any other match.
Memory is the peak of all processes together. It needs Linux or macOS.

The two releases run at the same time, because a shared machine's speed can halve from one minute to the next.
Ours is repeated until the older one ends, and its mean is given.
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import psutil

GAMES = ("boss", "furnace")
BOTS = ("fair", "greedy", "hardball", "conceder", "grudge", "bluffer")
SEATS = 4
COMMANDS = {
    "score": "score matches --json",
    "report": "report matches --out report.html",
    "export": "export matches --out tables",
    "find": 'find "" matches --json',
    "verify": "verify matches",
    "redact": "redact matches --out public",
}


def real_matches(python, scratch):
    """Each match as its header and the rest of its file, block by block with the games in turn."""
    players = "".join(f'{bot} = "{bot}"\n' for bot in BOTS)
    plan = f"games = {list(GAMES)}\nseats = {SEATS}\nblocks = 15\nseed = 1\n[players]\n{players}"
    (scratch / "plan.toml").write_text(plan, encoding="utf-8")
    measured(python, "tournament plan.toml --out played", scratch)
    parts = (file.read_bytes().split(b"\n", 1) for file in (scratch / "played" / "matches").iterdir())
    matches = [(json.loads(header), rest) for header, rest in parts]
    return sorted(matches, key=lambda match: [match[0][key] for key in ("block", "game", "rotation")])


def fill(folder, played, matches):
    folder.mkdir(exist_ok=True)
    for number in range(matches):
        header, rest = played[number % len(played)]
        place = {"match_id": f"copy-{number}", "block": number // SEATS, "block_seed": number // SEATS}
        (folder / f"{number:05}.jsonl").write_bytes(json.dumps(header | place).encode() + b"\n" + rest)


class Run(NamedTuple):
    cpu_seconds: float  # of all its processes
    peak_bytes: int

    def __str__(self):
        return f"{self.cpu_seconds:6.1f} CPU s {self.peak_bytes / 1e6:5.0f} MB"


def measured(python, command, folder):
    peak, quiet = 0, subprocess.DEVNULL
    process = psutil.Popen(
        [python, "-m", "arena", *shlex.split(command)], cwd=folder, stdout=quiet, stderr=quiet
    )
    while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
        with suppress(psutil.Error):
            peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children(True)]))
        time.sleep(0.1)
    _, status, usage = ended
    if status:
        sys.exit(f"arena {command} failed")
    return Run(usage.ru_utime + usage.ru_stime, peak)


def side_by_side(older_python, command, folder):
    """Ours and theirs. Theirs gets a folder of its own to write in."""
    (folder / "older").mkdir(exist_ok=True)
    with ThreadPoolExecutor(1) as thread:
        theirs = thread.submit(
            measured, older_python, command.replace("matches", "../matches"), folder / "older"
        )
        ours = [measured(sys.executable, command, folder)]
        while not theirs.done():
            ours.append(measured(sys.executable, command, folder))
    mean = fmean(run.cpu_seconds for run in ours)
    return Run(mean, max(run.peak_bytes for run in ours)), theirs.result()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--sizes", type=int, nargs="+", default=[200, 2000])
    parser.add_argument("--commands", nargs="+", choices=COMMANDS, default=["score", "report"])
    parser.add_argument("--against", type=os.path.abspath, help="the Python of an older release")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        played = real_matches(given.against or sys.executable, scratch)
        for size in sorted(given.sizes):
            fill(scratch / "matches", played, size)
            for command in given.commands:
                start = f"{size:6,} matches  {command:7}"
                if given.against and size == max(given.sizes):
                    ours, theirs = side_by_side(given.against, COMMANDS[command], scratch)
                    ratio = ours.cpu_seconds / theirs.cpu_seconds
                    print(f"{start}{ours}   against {theirs}: {ratio:.2f} of its CPU", flush=True)
                else:
                    print(f"{start}{measured(sys.executable, COMMANDS[command], scratch)}", flush=True)


if __name__ == "__main__":
    main()
