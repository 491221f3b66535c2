"""A seat held by a person or by a program on the seat API."""

import asyncio
from collections.abc import Mapping
from typing import Any

from arena.agents.player import Ask, Player
from arena.agents.settings import PlayerSettings
from arena.errors import Stopped


def is_remote(seated: Mapping[str, Any]) -> bool:
    return seated["spec"] in ("human", "remote")


class RemotePlayer(Player):
    """Only waits. `LiveMatch` writes the answer, so a seat can move even while its match is paused."""

    def __init__(self) -> None:
        self._woken = asyncio.Event()
        self._stop: Stopped | None = None
        self._released = False

    async def attempt(self, ask: Ask) -> None:
        while ask.seat not in ask.recorded.answers:
            if self._stop:
                raise self._stop
            if self._released:
                return
            self._woken.clear()
            await self._woken.wait()
        ask.answered = True

    def wake(self, stop: Stopped | None = None) -> None:
        self._stop = self._stop or stop
        self._woken.set()

    def release(self) -> None:
        """The seat has a new player, who is to be asked instead."""
        self._released = True
        self._woken.set()


def remote_player(_settings: PlayerSettings) -> Player:
    """Make the player of an outside seat. This is what `Services.outside` calls."""
    return RemotePlayer()
