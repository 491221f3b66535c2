"""Boardroom Arena. The names in `__all__` are the public API, and nothing else is. See docs/api.md."""

import sys
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from arena.version import VERSION as __version__

__all__ = [
    "Agent",
    "Answer",
    "Bot",
    "Browser",
    "Decision",
    "Game",
    "GameEntry",
    "GameMetrics",
    "IllegalMove",
    "InputError",
    "Line",
    "Move",
    "Observation",
    "Options",
    "Result",
    "Sample",
    "Setup",
    "State",
    "Stopped",
    "Transcript",
    "__version__",
    "bench",
    "bench_async",
    "check_conformance",
    "find_game",
    "fork",
    "fork_async",
    "grade",
    "judge",
    "judge_async",
    "leaderboard",
    "load",
    "metric",
    "pettingzoo_env",
    "play",
    "play_async",
    "redact",
    "resume",
    "resume_async",
    "run_tournament",
    "run_tournament_async",
    "score",
    "tables",
    "training_env",
    "verify",
]

if TYPE_CHECKING:
    from arena.agents.agent import Agent, Observation
    from arena.agents.scripted import Bot
    from arena.analysis.metrics.definitions import GameMetrics, metric
    from arena.analysis.metrics.estimators import Sample
    from arena.api import (
        bench,
        bench_async,
        fork,
        fork_async,
        grade,
        judge,
        judge_async,
        leaderboard,
        load,
        pettingzoo_env,
        play,
        play_async,
        redact,
        resume,
        resume_async,
        run_tournament,
        run_tournament_async,
        score,
        tables,
        training_env,
        verify,
    )
    from arena.errors import Stopped
    from arena.record.transcript import Transcript
    from arena.registry import GameEntry, find_game
    from arena.story.tell import Line
    from arena.viewer.browser import Browser
    from engine.answer import Answer, Move
    from engine.conformance import check_conformance
    from engine.errors import IllegalMove, InputError
    from engine.game import Game
    from engine.setup import Options, Setup
    from engine.state import Decision, Result, State
else:
    _HOMES = {
        "arena.agents.agent": ("Agent", "Observation"),
        "arena.agents.scripted": ("Bot",),
        "arena.analysis.metrics.definitions": ("GameMetrics", "metric"),
        "arena.analysis.metrics.estimators": ("Sample",),
        "arena.errors": ("Stopped",),
        "arena.registry": ("GameEntry", "find_game"),
        "arena.record.transcript": ("Transcript",),
        "arena.story.tell": ("Line",),
        "arena.viewer.browser": ("Browser",),
        "engine.answer": ("Answer", "Move"),
        "engine.conformance": ("check_conformance",),
        "engine.errors": ("IllegalMove", "InputError"),
        "engine.game": ("Game",),
        "engine.setup": ("Options", "Setup"),
        "engine.state": ("Decision", "Result", "State"),
    }

    def __getattr__(name: str) -> object:
        # Loaded on first use: every `arena` command imports this package, and most need little of it.
        if name not in __all__:
            raise AttributeError(f"module 'arena' has no attribute {name!r}")
        home = next((module for module, names in _HOMES.items() if name in names), "arena.api")
        return getattr(import_module(home), name)

    def __dir__() -> list[str]:
        return __all__

    class _Package(ModuleType):
        def __setattr__(self, name: str, value: object) -> None:
            # Importing the subpackage `arena.judge` would otherwise put it in place of the function.
            if not (name in __all__ and isinstance(value, ModuleType)):
                super().__setattr__(name, value)

    sys.modules[__name__].__class__ = _Package
