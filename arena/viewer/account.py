"""The account of a match: where each score came from, the turning points, and each seat's dearest moves."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from arena.record.format import Record
from arena.record.grades import ASSUMPTION, FAULTS, Grade, Grades
from arena.record.transcript import Transcript
from arena.story.review import amount_in_words, move_in_words, score_sources
from arena.story.tell import Line, tell

Data = dict[str, Any]

_SHOWN = 3
_LEAST_SWING = 8  # in placing; a smaller change is no turning point
# The tones of lines that can explain a swing, the likeliest first.
_DEEDS = ("attack", "money", "move", "quiet")


class _Told(NamedTuple):
    step: int
    line: Line
    seat: int | None


def played_by(transcript: Transcript) -> list[Record]:
    """Each seat's player. A seat in which several made moves is named after them all, as `Ada → fair`."""
    now = list(transcript.header["players"])
    moved: list[dict[str, str]] = [{} for _ in now]  # names, by identity
    for record in transcript.of("move", "seat_change"):
        seat = record["seat"]
        now[seat] = player = record["player"] if record["record"] == "seat_change" else now[seat]
        if record["record"] == "move" or player["identity"] in moved[seat]:
            moved[seat][player["identity"]] = player["name"]
    return [
        {"name": " → ".join(names.values()) or last["name"]} for names, last in zip(moved, now, strict=True)
    ]


class Account:
    """Everything comes as JSON data with its words in place, for a page and a terminal alike."""

    def __init__(self, transcript: Transcript, grades: Grades | None, names: Sequence[str]) -> None:
        self._game = transcript.header["game"]
        self._result = transcript.result
        self._grades = grades
        self._names = names
        self._events: list[Record] = []
        self._public: list[_Told] = []
        for event, audience in transcript.events():
            self._events.append(event)
            if grades and audience is None and (line := tell(self._game, event, names)):
                self._public.append(_Told(event["step"], line, event.get("seat")))
        self._headings = [told for told in self._public if told.line.tone == "heading"]

    def as_data(self) -> Data:
        grades, result = self._grades, self._result
        seats = sorted(range(len(self._names)), key=lambda seat: result["ranks"][seat] if result else 0)
        return {
            "seats": [self._seat(seat) for seat in seats],
            "turning_points": self._turning_points(grades.chances) if grades else [],
            "method": grades and f"{grades.method} {ASSUMPTION}",
        }

    def move(self, move: Record, seat: int) -> str:
        return move_in_words(self._game, move, seat, self._events, self._names)

    def verdict(self, grade: Grade) -> Data:
        score = self._amount(grade.score_loss) if grade.score_loss >= 0.5 else None
        error = f" ± {grade.error:.1f}" * (grade.error >= 0.05)  # "± 0.0" would claim too much
        return {
            **grade.model_dump(include={"step", "seat", "label", "loss"}),
            "chapter": self._chapter(grade.step),
            "made": self.move(grade.move, grade.seat),
            "best": None if grade.best == grade.move else self.move(grade.best, grade.seat),
            "cost": f"{grade.loss:.1f}{error} placing" + f", {score}" * bool(score),
        }

    def _amount(self, amount: float) -> str:
        return amount_in_words(self._game, amount)

    def _seat(self, seat: int) -> Data:
        result, grades = self._result, self._grades
        own = [grade for grade in grades.grades if grade.seat == seat] if grades else []
        labels = Counter(grade.label for grade in own)
        return {
            "seat": seat,
            "rank": result and result["ranks"][seat],
            "score": result and self._amount(result["scores"][seat]),
            "sources": [
                {"amount": source.amount, "text": f"{self._amount(source.amount)} {source.label}"}
                for source in (score_sources(self._game, self._events, seat) if result else ())
            ],
            "decisions": len(own),
            "mean_loss": round(sum(grade.loss for grade in own) / len(own), 1) + 0.0 if own else None,
            "faults": {label: labels[label] for label in FAULTS},
            "dearest": [self.verdict(grade) for grade in grades.dearest(seat)[:_SHOWN]] if grades else [],
        }

    def _chapter(self, step: int) -> str | None:
        """A heading is told by the step before its chapter, or by the set-up."""
        earlier = [told for told in self._headings if told.step < step] or self._headings[:1]
        return earlier[-1].line.text.partition(":")[0] if earlier else None

    def _turning_points(self, chances: list[list[float]]) -> list[Data]:
        """The chapters that moved a seat's chances most. In a game with no headings each step is one."""
        end = len(chances) - 1
        starts = {told.step + 1 for told in self._headings[1:] if told.step < end} or set(range(end))
        points = [self._turning_point(chances, *span) for span in pairwise(sorted({0, *starts, end}))]
        largest = sorted(points, key=lambda point: -point["swing"])[:_SHOWN]
        return [point for point in points if point in largest and point["swing"] >= _LEAST_SWING]

    def _turning_point(self, chances: list[list[float]], start: int, end: int) -> Data:
        gains = [after - before for before, after in zip(chances[start], chances[end], strict=True)]
        up, down = gains.index(max(gains)), gains.index(min(gains))
        leads = [row[up] - row[down] for row in chances]
        step = max(range(start, end), key=lambda each: leads[each + 1] - leads[each])
        dearest = self._grades.dearest(down, start) if self._grades else []
        return {
            "mistake": next((self.verdict(grade) for grade in dearest if grade.step < end), None),
            "step": step,
            "chapter": self._chapter(step),
            "swing": round(max(gains[up], -gains[down]), 1),
            "changes": [
                {"seat": seat, "before": round(chances[start][seat]), "after": round(chances[end][seat])}
                for seat in (up, down)
            ],
            "text": " ".join(dict.fromkeys(self._explanation(start, step, end, (up, down)))),
        }

    def _explanation(self, start: int, step: int, end: int, movers: tuple[int, int]) -> Iterator[str]:
        """What was done at the step of the largest swing, and how its chapter was paid out."""
        paid = [told for told in self._public if step <= told.step < end and told.line.tone == "money"][-1:]

        def likeliest(told: _Told) -> tuple[bool, bool, bool, int]:
            tone = told.line.tone
            return tone == "quiet", told in paid, told.seat not in movers, _DEEDS.index(tone)

        deeds = [told for told in self._public if told.step == step and told.line.tone in _DEEDS]
        chosen = sorted(deeds, key=likeliest)[:1]
        if chosen and chosen[0].line.tone == "quiet":  # it says little without what led to it
            earlier = [
                told for told in self._public if start <= told.step < step and told.line.tone in _DEEDS
            ]
            chosen = earlier[-1:] + chosen
        return (told.line.text for told in sorted(chosen + paid, key=self._public.index))
