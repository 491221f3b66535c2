"""A bench that is small enough for a test."""

import asyncio
from dataclasses import replace

from arena.agents.settings import PlayerSettings, parse_player
from arena.bench import episodes, suite
from arena.bench.run import BenchRun


def shrink(monkeypatch, blocks=3, drills=False, only=None):
    """`quick` gets so many blocks of each game, and `standard` one more."""
    sizes = {"quick": blocks, "standard": blocks + 1, "large": blocks + 2}
    games = {
        game: replace(bench, blocks=sizes, drills=bench.drills if drills else ())
        for game, bench in suite.Suite().games.items()
        if only in (None, game)
    }
    monkeypatch.setattr(suite, "_games_of", lambda version: games)
    monkeypatch.setattr(episodes, "DRILL_PAIRS", dict.fromkeys(sizes, 1))


def run_bench(players, folder, size="quick", budget=None, secret="", **keywords):
    settings = [each if isinstance(each, PlayerSettings) else parse_player(each) for each in players]
    run = BenchRun(settings, folder, suite.Suite(secret=secret), size, budget)
    asyncio.run(run.run(**keywords))
    return run
