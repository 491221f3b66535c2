"""What goes to a model and what comes back, in the same terms for every provider."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol

from arena.record.format import Usage

Json = dict[str, Any]
Mode = Literal["schema", "narrowed", "json", "prompt"]
# `refused`: the model declined, or a filter stopped its reply. `blocked`: a filter turned the prompt down.
Ending = Literal["finished", "cut_off", "refused", "blocked"]


@dataclass(slots=True)
class Question:
    """A prompt, steadiest part first. `steady` and `latest` are the two halves of the first user message."""

    system: str
    steady: str
    latest: str
    turns: Sequence[dict[str, str]] = ()  # earlier replies and their corrections: `role` and `content`
    schema: Json | None = None

    def messages(self) -> list[dict[str, str]]:
        return [
            {"role": "system", "content": self.system},
            {"role": "user", "content": self.steady + self.latest},
            *self.turns,
        ]


def usage_of(
    input: object = None,
    output: object = None,
    *,
    cached: object = None,
    cache_write: object = None,
    reasoning: object = None,
) -> Usage:
    return {
        "input": _tokens(input),
        "cached": _tokens(cached),
        "cache_write": _tokens(cache_write),
        "output": _tokens(output),
        "reasoning": _tokens(reasoning),
    }


def _tokens(value: object) -> int | None:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value < 10**9:
        return None
    return int(value)


def total(*values: object) -> int | None:
    """The sum of the counts that were reported, or None if none was."""
    counts = [count for count in map(_tokens, values) if count is not None]
    return sum(counts) if counts else None


def parse_json(text: str) -> Any:
    """Parse JSON, or return None if the text is not JSON."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def dig(data: Any, *path: str | int) -> Any:
    """The value at `path`, or None: servers leave out, or set to null, almost anything."""
    try:
        for key in path:
            data = data[key]
    except (LookupError, TypeError):
        return None
    return data


def text_at(data: Any, *path: str | int) -> str:
    value = dig(data, *path)
    return value if isinstance(value, str) else ""


def list_at(data: Any, *path: str | int) -> list[Any]:
    value = dig(data, *path)
    return value if isinstance(value, list) else []


class Terms(NamedTuple):
    """What a call's price depends on, beyond its counts of tokens."""

    tier: str = ""  # the class of service
    regional: bool = False  # it was kept in one region
    hour_writes: int = 0  # tokens written to a cache that lasts an hour


USUAL_TERMS = Terms()


@dataclass(slots=True)
class Reply:
    text: str
    ending: Ending
    usage: Usage
    reasoning: str = ""
    model: str = ""  # the version that answered
    cost: float | None = None
    latency: float = 0.0
    terms: Terms = USUAL_TERMS  # as far as the provider names them
    out_of_tokens: bool = False  # cut off for want of tokens, at the output limit or in a full context
    streamed: bool = False
    from_reasoning: bool = False  # the server gave the text as reasoning

    def answer(self) -> str:
        """The text, or else reasoning that ends as an answer does.

        A server's reasoning parser files everything as reasoning when the model never closes its thoughts.
        """
        misfiled = not self.text.strip() and self.reasoning.rstrip().endswith(("}", "```"))
        return self.reasoning if misfiled else self.text

    def fault(self, kind: "FaultKind", summary: str, detail: str = "", mend: str = "") -> "Fault":
        """The fault to raise for a reply that cannot be used, though it was billed."""
        return Fault(
            kind, summary, detail, False, usage=self.usage, cost=self.cost, terms=self.terms, mend=mend
        )


# `crowded`: the context was full, and other calls may share it. `stream`: the server does not stream.
FaultKind = Literal["outage", "rate_limit", "key", "billing", "context", "request", "crowded", "stream"]


@dataclass(eq=False)
class Fault(Exception):
    """A request that got no reply. It is never the player's doing."""

    kind: FaultKind
    summary: str  # in our words, and short
    detail: str = ""  # in the server's
    refused: bool = True  # turned down or never delivered, so it cost nothing
    retry_after: float | None = None
    unreachable: bool = False
    usage: Usage | None = None  # of a failure that was billed
    cost: float | None = None
    terms: Terms = USUAL_TERMS
    mend: str = ""  # what the user can do, if its kind does not say

    def __str__(self) -> str:
        return f"{self.summary}: {self.detail}" if self.detail else self.summary


class Journal(Protocol):
    """Where a call is written down. Each method is called at once, before anything else is awaited."""

    def sending(self, reserved: float | None, room: int) -> None:
        """The most dollars that the call should cost, and the most bytes that its reply should take."""

    def failed(self, fault: Fault) -> None: ...

    def answered(self, reply: Reply) -> None: ...
