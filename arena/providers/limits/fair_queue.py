"""A fair queue for something of which there is only so much."""

import asyncio
from abc import ABC, abstractmethod
from collections import deque
from typing import Generic, TypeVar

from arena.errors import Stopped

Amount = TypeVar("Amount")


class FairQueue(ABC, Generic[Amount]):
    """Lets callers in, first come first served. Safe to cancel at any moment."""

    def __init__(self) -> None:
        self._queue: deque[tuple[Amount, asyncio.Future[Stopped | None]]] = deque()

    @abstractmethod
    def _take(self, amount: Amount) -> bool:
        """Take `amount` if there is room now. Raise `Stopped` if there never will be."""

    @abstractmethod
    def _give_back(self, amount: Amount) -> None: ...

    @property
    def crowded(self) -> bool:
        return bool(self._queue)

    async def enter(self, amount: Amount) -> None:
        if not self._queue and self._take(amount):
            return
        turn: asyncio.Future[Stopped | None] = asyncio.get_running_loop().create_future()
        self._queue.append((amount, turn))
        self._let_in()
        try:
            refusal = await turn
        except asyncio.CancelledError:
            if not turn.cancelled() and turn.result() is None:
                self._give_back(amount)
            self._let_in()
            raise
        if refusal:
            raise refusal

    def leave(self, amount: Amount) -> None:
        self._give_back(amount)
        self._let_in()

    def _let_in(self) -> None:
        while self._queue:
            amount, turn = self._queue[0]
            if not turn.cancelled():
                try:
                    if not self._take(amount):
                        return
                    turn.set_result(None)
                except Stopped as refusal:
                    turn.set_result(refusal)
            self._queue.popleft()
