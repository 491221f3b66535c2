"""The plug-in that `verifiers` loads for the id `boardroom-arena`. Its ids cannot name a submodule."""

from arena.rl.verifiers_env import ArenaEnv, ArenaHarness, ArenaTaskset

__all__ = ["ArenaEnv", "ArenaHarness", "ArenaTaskset"]
