"""What `arena.judge` returns, and `arena judge --json` prints."""

from typing import Any, TypedDict


class JudgeReport(TypedDict, total=False):
    judge: dict[str, str]  # `name`, `spec` and `identity`
    matches: int
    calls: int
    cost: Any  # dollars or None; after a dry run, a mapping of `low`, `central` and `high`
    skipped: list[str]
    # Only after a run:
    messages: int
    known: int  # bots' stock lines, which took no call
    pledges: dict[str, dict[str, int]]  # by type, and then by outcome
    uncounted: int
    unread: int
    unread_because: str | None
    questions: dict[str, dict[str, Any]]  # by name: `per`, `answers`, `unread`, and `counts` or `mean`
    check: dict[str, dict[str, Any]] | None  # by column of labels
    total_cost: float | None
    stopped: dict[str, str] | None  # `reason` and `message`
    # Only after a dry run:
    stored_calls: int
    input_tokens: int
    basis: str
    spent: float | None
