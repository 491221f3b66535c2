"""What the pages of Furnace need to know of its rules."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from arena.games.furnace.story import abilities_in_words
from arena.viewer.browser import Browser


def _glossary(content: Mapping[str, Any]) -> dict[str, Any]:
    """What each building does, as models are told it. Its effect, if it has one, comes last."""
    return {"abilities": {name: abilities_in_words(card) for name, card in content["buildings"].items()}}


BROWSER = Browser(Path(__file__).with_name("static"), _glossary)
