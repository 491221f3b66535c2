"""The functions that `import arena` gives. docs/api.md shows them in use."""

from arena.api.benching import bench, bench_async, leaderboard
from arena.api.exporting import export, report
from arena.api.playing import (
    doctor,
    doctor_async,
    fork,
    fork_async,
    play,
    play_async,
    resume,
    resume_async,
    run_tournament,
    run_tournament_async,
)
from arena.api.studying import grade, judge, judge_async, load, redact, score, tables, verify
from arena.api.training import pettingzoo_env, training_env

__all__ = [
    "bench",
    "bench_async",
    "doctor",
    "doctor_async",
    "export",
    "fork",
    "fork_async",
    "grade",
    "judge",
    "judge_async",
    "leaderboard",
    "load",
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
