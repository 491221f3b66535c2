"""What the players of many matches share."""

from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field

from arena.agents.player import Player
from arena.agents.settings import PlayerSettings
from arena.providers.gate import Gate
from arena.support.workers import ProcessPool


@dataclass
class Services(AbstractAsyncContextManager["Services", None]):
    gate: Gate = field(default_factory=Gate)  # every model call passes through it
    executor: Executor | None = None  # where slow bots think; None is a thread
    outside: Callable[[PlayerSettings], Player] | None = None  # seats `human` and `remote` players
    # By the spec of a user's agent: its worker processes, each with the number of seats that it serves.
    workers: dict[str, dict[ProcessPool, int]] = field(default_factory=dict)

    async def __aexit__(self, *_: object) -> None:
        for workers in self.workers.values():
            for worker in workers:
                worker.shutdown()
        await self.gate.aclose()
