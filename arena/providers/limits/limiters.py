"""How many calls may be in flight, and how often one may start."""

import asyncio
from math import inf
from time import monotonic

from arena.providers.limits.fair_queue import FairQueue


class _Lane(FairQueue):
    def __init__(self) -> None:
        super().__init__()
        self.in_flight = 0
        self.width = inf
        self._opens = 0.0  # no call starts before this time
        self._spacing = 0.0
        self._alarm: asyncio.TimerHandle | None = None

    def _take(self, amount: float) -> bool:
        if self.in_flight + 1 > self.width:
            return False
        now = monotonic()
        if now < self._opens:
            if self._alarm:
                self._alarm.cancel()
            self._alarm = asyncio.get_running_loop().call_later(self._opens - now, self._let_in)
            return False
        self._opens = now + self._spacing
        self.in_flight += 1
        return True

    def _give_back(self, amount: float) -> None:
        self.in_flight -= 1


class ProviderLimiter(_Lane):
    """The user's limits on one provider. Where its players differ, the strictest holds."""

    def __init__(self) -> None:
        super().__init__()
        self._given_width = inf

    def restrict(self, max_in_flight: int | None, usual: int, calls_per_minute: float | None) -> None:
        self._given_width = min(self._given_width, max_in_flight or inf)
        self.width = usual if self._given_width == inf else self._given_width
        if calls_per_minute:
            self._spacing = max(self._spacing, 60 / calls_per_minute)

    def step_back(self) -> None:
        """Leave without having sent, so the next call need not keep its distance."""
        self._opens = 0.0
        self.leave()

    def why(self) -> str:
        if self.in_flight >= self.width:
            return f"at the limit of {self.width:g} in flight"
        return f"at the limit of {60 / self._spacing:g} calls a minute" if self._spacing else ""


class AdaptiveLimiter(_Lane):
    """Narrows when a model answers 429, and widens again as it answers. Providers count by model."""

    def __init__(self) -> None:
        super().__init__()
        self.refusals = 0
        self._narrowed = -inf

    def slow_down(self, sent: float, seconds: float, at_provider: int) -> None:
        now = monotonic()
        self.refusals += 1
        self._opens = max(self._opens, now + seconds)
        if sent > self._narrowed:  # a burst of refusals is one signal, not many
            self._narrowed = now
            self.width = max(1.0, min(self.width, self.in_flight, at_provider) / 2)

    def speed_up(self) -> None:
        self.width += 0.5


async def enter_limiters(provider: ProviderLimiter, model: AdaptiveLimiter) -> None:
    """The model's comes first, so that one that must pause takes no room from the provider's others."""
    while True:
        await model.enter()
        refusals = model.refusals
        try:
            await provider.enter()
        except BaseException:
            model.leave()
            raise
        if model.refusals == refusals:
            return
        provider.step_back()  # a 429 came while it queued, and holds for this call too
        model.leave()


class Limits:
    """Every provider's and model's limiter. Gates that share one share the limits."""

    def __init__(self) -> None:
        self._providers: dict[str, ProviderLimiter] = {}
        self._models: dict[tuple[str, str], AdaptiveLimiter] = {}

    def limiters(self, provider: str, model: str) -> tuple[ProviderLimiter, AdaptiveLimiter]:
        if (provider, model) not in self._models:
            self._providers.setdefault(provider, ProviderLimiter())
            self._models[provider, model] = AdaptiveLimiter()
        return self._providers[provider], self._models[provider, model]
