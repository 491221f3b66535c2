import pkgutil
import re
import subprocess
import sys
from pathlib import Path

import pytest

import arena

ROOT = Path(__file__).parents[1]
SOURCES = (".py", ".js", ".ts", ".css", ".html", ".j2")
MAY_NAME_GAMES = {
    "arena/registry.py",
    "arena/cli/arguments.py",  # an example in --help
    "arena/cli/commands/demo.py",  # the demo's default games
    "arena/rl/verifiers_env.py",  # the default game
}


@pytest.mark.parametrize("game", ["boss", "furnace"])
def test_outside_its_three_folders_a_game_is_named_only_in_the_registry_examples_and_defaults(game):
    own = (f"engine/{game}/", f"prompts/{game}/", f"arena/games/{game}/")
    word = re.compile(rf"(?<![a-z]){game}(?![a-z])", re.IGNORECASE)
    naming = {
        path.relative_to(ROOT).as_posix()
        for package in ("arena", "engine", "prompts")
        for path in (ROOT / package).rglob("*")
        if path.suffix in SOURCES and word.search(path.read_text(encoding="utf-8"))
    }
    assert {name for name in naming if not name.startswith(own)} <= MAY_NAME_GAMES


def test_no_public_name_is_also_a_module_that_an_import_would_put_in_its_place():
    assert {module.name for module in pkgutil.iter_modules(arena.__path__)}.isdisjoint(arena.__all__)


def test_a_script_may_have_modules_of_its_own_named_engine_and_prompts(tmp_path):
    for name in ("engine", "prompts"):
        (tmp_path / f"{name}.py").write_text("MINE = True", encoding="utf-8")
    script = "import arena, engine\narena.play('furnace', ['fair', 'fair'])\nassert engine.MINE"
    (tmp_path / "script.py").write_text(script, encoding="utf-8")
    subprocess.run([sys.executable, "script.py"], cwd=tmp_path, check=True)
