"""Who may send a call now: the budget and the providers' limits, apart from the sending.

Arguments and results are plain JSON data, so that one coordinator can admit the calls of many workers.
"""

from itertools import count
from time import monotonic
from typing import NamedTuple, NotRequired, Protocol, TypedDict

from arena.errors import Stopped
from arena.providers.limits.budget import Budget, Reservation
from arena.providers.limits.limiters import AdaptiveLimiter, Limits, ProviderLimiter, enter_limiters


class CallClaim(TypedDict):
    provider: str  # its name and host
    model: str
    dollars: float | None  # the most that the call can cost; None if the price is unknown
    runaway: NotRequired[float]  # these two are explained in `Reservation`
    overrun: NotRequired[str]
    max_in_flight: int | None
    usual_in_flight: int
    calls_per_minute: float | None


class Admission(Protocol):
    async def reserve(self, claim: CallClaim) -> int:
        """Wait for room and return a ticket, or raise `Stopped`. If cancelled, hold nothing."""

    async def stored(self, ticket: int) -> None:
        """Return once the request's record is safe with whoever keeps the transcript, or raise `Stopped`."""

    async def settle(self, ticket: int, dollars: float | None, answered: bool = False) -> None:
        """The call is over. A cost of None is charged at the reservation. Only the first settling counts."""

    async def slow_down(self, ticket: int, seconds: float) -> None:
        """The provider answered 429 to this call, which is not settled yet."""

    def why(self, claim: CallClaim) -> str:
        """What holds this claim back now, in a few words. Empty if that is not known here."""


class _Held(NamedTuple):
    provider: ProviderLimiter
    model: AdaptiveLimiter
    reserved: Reservation
    since: float


class LocalAdmission:
    """Admission within one event loop."""

    def __init__(self, budget: Budget | None = None, limits: Limits | None = None) -> None:
        self.budget = budget or Budget()
        self.limits = limits or Limits()
        self._held: dict[int, _Held] = {}
        self._tickets = count()

    async def reserve(self, claim: CallClaim) -> int:
        if claim["dollars"] is None and self.budget.cap is not None:
            raise Stopped("budget", no_price(claim["model"]))
        reserved = Reservation(
            claim["model"], claim["dollars"] or 0.0, claim.get("runaway", 0.0), claim.get("overrun", "")
        )
        provider, model = self.limits.limiters(claim["provider"], claim["model"])
        provider.restrict(claim["max_in_flight"], claim["usual_in_flight"], claim["calls_per_minute"])
        if reserved.runaway and self.budget.cap is not None:
            model.put_on_trial()
        await enter_limiters(provider, model)
        try:  # money comes last, so that calls queued at one provider tie up none of it
            await self.budget.enter(reserved)
        except BaseException:
            provider.leave(1)
            model.leave(1)
            raise
        ticket = next(self._tickets)
        self._held[ticket] = _Held(provider, model, reserved, monotonic())
        return ticket

    async def stored(self, ticket: int) -> None:
        """Here a record is stored as it is written."""

    async def settle(self, ticket: int, dollars: float | None, answered: bool = False) -> None:
        if held := self._held.pop(ticket, None):
            if answered:
                held.model.speed_up()
            self.budget.settle(held.reserved, held.reserved.dollars if dollars is None else dollars, answered)
            held.provider.leave(1)
            held.model.leave(1)

    async def slow_down(self, ticket: int, seconds: float) -> None:
        if held := self._held.get(ticket):
            held.model.slow_down(held.since, seconds, held.provider.in_flight)

    def why(self, claim: CallClaim) -> str:
        provider, model = self.limits.limiters(claim["provider"], claim["model"])
        if self.budget.crowded:
            return "the rest of the budget is reserved"
        if model.crowded:
            return model.why()
        return provider.why() if provider.crowded else ""


def no_price(model: str) -> str:
    return (
        f"the price of {model} is not known, so a budget cannot be kept; give the player a price in dollars "
        "a million tokens, such as price = { input = 0.1, output = 0.4 } (0 and 0 if it is free)"
    )
