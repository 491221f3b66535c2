import json
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from tests.support.matches import run_arena
from tests.support.model_server import ModelServer

PACKAGE = Path(__file__).parents[2] / "examples" / "ultimatum"


@pytest.fixture
def installed(tmp_path):
    """The environment of a process to which the package looks installed, with its own entry points."""
    project = tomllib.loads((PACKAGE / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    info = tmp_path / "site" / "arena_ultimatum-1.0.dist-info"
    info.mkdir(parents=True)
    (info.parent / "arena_ultimatum.py").write_bytes((PACKAGE / "arena_ultimatum.py").read_bytes())
    (info / "METADATA").write_text(f"Name: {project['name']}\n", encoding="utf-8")
    [(group, points)] = project["entry-points"].items()
    lines = [f"[{group}]", *(f"{name} = {target}" for name, target in points.items())]
    (info / "entry_points.txt").write_text("\n".join(lines), encoding="utf-8")
    return {"PYTHONPATH": str(info.parent)}


def test_the_example_game_passes_the_conformance_suite():
    line = "import arena, arena_ultimatum; arena.check_conformance(arena_ultimatum.ULTIMATUM, games=5)"
    assert subprocess.run([sys.executable, "-B", "-c", line], cwd=PACKAGE, check=False).returncode == 0


def test_the_example_game_gets_models_tournaments_ratings_and_a_report(tmp_path, installed):
    (tmp_path / "plan.toml").write_text(
        'games = ["ultimatum"]\nseats = 2\nblocks = 6\n[players]\nrandom = "random"\nmodel = "openai/m"',
        encoding="utf-8",
    )
    with ModelServer() as server:
        env = {**installed, **server.env()}
        done = run_arena("tournament", "plan.toml", "--out", "out", "--json", cwd=tmp_path, env=env)
    rows = json.loads(done.stdout)["games"]["ultimatum"]
    assert sorted((row["name"], row["matches"], row["fallbacks"]) for row in rows) == [
        ("model", 12, 0),
        ("random", 12, 0),
    ]
    assert rows[0]["rating"] >= rows[1]["rating"]
    for command in (
        ["verify", "out"],
        ["report", "out", "--out", "r.html"],
        ["rules", "ultimatum"],
        ["export", "out", "--format", "csv", "--out", "csv"],
    ):
        assert run_arena(*command, cwd=tmp_path, env=installed).returncode == 0
