"""Short ways to get a match, or a command's output, in a test."""

import asyncio
import os
import subprocess
import sys

from arena.agents.services import Services
from arena.agents.settings import PlayerSettings, parse_player
from arena.match.seating import new_match
from arena.record.read import parse_transcript, read_transcript
from arena.record.write import MemorySink, encode
from arena.registry import find_game

ARENA = [sys.executable, "-m", "arena"]
# A fork's fresh luck comes from its parent's id, which is otherwise random.
FIXED_ID = {"match_id": "0123456789abcdef"}


async def play_async(game, players, seed=1, options=None, path=None, **header_fields):
    """The transcript of a whole match. `players` are specs or settings."""
    settings = [each if isinstance(each, PlayerSettings) else parse_player(each) for each in players]
    setup = find_game(game).setup(len(settings), options)
    sink = MemorySink()
    async with Services() as services:
        with new_match(setup, settings, services, path or sink, seed, **header_fields) as match:
            await match.run()
    return read_transcript(path) if path else parse_transcript(encode(sink.records))


def play(*arguments, **keywords):
    return asyncio.run(play_async(*arguments, **keywords))


def run_arena(*arguments, cwd=None, env=None):
    """Run the command in a process of its own, as a user does."""
    done = subprocess.run(
        [*ARENA, *map(str, arguments)],
        cwd=cwd,
        env={**os.environ, "COLUMNS": "120", **(env or {})},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=240,
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done
