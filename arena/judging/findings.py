"""Plain counts of what a run of the judge found. Rates with intervals are for `arena score --metrics`."""

from collections import Counter
from collections.abc import Mapping
from statistics import fmean
from typing import Any, TypedDict

from arena.judging.questions import UserQuestion, Value
from arena.record.format import Record
from arena.record.judgements import Judgements, Unread


class JudgeReport(TypedDict, total=False):
    """What `arena.judge` returns, and `arena judge --json` prints."""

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


class JudgeCounts:
    def __init__(self, questions: Mapping[str, UserQuestion]) -> None:
        self._questions = questions
        self._matches = self._messages = self._known = self._uncounted = 0
        self._pledges: dict[str, Counter[str]] = {}
        self._answers: dict[str, list[Value]] = {name: [] for name in questions}
        self._unread = Counter[str | None]()  # messages, by question
        self._reasons = Counter[str]()

    def add(self, judgements: Judgements) -> None:
        self._matches += 1
        self._messages += judgements.messages
        self._known += len(judgements.known)
        self._uncounted += len(judgements.uncounted)
        self._add_unread(None, judgements.unread)
        for each in judgements.pledges:
            self._pledges.setdefault(each.pledge["type"], Counter())[each.outcome or "open"] += 1
        for name, answers in self._answers.items():
            answers += [each.answer for each in judgements.questions[name].answers]
            self._add_unread(name, judgements.questions[name].unread)

    def as_json(self) -> JudgeReport:
        return {
            "matches": self._matches,
            "messages": self._messages,
            "known": self._known,
            "pledges": {kind: dict(sorted(counts.items())) for kind, counts in sorted(self._pledges.items())},
            "uncounted": self._uncounted,
            "unread": self._unread[None],
            "unread_because": next((reason for reason, _ in self._reasons.most_common(1)), None),
            "questions": {name: self._answered(name) for name in self._questions},
        }

    def _add_unread(self, question: str | None, unread: list[Unread]) -> None:
        self._unread[question] += sum(len(each.messages) for each in unread)
        self._reasons.update(each.reason for each in unread)

    def _answered(self, name: str) -> Record:
        question, answers = self._questions[name], self._answers[name]
        summary: Record = {"per": question.per, "answers": len(answers), "unread": self._unread[name]}
        if question.type == "number":
            return summary | {"mean": fmean(map(float, answers)) if answers else None}
        values: dict[str, Value] = {label: label for label in question.labels} or {"yes": True, "no": False}
        return summary | {"counts": {word: answers.count(value) for word, value in values.items()}}
