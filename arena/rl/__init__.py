"""The games as environments for training."""

from importlib import import_module


def __getattr__(name: str) -> object:
    """`ArenaEnv` is loaded on first use, since it needs an extra."""
    if name != "ArenaEnv":
        raise AttributeError(f"module 'arena.rl' has no attribute {name!r}")
    return import_module("arena.rl.aec_env").ArenaEnv
