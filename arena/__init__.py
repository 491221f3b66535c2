"""Boardroom Arena. The names in `__all__` are the public API, and nothing else is. See docs/api.md."""

from importlib import import_module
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
    "doctor",
    "doctor_async",
    "export",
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
    "report",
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
        doctor,
        doctor_async,
        export,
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
        report,
        resume,
        resume_async,
        run_tournament,
        run_tournament_async,
        score,
        tables,
        training_env,
        verify,
    )
    from arena.engine.answer import Answer, Move
    from arena.engine.conformance import check_conformance
    from arena.engine.errors import IllegalMove, InputError
    from arena.engine.game import Game
    from arena.engine.setup import Options, Setup
    from arena.engine.state import Decision, Result, State
    from arena.errors import Stopped
    from arena.record.transcript import Transcript
    from arena.registry import GameEntry, find_game
    from arena.story.tell import Line
    from arena.viewer.browser import Browser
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
        "arena.engine.answer": ("Answer", "Move"),
        "arena.engine.conformance": ("check_conformance",),
        "arena.engine.errors": ("IllegalMove", "InputError"),
        "arena.engine.game": ("Game",),
        "arena.engine.setup": ("Options", "Setup"),
        "arena.engine.state": ("Decision", "Result", "State"),
    }

    def __getattr__(name: str) -> object:
        # Loaded on first use: every `arena` command imports this package, and most need little of it.
        if name not in __all__:
            raise AttributeError(f"module 'arena' has no attribute {name!r}")
        home = next((module for module, names in _HOMES.items() if name in names), "arena.api")
        return getattr(import_module(home), name)

    def __dir__() -> list[str]:
        return __all__
