"""Every bot of every game is a function of its observation alone."""

import os
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

from arena.agents.scripted import bots_of
from arena.agents.settings import parse_player
from arena.engine.setup import fingerprint
from arena.registry import find_game
from tests.support.matches import play

OPTIONS = {"boss": {"deals": 7}, "furnace": {"trading": True, "rounds": 5}}


def digests():
    """Of every move and event, in games that between them seat each bot twice."""
    found = {}
    for game, options in OPTIONS.items():
        players = [
            parse_player(name).changed({"simulations": bot.simulations and 12})
            for name, bot in bots_of(game).items()
        ]
        seats = min(4, find_game(game).seat_counts[-1])
        for first in range(0, len(players), 2):
            table = (players * 2)[first : first + seats]
            played = play(game, table, first, options)
            # Two bots that think at once are written down in the order in which they finish.
            moves = sorted(played.of("move"), key=lambda move: (move["step"], move["seat"]))
            records = [*moves, *played.of("event", "result")]
            found[f"{game}: {[player.name for player in table]}"] = fingerprint(records)
    return found


@pytest.mark.slow
def test_the_same_seed_gives_the_same_moves_under_any_hash_seed():
    here = str(digests())
    for hash_seed in ("1", "2"):
        there = subprocess.run(
            [sys.executable, "-c", "from tests.agents.test_bots_repeat import digests; print(digests())"],
            cwd=Path(__file__).parents[2],
            env={**os.environ, "PYTHONHASHSEED": hash_seed},
            capture_output=True,
            encoding="utf-8",
            check=True,
        )
        assert there.stdout.strip() == here


@pytest.mark.parametrize("game", OPTIONS)
def test_a_bot_that_looks_ahead_can_be_sent_to_another_process(game):
    slow = [bot.act for bot in bots_of(game).values() if bot.simulations]
    assert slow
    assert all(callable(pickle.loads(pickle.dumps(act))) for act in slow)
