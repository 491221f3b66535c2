"""A hard cap on spending, which calls in flight cannot pass."""

import logging
import math
from collections import Counter
from dataclasses import dataclass

from arena.engine.errors import InputError
from arena.errors import Stopped
from arena.providers.limits.fair_queue import FairQueue
from arena.record.spend import dollars

log = logging.getLogger("arena.providers")

_REPLIES_TO_BE_TRUSTED = 32


@dataclass(eq=False, slots=True)
class Reservation:
    model: str
    dollars: float  # the most that the call costs, if its server keeps to the limit and the price
    runaway: float = 0.0  # what the longest reply of any model would cost
    overrun: str = ""  # how the server has failed to keep to them, if it has


class Budget(FairQueue[Reservation]):
    """A call enters with its greatest cost, and waits while the reservations of others leave no room.

    A server that ignores the output limit can pass a reservation. So that only one such call can pass the
    cap, a call to a model that is new, or has overrun, also keeps others out of a margin beyond it,
    and the first calls of different models go one at a time.
    """

    def __init__(self, cap: float | None = None, spent: float = 0.0) -> None:
        super().__init__()
        if cap is not None and not (isinstance(cap, int | float) and 0 <= cap < math.inf):
            raise InputError(f"--budget takes dollars, such as 2.50, not {cap!r}")
        self.cap = cap
        self.spent = spent
        self.reserved = 0.0
        self._margins = 0.0
        self._held: dict[Reservation, float] = {}  # each with its margin
        self._replies: Counter[str] = Counter()
        self._dearest: dict[str, float] = {}  # by model, of the calls that passed their reservation
        self._last_overrun = ("", "")  # the model, and what happened

    def settle(self, reservation: Reservation, cost: float, answered: bool = False) -> None:
        model, before = reservation.model, self.spent
        self.spent += cost
        self._replies[model] += answered
        if cost > reservation.dollars:
            self._dearest[model] = max(cost, self._dearest.get(model, 0.0))
            what = (
                f"one call of {model} cost {dollars(cost)} where {dollars(reservation.dollars)} was reserved"
            )
            self._last_overrun = model, what
        if self.cap is not None and before <= self.cap < self.spent and self._dearest:
            log.warning("note: the budget of %s is passed%s", dollars(self.cap), self._blame(reservation))
        self.leave(reservation)

    def _take(self, reservation: Reservation) -> bool:
        margin = 0.0
        if self.cap is not None:
            self._check_it_fits_alone(reservation, self.cap)
            margin = self._margin(reservation)
            wanted = self.spent + self.reserved + self._margins + reservation.dollars + margin
            if reservation.dollars and self._held and wanted > self.cap:
                return False
            if self._is_first(reservation) and any(map(self._is_first, self._held)):
                return False
        if reservation.dollars:
            self._held[reservation] = margin
            self.reserved += reservation.dollars
            self._margins += margin
        return True

    def _check_it_fits_alone(self, reservation: Reservation, cap: float) -> None:
        greatest = max(reservation.dollars, self._dearest.get(reservation.model, 0.0))
        if self.spent + greatest > cap:
            raise Stopped(
                "budget",
                f"{dollars(self.spent)} of the budget of {dollars(cap)} is spent, and the next call could "
                f"cost {dollars(greatest)}{self._blame(reservation)}; raise the budget",
            )

    def _is_first(self, reservation: Reservation) -> bool:
        """Only its very first try counts, so that a model that is down does not keep holding others up."""
        return bool(reservation.runaway) and reservation.model not in self._replies

    def _margin(self, reservation: Reservation) -> float:
        """It shrinks with each reply that kept to its reservation."""
        if reservation.overrun or reservation.model in self._dearest:
            return max(reservation.runaway, 2 * self._dearest.get(reservation.model, 0.0))
        replies = self._replies[reservation.model]
        return reservation.runaway / max(1, replies) if replies < _REPLIES_TO_BE_TRUSTED else 0.0

    def _blame(self, reservation: Reservation) -> str:
        model, what = self._last_overrun
        cause = reservation.overrun if model in ("", reservation.model) else ""
        facts = "; ".join(filter(None, (what, cause)))
        return f" ({facts})" if facts else ""

    def _give_back(self, reservation: Reservation) -> None:
        self._margins -= self._held.pop(reservation, 0.0)
        self.reserved -= reservation.dollars
        if not self._held:  # rounding must not leave a sliver, as nobody would ever give it back
            self.reserved = self._margins = 0.0
