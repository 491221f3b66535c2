"""What the pages of I'm the Boss! need to know of its rules."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from arena.engine.boss.content import need_groups
from arena.viewer.browser import Browser


def _glossary(content: Mapping[str, Any]) -> dict[str, Any]:
    """For the words of each space's `needs`: how many investors it takes, and among which."""
    needs = {
        space["needs"]: [
            {"number": number, "among": list(among)} for number, among in need_groups(space["needs"])
        ]
        for space in content["spaces"]
    }
    return {"needs": needs}


BROWSER = Browser(Path(__file__).with_name("static"), _glossary)
