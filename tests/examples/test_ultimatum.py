import ast
import json
import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from playwright.sync_api import expect

import arena
from tests.support.browser import PHONE, chromium, watched_page
from tests.support.clicking import click_move, play_to_the_end, sit_down
from tests.support.matches import run_arena
from tests.support.model_server import ModelServer
from tests.support.tables import running_server

PACKAGE = Path(__file__).parents[2] / "examples" / "ultimatum"
RECIPE = (PACKAGE.parents[1] / "docs" / "new-game.md").read_text(encoding="utf-8")


@pytest.fixture
def installed(tmp_path):
    """The environment of a process to which the package looks installed, with its own entry points."""
    project = tomllib.loads((PACKAGE / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    info = tmp_path / "site" / "arena_ultimatum-1.0.dist-info"
    info.mkdir(parents=True)
    shutil.copytree(PACKAGE / "arena_ultimatum", info.parent / "arena_ultimatum")
    (info / "METADATA").write_text(f"Name: {project['name']}\n", encoding="utf-8")
    [(group, points)] = project["entry-points"].items()
    lines = [f"[{group}]", *(f"{name} = {target}" for name, target in points.items())]
    (info / "entry_points.txt").write_text("\n".join(lines), encoding="utf-8")
    return {"PYTHONPATH": str(info.parent)}


def test_the_example_game_passes_the_conformance_suite():
    line = "import arena, arena_ultimatum; arena.check_conformance(arena_ultimatum.ULTIMATUM, games=5)"
    assert subprocess.run([sys.executable, "-B", "-c", line], cwd=PACKAGE, check=False).returncode == 0


@pytest.mark.slow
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


def test_the_example_uses_only_public_names_and_the_recipe_leads_through_each_of_its_files():
    for path in (PACKAGE / "arena_ultimatum").rglob("*.[pjc][ys]*"):
        assert path.name in RECIPE or path.suffix == ".pyc"
    for path in (PACKAGE / "arena_ultimatum").glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom | ast.Import):
                assert not re.match(r"from (arena|engine)\b|import (arena\.|engine)", ast.unparse(node)), path
            if isinstance(node, ast.Attribute) and ast.unparse(node.value) == "arena":
                assert node.attr in arena.__all__, path


@pytest.mark.slow
def test_the_commands_of_the_recipe_play_its_bots_and_show_its_story_and_its_metric(tmp_path, installed):
    commands = re.findall(r"^\$ arena ((?!serve).*)", RECIPE, re.MULTILINE)
    runs = [run_arena(*shlex.split(command), cwd=tmp_path, env=installed) for command in commands]
    assert [run.stderr for run in runs if run.returncode] == []
    assert "rejects: nobody is paid" in runs[1].stdout
    assert re.search(r"Generosity +50.0% n=2 +10.0% n=2", runs[-1].stdout)


@pytest.mark.browser
def test_the_examples_own_board_is_drawn_at_a_table_in_its_replay_and_in_a_report(tmp_path, installed):
    with (
        running_server(tmp_path, env=installed) as server,
        chromium() as browser,
        watched_page(browser, viewport=PHONE) as page,
    ):
        table = server.create("ultimatum", ["Ada=human", "stingy"], options={"rounds": 2})
        sit_down(page, table["seats"][0]["url"])
        expect(page.locator(".coins")).to_have_css("background-color", "rgb(34, 54, 79)")
        play_to_the_end(
            [page], lambda page, kind: click_move(page, "split" if kind == "propose" else "reject")
        )
        expect(page.locator(".standings li").first).to_contain_text("5 coins")
        page.get_by_role("link", name="Watch the replay").click()
        expect(page.locator(".replay .coin")).to_have_count(10, timeout=60_000)

        assert run_arena("report", "tables", "--out", "r.html", cwd=tmp_path, env=installed).returncode == 0
        page.goto(f"{(tmp_path / 'r.html').as_uri()}#replay=1&step=0")
        page.get_by_label("Board before it").uncheck(timeout=60_000)  # a mistake opens on the board before
        expect(page.locator(".coins")).to_contain_text("Ada offers 5")
        expect(page.locator(".coins")).to_have_css("background-color", "rgb(34, 54, 79)")
