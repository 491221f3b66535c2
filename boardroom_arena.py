"""The plug-ins that `verifiers` and Inspect AI find under this name. Neither takes a submodule's."""

from importlib.util import find_spec

__all__ = []

if find_spec("verifiers"):
    from arena.rl.verifiers_env import ArenaEnv, ArenaHarness, ArenaTaskset

    __all__ += ["ArenaEnv", "ArenaHarness", "ArenaTaskset"]

if find_spec("inspect_ai"):
    from inspect_ai import Task, task

    from arena.rl.inspect_task import bench_task

    @task
    def bench(size: str = "standard", folder: str | None = None) -> Task:
        """The positions of the public suite, or of the private one in a bench's `folder`."""
        return bench_task(size, folder)
