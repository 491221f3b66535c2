"""Requests that a model is known to turn down, so that the user hears of it before a run starts."""

from collections.abc import Callable
from typing import NamedTuple

from arena.providers.types import Json, dig


class Rejection(NamedTuple):
    models: str  # a pattern for the start of the name
    applies: Callable[[Json], object]  # to the request's body, with `extra_body` merged in
    reason: str  # follows the model's name, and ends with the mend


def _samples(body: Json) -> bool:
    return "temperature" in body or "top_p" in body


def _effort(body: Json) -> object:
    return body.get("reasoning_effort") or dig(body, "reasoning", "effort")


def _budget_cannot_fit(body: Json) -> bool:
    budget = dig(body, "thinking", "budget_tokens")
    return isinstance(budget, int) and not 1024 <= budget < body["max_tokens"]


_CLAUDE_FROM_4_7 = r"claude-(opus-4-[78]|[a-z]+-5)"
_GPT_ALWAYS_REASONS = r"o\d|gpt-(5\.\d-pro|6(\.[23])?-astra|6\.[12]-sol)"

ANTHROPIC = (
    Rejection(
        r"claude-[a-z]+-4-5",
        lambda body: dig(body, "thinking", "type") == "adaptive",
        "has no adaptive thinking; give reasoning_effort as a number of tokens, such as 2048",
    ),
    Rejection(
        _CLAUDE_FROM_4_7,
        lambda body: dig(body, "thinking", "type") == "enabled",
        "takes no budget of thinking tokens; give reasoning_effort as a word, such as low",
    ),
    Rejection(
        "claude-",
        _budget_cannot_fit,
        "needs a reasoning_effort of 1024 tokens or more, and below max_tokens; change one of them",
    ),
    Rejection(
        r"claude-(fable|mythos|(opus|sonnet)-5-5)",
        lambda body: dig(body, "thinking", "type") == "disabled",
        "does not take reasoning_effort none; use low",
    ),
    Rejection(_CLAUDE_FROM_4_7, _samples, "takes no temperature or top_p; remove it"),
)
GEMINI = (
    Rejection(
        r"(models/)?gemini-(3\.1-pro|3\.[78]-flash$|4-(argon|carbon|hydrogen))",
        lambda body: dig(body, "generationConfig", "thinkingConfig", "thinkingLevel") == "MINIMAL",
        "does not take reasoning_effort minimal; use low",
    ),
)
OPENAI = (
    Rejection(
        _GPT_ALWAYS_REASONS,
        lambda body: _effort(body) == "none",
        "always reasons; remove reasoning_effort, or raise it from none",
    ),
    Rejection(_GPT_ALWAYS_REASONS, _samples, "takes no temperature or top_p; remove it"),
    Rejection(
        r"gpt-(5\.[56]|6)",
        lambda body: _samples(body) and _effort(body) != "none",
        "takes no temperature or top_p while it reasons; remove it, or set reasoning_effort to none",
    ),
)
