"""The first promise: what 03c55e6's manual shows still runs.

The archive is `git archive` of that commit's README.md, docs/*.md, examples, transcripts and prompts,
without the sample leaderboard.
"""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

import arena
from tests.released.common import HERE, command, mock_models
from tests.support.matches import ARENA, run_arena
from tests.support.tables import running_server
from tests.support.tutorial import followed
from tests.test_docs import runnable

ARCHIVE = HERE / "format_2" / "documented.zip"
with ZipFile(ARCHIVE) as archive:
    PAGES = {
        Path(name).name: archive.read(name).decode() for name in archive.namelist() if name.endswith(".md")
    }


@pytest.fixture(autouse=True)
def _in_that_checkout(tmp_path, monkeypatch):
    with ZipFile(ARCHIVE) as files:
        files.extractall(tmp_path)
    monkeypatch.chdir(tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [page for page in PAGES if any(runnable(PAGES[page])) and page != "tutorial.md"]
)
def test_the_commands_and_programs_of_a_page_run_in_order(page):
    for step in runnable(PAGES[page]):
        if isinstance(step, str):
            subprocess.run([sys.executable, "-c", step], check=True)
        else:
            done = run_arena(*step[1:])
            assert done.returncode == 0, f"{shlex.join(step)}: {done.stderr}"


@pytest.mark.slow
def test_the_tutorial_can_be_followed(tmp_path):
    followed(PAGES["tutorial.md"], ARENA, tmp_path)
    assert (tmp_path / "leaderboard.html").exists() and (tmp_path / "report.html").exists()


@pytest.mark.slow
def test_the_study_script_prints_its_three_tables():
    plan = Path("examples/study/tournament.toml")
    plan.write_text(re.sub(r"blocks = \d+", "blocks = 3", plan.read_text("utf-8")), "utf-8")
    printed = subprocess.check_output([sys.executable, "examples/study/study.py"], text=True)
    assert printed.count("| Honest | Lying |") == 3


@pytest.mark.slow
def test_the_remote_client_finishes_a_game(tmp_path):
    with running_server(tmp_path) as server:
        table = server.create("furnace", ["fair", "remote"], seed=1, options={"rounds": 1})
        subprocess.run([sys.executable, "examples/remote_client.py", table["seats"][0]["url"]], check=True)
        assert server.transcript(table).result


@pytest.mark.slow
def test_the_plug_in_game_is_played_by_a_model_shown_and_measured(tmp_path):
    info = tmp_path / "examples" / "ultimatum" / "arena_ultimatum-1.0.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: arena-ultimatum\n")
    (info / "entry_points.txt").write_text("[boardroom_arena.games]\nultimatum = arena_ultimatum:ENTRY\n")
    steps = [
        "play ultimatum -p openai/m -p random --out m.jsonl",
        "verify m.jsonl",
        "score m.jsonl --metrics",
    ]
    with mock_models():
        for step in steps:
            done = run_arena(*step.split(), env={"PYTHONPATH": str(info.parent)})
            assert done.returncode == 0, done.stderr


@pytest.mark.slow
@pytest.mark.parametrize("name", ["local", "talk"])
def test_a_tournament_file_is_planned(name):
    assert json.loads(command("tournament", f"examples/{name}.toml", "--dry-run", "--json"))


@pytest.mark.parametrize(
    ("game", "options"), [("boss", {"deals": 1}), ("furnace", {"rounds": 1, "trading": True})]
)
def test_a_copy_of_all_the_templates_works_as_a_prompt_folder(game, options):
    """So every variable that they use is still given."""
    with mock_models(mistakes=0) as server:
        played = arena.play(
            game, [{"spec": "openai/m", "prompts": "prompts"}, "fair", "fair"], options=options
        )
        system = server.log()[0]["body"]["messages"][0]["content"]
    assert played.result and system.startswith("You hold a seat in a board game.")
