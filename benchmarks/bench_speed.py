"""A model's bench: its time and disk, how true its dry run is, and the same positions under Inspect AI.

    python -m benchmarks.bench_speed --size standard --latency 2
    python -m benchmarks.bench_speed --latency 0.2 --inspect .cache/inspect

The model is a loopback server in a process of its own. Whole commands are timed, scoring included.
`--inspect` names an environment, which is made if need be, for this checkout with its `inspect` extra.
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import ARENA, IN_FLIGHT, report, usage_of
from tests.support.bench import bench_command
from tests.support.model_server import ModelServer

ROOT = Path(__file__).parents[1]
# Inspect AI's task has the marked positions alone, so beside it the words are left out.
WITHOUT_WORDS = """
from arena.benching.words.pairs import BATCHES
from arena.cli.main import main
BATCHES.update(dict.fromkeys(BATCHES, 0))
main()
"""


def ours(server: ModelServer, folder: Path, size: str, program: list[str]) -> tuple[float, float, float]:
    """The wall seconds, CPU seconds and score of `arena bench`. Like Inspect AI, it sends no schema."""
    settings = [f"max_in_flight={IN_FLIGHT}", "output_mode=prompt", *["stream=false"] * (program != ARENA)]
    command = [*program, *bench_command(server, folder, size=size), *(f"--with={each}" for each in settings)]
    expected = json.loads(subprocess.run([*command, "--dry-run"], capture_output=True, check=True).stdout)
    seconds, cpu, _ = usage_of(command)
    [row], log = json.loads((folder / "bench.json").read_bytes())["players"], server.log()
    megabytes = sum(file.stat().st_size for file in folder.rglob("*") if file.is_file()) / 1e6
    print(f"arena bench: {len(log):,} calls, up to {max(each['in_flight'] for each in log)} at once")
    print(
        f"{seconds:.1f} s, {cpu:.1f} CPU s, {megabytes:.1f} MB; the dry run said {expected['calls']:,} calls"
    )
    print(f"arena verify: {usage_of([*program, 'verify', folder])[1]:.1f} CPU s", flush=True)
    return seconds, cpu, row["score"]


def inspects(server: ModelServer, environment: Path, logs: Path, size: str) -> tuple[float, float, float]:
    """The same for `inspect eval`."""
    inspect, before = environment / "bin" / "inspect", len(server.log())
    if not inspect.exists():
        subprocess.run([sys.executable, "-m", "venv", environment], check=True)
        pip = [inspect.with_name("pip"), "install", "--quiet"]
        subprocess.run([*pip, "openai", "--editable", f"{ROOT}[inspect]"], check=True)
    os.environ.update(LOOPBACK_BASE_URL=server.base_url(), LOOPBACK_API_KEY="none")
    flags = ["--model=openai-api/loopback/m", f"--max-connections={IN_FLIGHT}", "--display=none"]
    seconds, cpu, _ = usage_of(
        [inspect, "eval", "boardroom_arena/bench", "-T", f"size={size}", *flags, "--log-dir", logs]
    )
    dump = [inspect, "log", "dump", "--header-only", next(logs.iterdir())]
    [scores] = json.loads(subprocess.run(dump, capture_output=True, check=True).stdout)["results"]["scores"]
    log = server.log()[before:]
    print(f"inspect eval: {len(log):,} calls, up to {max(each['in_flight'] for each in log)} at once")
    return seconds, cpu, scores["metrics"]["score"]["value"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--size", default="standard")
    parser.add_argument("--latency", type=float, default=2.0)
    parser.add_argument("--inspect", type=Path, metavar="ENVIRONMENT")
    given = parser.parse_args()
    with TemporaryDirectory() as scratch, ModelServer(process=True, latency=given.latency) as server:
        program = [sys.executable, "-c", WITHOUT_WORDS] if given.inspect else ARENA
        seconds, cpu, score = ours(server, Path(scratch, "bench"), given.size, program)
        if given.inspect:
            theirs = inspects(server, given.inspect.absolute(), Path(scratch, "logs"), given.size)
            report("Seconds, ours and Inspect AI's", seconds, theirs[0], "0.2 or less")
            report("CPU seconds", cpu, theirs[1], "none")
            report("Score", score, theirs[2], "1")


if __name__ == "__main__":
    main()
