import re
from pathlib import Path

import pytest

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
