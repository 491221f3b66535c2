"""How long a model's bench takes, what a kill repeats, and how true the dry run is.

    python -m benchmarks.bench_speed --size standard --latency 2

The model is a loopback server in a process of its own. The whole command is timed, scoring included.
"""

import argparse
import json
import subprocess
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.bench import bench_command, calls_in_flight
from tests.support.matches import ARENA, run_arena
from tests.support.model_server import ModelServer

KILLS = 3


def timed(folder: Path, size: str, latency: float) -> dict:
    with ModelServer(process=True, latency=latency) as server:
        command = bench_command(server, folder, size)
        expected = json.loads(run_arena(*command, "--dry-run").stdout)
        started = time.perf_counter()
        done = subprocess.run([*ARENA, *command], capture_output=True, check=True)
        seconds, [row] = time.perf_counter() - started, json.loads(done.stdout)["players"]
        for path in folder.glob("matches/*/*.jsonl"):
            if not path.stem.endswith("-0000"):
                path.unlink()
        later = json.loads(run_arena(*command, "--dry-run").stdout)
        most = max(each["in_flight"] for each in server.log())
    print(f"{size}: {row['calls']} calls of {latency} s, up to {most} at once, in {seconds:.0f} s")
    print(f"It cost ${row['cost']:.2f}; the dry run said ${expected['cost']['central']:.2f}")
    rest, said = row["cost"] - later["spent"], later["cost"]["central"]
    print(f"With one block of each game played, the rest cost ${rest:.2f}; it said ${said:.2f}", flush=True)
    return row


def killed(folder: Path, size: str, unbroken: dict) -> None:
    with ModelServer(process=True, latency=0.05) as server:
        command, lost = bench_command(server, folder, size), Counter()
        for kill in range(1, KILLS + 1):
            with subprocess.Popen([*ARENA, *command], stderr=subprocess.DEVNULL) as process:
                server.wait_for(kill * unbroken["calls"] // (KILLS + 1))
                process.kill()
            lost |= calls_in_flight(folder)
        done = subprocess.run([*ARENA, *command], capture_output=True, check=True)
        [row], repeats = json.loads(done.stdout)["players"], server.repeats()
    others = sum(times - 1 > lost[key] for key, times in repeats.items())
    print(f"Killed {KILLS} times: {len(repeats)} requests were sent again, {others} of them not in flight")
    print(f"The score is {'the same' if row['score'] == unbroken['score'] else 'another'}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--size", default="standard")
    parser.add_argument("--latency", type=float, default=2.0)
    given = parser.parse_args()
    with TemporaryDirectory() as folder:
        killed(Path(folder, "killed"), given.size, timed(Path(folder, "whole"), given.size, given.latency))


if __name__ == "__main__":
    main()
