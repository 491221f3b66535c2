"""Every file that the arena reads is refused in words when it is too large, within a cap on memory."""

import os
import resource
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.matches import ARENA

DISK = Path(__file__).parent / "released" / "format_2" / "disk"
JUDGE = "judge judged --model openai/gpt-6-luna --dry-run"
READ_BY = {
    "finished/boss.jsonl": "verify finished",
    "finished/boss.grades.json": "show finished/boss.jsonl",
    "judged/boss.judgements.json": "score judged --metrics",
    "judged/boss.judgements.calls": JUDGE,
    "labels.csv": f"{JUDGE} --check labels.csv",
    "questions.toml": f"{JUDGE} --ask questions.toml",
    "tournament.toml": "tournament tournament.toml --dry-run",
    "tournament/plan.json": "score tournament",
    "tournament/preflight.json": "tournament tournament.toml --out tournament --dry-run",
    "tournament/.ledger": "score tournament",
    "bench/bench.json": "leaderboard bench",
    "bench/calls/a.calls": "bench fair --out bench --dry-run",
    "study/run/*.participant.json": "export study --out tables.out --redact",
    "board.toml": "play boss -p fair -p fair -p fair --set content=board.toml",
    ".env": JUDGE,
}


def items(path, size):
    path.write_bytes(b'{"record":"header","players":[' + b"{}," * (size // 3) + b"{}]}\n")


def zeros(path, size):
    with path.open("wb") as file:
        file.truncate(size)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is Linux's")
@pytest.mark.parametrize("name", READ_BY)
def test_an_oversized_file_is_named_with_no_traceback(tmp_path, name):
    place = name.partition("/")[0]
    for folder in {place, "judged", "tournament.toml"} & {each.name for each in DISK.iterdir()}:
        (shutil.copytree if (DISK / folder).is_dir() else shutil.copy)(DISK / folder, tmp_path / folder)
    if name.endswith("a.calls"):
        shutil.rmtree(tmp_path / "bench")
    path = next(tmp_path.glob(name), tmp_path / name)
    path.parent.mkdir(parents=True, exist_ok=True)
    # A ledger passes over a line that it cannot read, as a kill can tear one.
    for fill, size in ((items, 70_000_000 if name.endswith("ledger") else 60_000_000), (zeros, 4 * 10**9)):
        fill(path, size)
        done = subprocess.run(
            [*ARENA, *READ_BY[name].split()],
            cwd=tmp_path,
            env={name: value for name, value in os.environ.items() if not name.startswith("OPENAI_")},
            capture_output=True,
            encoding="utf-8",
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30)),
            check=False,
            timeout=60,
        )
        said = done.stdout + done.stderr
        assert path.name in said.replace("\n", "") and "Traceback" not in said, (fill.__name__, said[-500:])
    path.unlink()
