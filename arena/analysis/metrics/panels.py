"""Sets of metrics that a match has or lacks as a whole: the game's, the pledges', and each judge's."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from arena.analysis.metrics import promises
from arena.analysis.metrics.catalogue import PlacedMetric, catalogue
from arena.analysis.metrics.definitions import Metric, Samples
from arena.analysis.metrics.estimators import MEAN
from arena.analysis.metrics.findings import Unit
from arena.record.judgements import JudgedAnswer, JudgedQuestion
from arena.support.text import one_line

QUESTIONS = "Questions"


class Question(NamedTuple):
    name: str
    ask: str
    per: str
    type: str
    labels: tuple[str, ...]

    @classmethod
    def of(cls, name: str, asked: JudgedQuestion) -> "Question":
        return cls(one_line(name), one_line(asked.ask), asked.per, asked.type, tuple(asked.labels))


class Panel(NamedTuple):
    """Two judges, or two wordings of a question, are two panels, so their figures are never mixed."""

    game: str
    pledges: bool = False
    judge: str | None = None
    question: Question | None = None

    @property
    def order(self) -> tuple[object, ...]:
        return self.judge or "", self.question or (), self.pledges


@cache
def metrics_of(panel: Panel) -> list[PlacedMetric]:
    if panel.question:
        members = [(QUESTIONS, each) for each in _about_answers(panel.question)]
    elif panel.pledges:
        members = [(group, each) for group, metrics in promises.GROUPS.items() for each in metrics]
    else:
        return catalogue(panel.game).metrics
    if panel.judge is not None:
        members = [(group, replace(each, key=f"judged_{each.key}")) for group, each in members]
    return [PlacedMetric(0, 2 * place, *member, panel.judge) for place, member in enumerate(members)]


def _about_answers(question: Question) -> Iterator[Metric]:
    """A number gives a mean. Any other answer gives a rate for `yes`, or one for each label."""

    def samples(answers: Sequence[JudgedAnswer], wanted: object) -> Samples:
        for each in answers:
            yield each.seat, each.step, float(each.answer if wanted is None else each.answer == wanted), 1

    per = {"message": "messages", "deal": "deals or rounds", "match": "matches"}[question.per]
    wanted: dict[str, Sequence[object]] = {"number": [None], "yes_no": [True], "label": question.labels}
    for answer in wanted[question.type]:
        name = f"{question.name}: {one_line(answer)}" if isinstance(answer, str) else question.name
        unit: Unit = "number" if answer is None else "share"
        yield Metric(name, name, question.ask, unit, per, MEAN, True, partial(samples, wanted=answer))
