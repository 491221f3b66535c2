"""Plain counts of what a run of the judge found. Rates with intervals are for `arena score --metrics`."""

from collections import Counter
from collections.abc import Mapping
from statistics import fmean

from arena.judging.questions import UserQuestion, Value
from arena.judging.report import JudgeReport
from arena.record.format import Record
from arena.record.judgements import Judgements, Unread


class JudgeCounts:
    def __init__(self, questions: Mapping[str, UserQuestion]) -> None:
        self.matches = 0
        self._questions = questions
        self._messages = self._known = self._uncounted = 0
        self._pledges: dict[str, Counter[str]] = {}
        self._answers: dict[str, list[Value]] = {name: [] for name in questions}
        self._unread = Counter[str | None]()  # messages, by question
        self._reasons = Counter[str]()

    def add(self, judgements: Judgements) -> None:
        self.matches += 1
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
            "matches": self.matches,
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
