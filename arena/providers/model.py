"""One model at one address, with all that is needed to call it and to price the call."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any
from urllib.parse import SplitResult

import msgspec

from arena.providers.address import is_private
from arena.providers.presets import Preset
from arena.providers.prices import ListPrice, Price, list_price
from arena.providers.settings import RequestSettings
from arena.providers.types import Fault, Json, Mode, Question, Terms, text_at
from arena.providers.wires.protocol import Wire
from arena.record.format import Usage
from arena.version import VERSION

_MODES: tuple[Mode, ...] = ("narrowed", "schema", "json", "prompt")  # the most demanding first
_SHORTEST_SECRET = 8  # below that it is a placeholder, such as "none", and may be a word of a move
_TOKENS_ADDED_BY_PROVIDERS = 500  # chat templates, and the text that presents a schema
_RUNAWAY_TOKENS = 200_000  # more than any model writes in one reply
_TIER_FIELDS = ("speed", "service_tier", "serviceTier")
_HOUR_WRITE = 0.75  # of the price of input: what a cache entry that lasts an hour adds to a brief one's


@dataclass(kw_only=True)
class Model(RequestSettings):
    preset: Preset
    wire: Wire
    address: SplitResult = field(repr=False)
    key_variable: str | None = None  # where the key came from
    idle_timeout: float = 600.0
    patience: float | None = None
    max_in_flight: int | None = None
    calls_per_minute: float | None = None
    rates: Price | None = None

    def __post_init__(self) -> None:
        self.spec = f"{self.preset.name}/{self.name}"
        self.host = self.address.netloc.lower()
        self.provider = f"{self.preset.name}@{self.host}"
        self.private = is_private(self.address.hostname or "")
        self.local = self.private or self.preset.local
        path, _, query = self.wire.path(self.address.path, self).partition("?")
        query = "&".join(filter(None, (self.address.query, query)))
        self.url = self.address._replace(path=path, query=query).geturl()
        self.larger_context = f"give the model a larger context {self.preset.context_setting}".strip()

    @cached_property
    def headers(self) -> dict[str, str]:
        return {
            "content-type": "application/json",
            "accept": "application/json, text/event-stream" if self.stream else "application/json",
            "accept-encoding": "identity",  # so that the limit on size is one on memory too
            "user-agent": f"boardroom-arena/{VERSION}",
            **self.wire.headers(self),
        }

    def request(self, question: Question) -> Json:
        body = self.wire.body(self, question)
        return _merged(body, self.extra_body) if self.extra_body else body

    def body(self, question: Question) -> bytes:
        return msgspec.json.encode(self.request(question))

    @cached_property
    def unstreamed(self) -> "Model":
        return replace(self, stream=False)

    @cached_property
    def terms(self) -> Terms:
        """The terms of billing that its settings and its address ask for."""
        tiers = (*(text_at(self.extra_body, name) for name in _TIER_FIELDS), self.service_tier)
        at_a_region = re.match(self.preset.regional, f"{self.host} {self.name}")
        regional = bool(at_a_region) or text_at(self.extra_body, "inference_geo") == "us"
        return Terms(next(filter(None, tiers), ""), regional)

    @cached_property
    def price(self) -> Price | ListPrice | None:
        return self.price_on(self.terms)

    def price_on(self, terms: Terms) -> Price | ListPrice | None:
        """The user's own price, or else the listed one for what a response says of how it was served."""
        if self.rates or not self.preset.price_list:
            return self.rates
        tier, regional = terms.tier or self.terms.tier, terms.regional or self.terms.regional
        return list_price(self.preset.price_list, self.name, tier.lower()[:20], regional)

    def estimate(self, input: int, output: int, cached: int = 0) -> float | None:
        """Dollars for one call of so many tokens."""
        return self.price.cost(input, output, cached) if self.price else None

    def greatest_cost(self, body: bytes, output_tokens: int | None = None) -> float | None:
        """Return the most that a request can cost, as no tokeniser makes more than one token a byte."""
        most_read = len(body) + _TOKENS_ADDED_BY_PROVIDERS
        return self.price.ceiling(most_read, output_tokens or self.max_tokens) if self.price else None

    @cached_property
    def runaway_cost(self) -> float:
        """What a reply could cost if the server ignored `max_tokens`."""
        return self.estimate(0, _RUNAWAY_TOKENS) or 0.0

    def cost(self, usage: Usage, reported: float | None = None, terms: Terms | None = None) -> float | None:
        """Price a call by the user's own rates, else as reported, else by the list, else as None."""
        if self.rates and not self.rates.ceiling(1, 1):  # a free model needs no counts of tokens
            return 0.0
        price = self.price_on(terms) if terms else self.price
        read, written = usage["input"], usage["output"]
        if read is None or written is None or (reported is not None and not self.rates) or not price:
            return reported
        cost = price.cost(read, written, usage["cached"] or 0, usage["cache_write"] or 0)
        if terms and terms.hour_writes and not self.rates:
            cost += _HOUR_WRITE * price.cost(terms.hour_writes, 0)
        return round(cost, 12)

    def scrub(self, text: str) -> str:
        return self._key_pattern.sub("[key]", text) if self._key_pattern else text

    @cached_property
    def _key_pattern(self) -> re.Pattern[str] | None:
        """The key with any of its characters escaped, as in JSON or a URL."""
        if len(self.key) < _SHORTEST_SECRET:
            return None
        forms = (rf"(?:\\?{re.escape(each)}|(?i:(?:\\u00|%){ord(each):x}))" for each in self.key)
        return re.compile("".join(forms))

    def mend(self, fault: Fault) -> str:
        """What the user can do about a fault that stopped a match."""
        if fault.mend:
            return fault.mend
        if fault.kind == "key":
            variable = self.key_variable or self.preset.key_variables[0]
            return f"{'check' if self.key else 'set'} the key in {variable}"
        if fault.kind == "billing":
            return "add credit or raise the quota with the provider"
        if fault.kind in ("context", "crowded"):
            return self.larger_context
        if fault.unreachable:
            return f"check {'that the server is running' if self.local else 'the network'}, and its address"
        if fault.kind == "rate_limit":
            return "try again later, or lower max_in_flight or calls_per_minute"
        if fault.kind == "outage":
            return "try again later"
        if re.search("schema|response_format|grammar", fault.detail, re.IGNORECASE):
            looser = _MODES[_MODES.index(self.mode) + 1 :]
            if others := [mode for mode in looser if mode not in self.preset.lacks]:
                return f"try output_mode {others[0]}"
        return "check the model's name, its address and its settings"


def _merged(body: Json, extra: Mapping[str, Any]) -> Json:
    """Tables are merged key by key, and a null takes a field out."""
    merged = dict(body)
    for key, value in extra.items():
        if value is None:
            merged.pop(key, None)
        elif isinstance(value, dict) and isinstance(merged.get(key), dict):
            merged[key] = _merged(merged[key], value)
        else:
            merged[key] = value
    return merged
