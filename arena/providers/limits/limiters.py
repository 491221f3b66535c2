"""How many calls may be in flight, and how often one may start."""

import asyncio
from collections import defaultdict
from math import inf
from time import monotonic

from arena.providers.limits.fair_queue import FairQueue


class _Limiter(FairQueue[int]):
    def __init__(self) -> None:
        super().__init__()
        self.in_flight = 0
        self.width = inf
        self._opens = 0.0  # no call starts before this time
        self._spacing = 0.0
        self._alarm: asyncio.TimerHandle | None = None

    def _take(self, calls: int) -> bool:
        if self.in_flight + calls > self.width:
            return False
        now = monotonic()
        if now < self._opens:
            if self._alarm:
                self._alarm.cancel()
            self._alarm = asyncio.get_running_loop().call_later(self._opens - now, self._let_in)
            return False
        self._opens = now + self._spacing
        self.in_flight += calls
        return True

    def _give_back(self, calls: int) -> None:
        self.in_flight -= calls


class ProviderLimiter(_Limiter):
    """The user's limits on one provider. Where its players differ, the strictest holds."""

    _given_width = inf

    def restrict(self, max_in_flight: int | None, usual: int, calls_per_minute: float | None) -> None:
        self._given_width = min(self._given_width, max_in_flight or inf)
        self.width = usual if self._given_width == inf else self._given_width
        if calls_per_minute:
            self._spacing = max(self._spacing, 60 / calls_per_minute)

    def step_back(self) -> None:
        """Leave without having sent, so the next call need not keep its distance."""
        self._opens = 0.0
        self.leave(1)

    def why(self) -> str:
        if self.in_flight >= self.width:
            return f"at the limit of {self.width:g} in flight"
        return f"at the limit of {60 / self._spacing:g} calls a minute" if self._spacing else ""


class AdaptiveLimiter(_Limiter):
    """Narrows when a model answers 429, and widens again as it answers. Providers count by model."""

    def __init__(self) -> None:
        super().__init__()
        self.refusals = 0
        self._narrowed = -inf
        self._has_answered = False
        self._on_trial = False

    def put_on_trial(self) -> None:
        """Allow one call at a time until the first reply, which shows what its calls really cost."""
        self._on_trial = not self._has_answered

    def _take(self, calls: int) -> bool:
        return not (self._on_trial and self.in_flight) and super()._take(calls)

    def why(self) -> str:
        return "under a budget, its first call goes alone" if self._on_trial else "slowed down after HTTP 429"

    def slow_down(self, sent: float, seconds: float, at_provider: int) -> None:
        now = monotonic()
        self.refusals += 1
        self._opens = max(self._opens, now + seconds)
        if sent > self._narrowed:  # a burst of refusals is one signal, not many
            self._narrowed = now
            self.width = max(1.0, min(self.width, self.in_flight, at_provider) / 2)

    def speed_up(self) -> None:
        self._has_answered, self._on_trial = True, False
        self.width += 0.5


async def enter_limiters(provider: ProviderLimiter, model: AdaptiveLimiter) -> None:
    """Wait for room in both. The model's is first, so that a paused one takes no room from others."""
    while True:
        await model.enter(1)
        refusals = model.refusals
        try:
            await provider.enter(1)
        except BaseException:
            model.leave(1)
            raise
        if model.refusals == refusals:
            return
        provider.step_back()  # a 429 came while it queued, and holds for this call too
        model.leave(1)


class Limits:
    """Every provider's and model's limiter. Gates that share one share the limits."""

    def __init__(self) -> None:
        self._providers: dict[str, ProviderLimiter] = defaultdict(ProviderLimiter)
        self._models: dict[tuple[str, str], AdaptiveLimiter] = defaultdict(AdaptiveLimiter)

    def limiters(self, provider: str, model: str) -> tuple[ProviderLimiter, AdaptiveLimiter]:
        return self._providers[provider], self._models[provider, model]
