"""The package as users get it: in an empty environment, away from the checkout."""

import json
import os
import re
import subprocess
import sys
import zipfile

import httpx
import pytest

from tests.support import tutorial
from tests.support.installs import BIN, cloned, run, uv
from tests.support.model_server import ModelServer

pytestmark = [pytest.mark.installed, pytest.mark.timeout(900)]


@pytest.fixture
def clone(tmp_path):
    return cloned(tmp_path)


def wheel_of(clone):
    uv("build", "--wheel", "--out-dir", clone.parent / "dist", clone)
    [wheel] = (clone.parent / "dist").glob("*.whl")
    return wheel


def test_the_wheel_holds_every_file_of_the_source(clone):
    tracked = run(
        "git", "ls-files", "arena", "engine", "prompts", "boardroom_arena.py", cwd=clone
    ).splitlines()
    with zipfile.ZipFile(wheel_of(clone)) as wheel:
        packed = {name for name in wheel.namelist() if ".dist-info/" not in name}
    needed = [name for name in tracked if not name.endswith((".d.ts", "/engine"))]  # for checkers alone
    assert packed == {re.sub("^(?=prompts/|engine/)", "arena/", name) for name in needed}


def installed(folder, *packages):
    """The `arena` command of a new environment that has only these."""
    uv("venv", "--python", sys.executable, folder)
    uv("pip", "install", "--compile-bytecode", "--python", folder, *packages)
    return folder / BIN / "arena"


def test_every_command_of_the_tutorial_runs_from_a_wheel_and_prints_what_the_page_shows(tmp_path, clone):
    arena, folder = installed(tmp_path / "environment", wheel_of(clone)), tmp_path / "work"
    folder.mkdir()
    page = tutorial.PAGE.read_text(encoding="utf-8")
    now = tutorial.followed(page, [arena], folder)
    assert tutorial.without_figures(now) == tutorial.without_figures(page), (
        "run: python -m tests.support.tutorial"
    )
    assert all((folder / name).stat().st_size for name in ("leaderboard.html", "report.html"))


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_works_from_a_folder_with_modules_of_the_same_names(tmp_path, clone, source):
    package = wheel_of(clone) if source == "wheel" else f"git+{clone.as_uri()}"
    arena = installed(tmp_path / "environment", package, clone / "examples" / "ultimatum")
    folder = tmp_path / "work"
    folder.mkdir()
    for name in ("prompts", "engine"):
        (folder / f"{name}.py").write_text("raise SystemExit('the wrong module')", encoding="utf-8")

    assert "report.html" in run(arena, "demo", cwd=folder)
    with ModelServer() as server:
        for game in ("furnace", "ultimatum"):
            command = [arena, "play", game, "-p", "openai/m", "-p", "random", "--json"]
            assert json.loads(run(*command, cwd=folder, env={**os.environ, **server.env()}))["spend"][0][
                "calls"
            ]
    run(arena, "verify", "runs", cwd=folder)

    refused = subprocess.run([arena, "mcp"], capture_output=True, encoding="utf-8", check=False)
    assert refused.returncode == 2 and 'pip install ".[mcp]"' in refused.stderr

    with subprocess.Popen(
        [arena, "serve", "--port", "0"], cwd=folder, stdout=subprocess.PIPE, encoding="utf-8"
    ) as serve:
        try:
            url = re.search(r"http://[\d.:]+", serve.stdout.readline())[0]
            page = httpx.get(f"{url}/table", trust_env=False).raise_for_status().text
            assets = re.findall(r'(?:src|href)="(/[^"]+\.(?:js|css))"', page)
            assert assets and all(httpx.get(url + asset, trust_env=False).is_success for asset in assets)
        finally:
            serve.terminate()
