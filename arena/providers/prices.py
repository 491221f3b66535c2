"""What tokens cost: at the user's own rates, or by the list that genai-prices bundles."""

from datetime import UTC, datetime, timedelta
from functools import cache
from typing import TYPE_CHECKING

from pydantic import Field

from arena.engine.validation import UserModel

if TYPE_CHECKING:
    from genai_prices.types import ModelPrice

_DEARER_TIERS = ("priority", "fast", "ultrafast")
_REGIONAL = 1.1  # times the listed price, for a call that is kept in one region


class Price(UserModel):
    """Dollars a million tokens. Cached input costs the same as other input unless it is given."""

    input: float = Field(ge=0)
    output: float = Field(ge=0)
    cached: float | None = Field(None, ge=0)
    cache_write: float | None = Field(None, ge=0)

    def cost(self, input: int, output: int, cached: int = 0, cache_write: int = 0) -> float:
        """Dollars for one call. `input` includes `cached` and `cache_write`."""
        reading = max(0, input - cached - cache_write) * self.input
        for tokens, rate in ((cached, self.cached), (cache_write, self.cache_write)):
            reading += tokens * (self.input if rate is None else rate)
        return (reading + output * self.output) / 1e6

    def ceiling(self, input: int, output: int) -> float:
        """The most that one call of this size can cost."""
        return (input * max(self.input, self.cached or 0, self.cache_write or 0) + output * self.output) / 1e6


class ListPrice:
    """A listed price may depend on the length of the prompt, the date, the time of day and the tier."""

    def __init__(self, provider_id: str, model: str, tier: str, regional: bool) -> None:
        """Raises `LookupError` if the model has no price there."""
        from genai_prices import Usage, calc_price  # takes half a second

        self._listing = calc_price(Usage(input_tokens=1), model, provider_id=provider_id).model
        variants = (variant.when for variant in self._listing.price_variants or ())
        self._variant = next((when for when in variants if list(when.values()) == [tier]), None)
        if tier in _DEARER_TIERS and not self._variant:
            raise LookupError(tier)
        self._uplift = _REGIONAL if regional else 1.0
        self._discount = 0.5 if tier == "flex" and not self._variant else 1.0  # every provider halves it
        self._ceilings: dict[tuple[int, int, int], float] = {}
        if not self.cost(1000, 1000):
            raise LookupError(model)  # an entry with no figures is not a promise that it is free

    def cost(self, input: int, output: int, cached: int = 0, cache_write: int = 0) -> float:
        prices = self._listing.get_prices(datetime.now(UTC), self._variant)
        return self._uplift * self._discount * _charge(prices, input, output, cached, cache_write)

    def ceiling(self, input: int, output: int) -> float:
        now = datetime.now(UTC)
        input += -input % 1024
        key = (input, output, now.toordinal())
        if key not in self._ceilings:
            ahead = (
                self._listing.get_prices(now + timedelta(hours=hours), variant)
                for hours in range(26)
                for variant in (None, self._variant)  # a cheaper tier may fall back to the standard one
            )
            self._ceilings[key] = max(
                _charge(prices, input, output, 0, written)
                for prices in {repr(prices): prices for prices in ahead}.values()
                for written in (0, input)
            )
        return self._uplift * self._ceilings[key]


def _charge(prices: "ModelPrice", input: int, output: int, cached: int, cache_write: int) -> float:
    from genai_prices import Usage

    usage = Usage(
        input_tokens=max(input, cached + cache_write),
        output_tokens=output,
        cache_read_tokens=cached,
        cache_write_tokens=cache_write,
    )
    return float(prices.calc_price(usage)["total_price"])


@cache
def list_price(provider_id: str, model: str, tier: str, regional: bool) -> ListPrice | None:
    try:
        return ListPrice(provider_id, model, tier, regional)
    except LookupError:
        return None
