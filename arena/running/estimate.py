"""What calls that are yet to be made will cost: the one set of assumptions behind every dry run."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any, Literal, NamedTuple, TypedDict

from arena.agents.model.access import model_of
from arena.agents.model.automatic import automatic_move
from arena.agents.player import Ask
from arena.agents.scripted import Policy, play_bots
from arena.agents.settings import PlayerSettings
from arena.engine.setup import Setup
from arena.record.header import new_header
from arena.record.recorded import RecordedGame
from arena.record.spend import Spend
from arena.record.write import MemorySink

_REASONING_TOKENS = {
    "none": 0,
    "minimal": 100,
    "low": 400,
    "medium": 1200,
    "high": 3000,
    "xhigh": 6000,
    "max": 8000,
}
_REASONS_BY_DEFAULT = (
    r"gpt-([5-9]|1\d|oss)|/o\d|claude-[a-z]+-[5-9]|gemini-(2\.5|[3-9])(?!.*lite)|deepseek|qwen3"
)
_THINKING_BUDGET = r'"(?:budget_tokens|thinkingBudget)": (\d+)'
_TOKENS_A_SECOND = 70
_CHARACTERS_A_TOKEN = (4.5, 3.8, 3.0)  # for the low, the central and the high estimate
_CALLS_TO_MEASURE = 10
_MEASURED_MARGINS = (0.8, 1.0, 1.25)


class Ends(TypedDict):
    low: float
    central: float
    high: float


class CallsEstimate(TypedDict):
    input_tokens: int
    cost: Ends | None  # None if the price is unknown
    basis: Literal["assumed", "measured"]


class Calls(NamedTuple):
    """Some calls of one model, such as a seat's in one game. All but `number` are for each call."""

    number: float
    input_tokens: float
    cached_share: float
    output_tokens: float  # with reasoning
    seconds: float


class Use(NamedTuple):
    """What some calls take in all. `dollars` is None if a price is unknown."""

    calls: float = 0.0
    input_tokens: float = 0.0
    output_tokens: float = 0.0
    seconds: float = 0.0
    dollars: float | None = 0.0

    def plus(self, other: "Use", times: float = 1) -> "Use":
        return self.combined(other, lambda own, more: own + more * times)

    def combined(self, other: "Use", combine: Callable[[float, float], float]) -> "Use":
        """Combine the two, field by field. What is unknown in either stays unknown."""
        pairs: Iterator[Any] = zip(self, other, strict=True)
        values: list[Any] = [None if None in pair else combine(*pair) for pair in pairs]
        return Use(*values)


class Range(NamedTuple):
    low: Use = Use()
    central: Use = Use()
    high: Use = Use()

    def plus(self, other: "Range", times: float = 1) -> "Range":
        return Range(*(own.plus(more, times) for own, more in zip(self, other, strict=True)))


def sample_asks(setup: Setup, seed: int, policy: Policy) -> Iterator[Ask]:
    """Each decision of a game among bots for which a model in that seat would be called."""
    seated = [{"name": str(seat)} for seat in range(setup.seats)]
    asks = play_bots(RecordedGame(new_header(setup, seated, seed), MemorySink()), [policy] * setup.seats)
    return (ask for ask in asks if automatic_move(ask.recorded, ask.seat) is None)


def ends(low: float, central: float, high: float) -> Ends:
    return {"low": low, "central": central, "high": high}


def assumed_calls(player: PlayerSettings, end: int, number: float, characters: float, cached: float) -> Calls:
    """The low (`end` 0), central or high guess at calls whose prompts have so many characters each."""
    written = min(reply_tokens(player)[end], model_of(player, need_key=False).max_tokens)
    return Calls(
        number, characters / _CHARACTERS_A_TOKEN[end], cached, written, 1 + written / _TOKENS_A_SECOND
    )


def estimate_calls(player: PlayerSettings, calls: int, characters: float, earlier: Spend) -> CallsEstimate:
    """Estimate questions whose prompts have so many `characters` in all. Makes no call and needs no key.

    `earlier` is what the player spent on similar questions, which is the better guide once there are some.
    """
    each = characters / (calls or 1)
    uses = [priced(player, assumed_calls(player, end, calls, each, 0.0)) for end in range(3)]
    costs = [use.dollars if calls else 0.0 for use in uses]
    if measured := earlier.calls >= _CALLS_TO_MEASURE and earlier.cost is not None:
        costs = [(earlier.charged - earlier.assumed) / earlier.calls * calls * by for by in _MEASURED_MARGINS]
    return {
        "input_tokens": round(uses[1].input_tokens),
        "cost": None if None in costs else ends(*(cost or 0.0 for cost in costs)),
        "basis": "measured" if measured else "assumed",
    }


def priced(player: PlayerSettings, calls: Calls) -> Use:
    number, read, written = calls.number, round(calls.input_tokens), round(calls.output_tokens)
    each = model_of(player, need_key=False).estimate(read, written, round(read * calls.cached_share))
    dollars = None if each is None else each * number
    return Use(number, number * read, number * written, number * calls.seconds, dollars)


def reply_tokens(player: PlayerSettings) -> tuple[float, float, float]:
    """The least, the likely and the most tokens in one reply of this model, reasoning included."""
    effort = (player.reasoning_effort or "").strip().lower()
    budget = re.search(_THINKING_BUDGET, json.dumps(player.extra_body))
    if budget or effort.isdecimal():
        most = int(budget[1] if budget else effort[:9])
        return 15, 100 + most / 2, 400 + most
    if not (effort or re.search(_REASONS_BY_DEFAULT, player.spec.lower())):
        return 15, 100, 2000  # it may reason without our knowing
    thinking = _REASONING_TOKENS.get(effort, _REASONING_TOKENS["medium"])
    return 15 + thinking / 10, 100 + thinking, 400 + 3 * thinking
