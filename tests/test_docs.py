"""The manual is run: every `python` block, and every `sh` block that has only `arena` commands.

Blocks that need a key, a person, a server or a long time are fenced as `console` or `py`.
The tutorial is run by test_installed.py.
"""

import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer

import arena
from arena.agents.settings import PlayerSettings
from arena.cli.main import app
from arena.registry import find_game
from tests.support.command_reference import reference
from tests.support.matches import run_arena

ROOT = Path(__file__).parents[1]
PAGES = {page.name: page for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}
TEXTS = {name: page.read_text(encoding="utf-8") for name, page in PAGES.items()}
COMMANDS = typer.main.get_command(app).commands
QUICK_PAGES = {"players.md", "ratings.md"}


def blocks(text):
    return re.findall(r"^```(\w*)[^\n]*\n(.*?)^```$", text, re.MULTILINE | re.DOTALL)


def commands_in(block):
    lines = block.replace("\\\n", " ").splitlines()
    return [words for line in lines if (words := shlex.split(line.removeprefix("$ "), comments=True))]


def runnable(text):
    for language, block in blocks(text):
        if language == "python":
            yield block
        elif language == "sh" and all(words[0] == "arena" for words in commands_in(block)):
            yield from commands_in(block)


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=[] if name in QUICK_PAGES else pytest.mark.slow)
        for name, text in TEXTS.items()
        if any(runnable(text)) and name != "tutorial.md"
    ],
)
def test_the_commands_and_examples_of_a_page_run_in_order(tmp_path, name):
    for folder in ("examples", "transcripts"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    for step in runnable(TEXTS[name]):
        if isinstance(step, str):
            subprocess.run([sys.executable, "-c", step], cwd=tmp_path, check=True)
        else:
            done = run_arena(*step[1 : step.index(">") if ">" in step else None], cwd=tmp_path)
            assert done.returncode == 0, f"{shlex.join(step)}: {done.stderr}"


def flags_of(command):
    return {
        flag
        for parameter in COMMANDS[command].params
        for flag in (*parameter.opts, *parameter.secondary_opts)
    }


@pytest.mark.parametrize("name", TEXTS)
def test_a_page_names_only_commands_and_flags_that_exist(name):
    for command, rest in re.findall(r"(?:^|`|\$ |run\.py )arena (\w+)([^`\n|#]*)", TEXTS[name], re.MULTILINE):
        assert set(re.findall(r" (--[\w-]+)", rest)) <= flags_of(command) | {"--help"}, (
            f"arena {command}{rest}"
        )


def anchors(text):
    headings = re.findall(r"^#+ (.*)", text, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("name", TEXTS)
def test_the_links_of_a_page_lead_somewhere(name):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", TEXTS[name]):
        target = PAGES[name].parent / path if path else PAGES[name]
        assert target.exists(), path
        assert not anchor or anchor in anchors(target.read_text(encoding="utf-8")), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    assert [name for name in PAGES if f"docs/{name}" not in TEXTS["README.md"]] == ["README.md"]


def test_the_readme_quotes_what_the_tutorial_prints():
    [quoted] = [block for language, block in blocks(TEXTS["README.md"]) if language == "text"]
    assert set(quoted.splitlines()) <= set(TEXTS["tutorial.md"].splitlines())


def test_the_command_reference_is_current():
    assert TEXTS["commands.md"] == reference(), "run: python -m tests.support.command_reference"


def test_every_public_name_is_documented():
    assert [name for name in arena.__all__ if not re.search(f"`{name}[`(]", TEXTS["api.md"])] == []


def test_every_setting_is_documented():
    settings = set(PlayerSettings.model_fields) - {"name", "spec"}
    assert [key for key in settings if f"`{key}`" not in TEXTS["players.md"]] == []


@pytest.mark.parametrize("game_id", ["boss", "furnace"])
def test_a_games_page_has_every_move_and_option_and_its_examples_are_moves(game_id):
    game, page = find_game(game_id), TEXTS[f"{game_id}.md"]
    names = [*game.move_models, *game.options_model.model_fields]
    assert [name for name in names if not re.search(f'[`"]{name}[`"]', page)] == []
    examples = re.findall(r'(?:^|`)(\{"type"[^`\n]*\})', page, re.MULTILINE)
    assert examples and all(game.read_move(json.loads(example)) for example in examples)


def test_the_citation_and_the_changelog_name_this_version():
    assert f"\nversion: {arena.__version__}\n" in (ROOT / "CITATION.cff").read_text(encoding="utf-8")
    assert f"\n## {arena.__version__}\n" in (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")
