"""Following docs/tutorial.md. `python -m tests.support.tutorial` puts today's output into the page.

A `toml` block whose first line is `# NAME` is saved as that file. A block fenced as `text 2:9` shows
those lines, as a Python slice, of what the command before it printed.
"""

import os
import re
import shlex
import tempfile
from pathlib import Path

from tests.support.installs import ROOT, run
from tests.support.matches import ARENA
from tests.support.model_server import ModelServer

PAGE = ROOT / "docs" / "tutorial.md"
BLOCK = re.compile(r"^```(\w+) ?([-\d:]*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def followed(page, arena, folder):
    """The page, with the output that its commands give now. Every provider is a loopback server."""
    printed = []

    def follow(block):
        language, lines, body = block.groups()
        if language == "toml":
            (folder / body.splitlines()[0].removeprefix("# ")).write_text(body, encoding="utf-8")
        elif language == "sh":
            for name, *arguments in map(shlex.split, body.splitlines()):
                assert name == "arena"
                printed[:] = run(*arena, *arguments, cwd=folder, env=env).rstrip().splitlines()
        elif lines:
            shown = printed[slice(*(int(end) if end else None for end in lines.split(":")))]
            return "\n".join([f"```text {lines}", *map(str.rstrip, shown), "```"])
        return block[0]

    with ModelServer() as server:
        env = {**os.environ, **server.env(), "OPENAI_API_KEY": "none", "COLUMNS": "100"}
        return BLOCK.sub(follow, page)


def without_figures(page):
    """Times vary, and so may a last digit on another processor."""
    return re.sub(r"[-+\d.,─ ]+", " ", page).splitlines()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        PAGE.write_text(followed(PAGE.read_text(encoding="utf-8"), ARENA, Path(scratch)), encoding="utf-8")
