"""A hard cap on spending, which calls in flight cannot pass."""

from arena.errors import Stopped
from arena.providers.limits.fair_queue import FairQueue
from arena.record.spend import dollars


class Budget(FairQueue):
    """A call enters with its greatest cost, and waits while the reservations of others leave no room."""

    def __init__(self, cap: float | None = None, spent: float = 0.0) -> None:
        super().__init__()
        self.cap = cap
        self.spent = spent
        self.reserved = 0.0
        self._holders = 0

    def settle(self, reserved: float, cost: float) -> None:
        self.spent += cost
        self.leave(reserved)

    def _take(self, amount: float) -> bool:
        if self.cap is not None:
            if self.spent + amount > self.cap:
                raise Stopped(
                    "budget",
                    f"{dollars(self.spent)} of the budget of {dollars(self.cap)} is spent, and the next call "
                    f"could cost {dollars(amount)}; raise the budget",
                )
            if self.spent + self.reserved + amount > self.cap:
                return False
        self.reserved += amount
        self._holders += 1
        return True

    def _give_back(self, amount: float) -> None:
        self._holders -= 1
        # Rounding must not leave a sliver reserved, as nobody would ever give it back.
        self.reserved = self.reserved - amount if self._holders else 0.0
