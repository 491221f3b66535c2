"""A game's browser part: the files that draw it, and the facts that they need from its rules."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from arena.registry import game_ids, game_part

_ENTRY_FILES = ("drawing.js", "drawing.css", "controls.js", "controls.css")


@dataclass(frozen=True)
class Browser:
    """`folder` holds any of `drawing.js`, `drawing.css`, `controls.js` and `controls.css`, and is public.

    `glossary` turns a view's `content` into JSON data for the page, so that no rule is written twice.
    """

    folder: Path
    glossary: Callable[[Mapping[str, Any]], dict[str, Any]] | None = None


@cache
def game_folders() -> dict[str, Path]:
    """Found once, since a page asks for dozens of files and may name any game."""
    return {game_id: part.folder for game_id in game_ids() if (part := game_part(game_id, "browser"))}


def entry_files(game_id: str) -> list[str]:
    """The files of a game that a page loads. They import the others."""
    folder = game_folders().get(game_id)
    return [name for name in _ENTRY_FILES if folder and (folder / name).is_file()]


def glossary(game_id: str, content: Mapping[str, Any]) -> dict[str, Any]:
    browser: Browser | None = game_part(game_id, "browser")
    return browser.glossary(content) if browser and browser.glossary else {}
