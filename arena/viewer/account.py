"""The account of a match: where each score came from, the turning points, and each player's dearest moves."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import pairwise
from typing import Any, NamedTuple

from arena.engine.errors import InputError
from arena.engine.state import View
from arena.engine.words import listed
from arena.record.format import Record
from arena.record.grades import ASSUMPTION, FAULTS, Grade, Grades
from arena.record.holders import Holders
from arena.record.recorded import RecordedGame
from arena.record.replay import replay
from arena.record.transcript import Transcript
from arena.story import review
from arena.story.tell import Line, player_names, tell
from arena.support.text import count

Data = dict[str, Any]
Naming = Callable[[list[Record]], list[str]]  # from the seats' players

_SHOWN = 3
_LEAST_SWING = 8  # in placing; a smaller change is no turning point
# The tones of lines that can explain a swing, the likeliest first.
_DEEDS = ("attack", "money", "move", "quiet")
_CHANCES = "Chances are the share of rivals that a player can expect to finish ahead of."


class _Told(NamedTuple):
    step: int
    line: Line
    event: Record


class Account:
    """Everything comes as JSON data with its words in place, for a page and a terminal alike."""

    def __init__(self, transcript: Transcript, grades: Grades | None, naming: Naming = player_names) -> None:
        self.game: str = transcript.header["game"]
        self._transcript, self._grades, self._naming = transcript, grades, naming
        self._holders = Holders(transcript)
        self._amount = partial(review.amount_in_words, self.game)
        self._events = [event for event, _ in transcript.events()]

    @cached_property
    def names(self) -> list[str]:
        """Name each seat after all who moved in it, as `Ada → fair`."""
        moved: dict[int, dict[str, None]] = defaultdict(dict)
        for move in self._transcript.of("move"):
            moved[move["seat"]][self._holders.at(move["seat"], move["step"])["name"]] = None
        players = enumerate(self._transcript.players)
        return self._naming([{"name": " → ".join(moved[seat]) or last["name"]} for seat, last in players])

    def names_for(self, event: Record) -> list[str]:
        """Name the seats after those who held them when an event or a move happened."""
        return self._naming(self._holders.behind(event))

    def as_data(self) -> Data:
        grades, result = self._grades, self._transcript.result
        seats = sorted(range(len(self.names)), key=lambda seat: result["ranks"][seat] if result else 0)
        return {
            "seats": [self._seat(seat) for seat in seats],
            "turning_points": self._swings(grades, by_luck=False)[:_SHOWN] if grades else [],
            "luck": self._swings(grades, by_luck=True)[:_SHOWN] if grades else [],
            "method": grades and f"{_CHANCES} {grades.method} {ASSUMPTION}",
        }

    def move(self, move: Record, seat: int, step: int) -> str:
        before = self._events[: bisect_left(self._events, step, key=lambda event: event["step"])]
        return review.move_in_words(self.game, move, seat, before, self.names_for({"step": step}))

    def verdict(self, grade: Grade) -> Data:
        """Put a grade in a few words."""
        error = f" (± {grade.error:.0f})" * (grade.error >= 0.5)
        ends = [round(each.scores[grade.seat]) for each in grade.outlooks or ()]  # so that the figures add up
        lost = ends[1] - ends[0] if ends else round(grade.score_loss)
        score = f", and {self._amount(lost)}" * (lost > 0)
        return {
            **grade.model_dump(include={"step", "seat", "label", "loss"}),
            "player": self.names_for({"step": grade.step})[grade.seat],
            "chapter": self._chapter(grade.step),
            "made": self.move(grade.move, grade.seat, grade.step),
            "best": None if grade.best == grade.move else self.move(grade.best, grade.seat, grade.step),
            "cost": f"about {grade.loss:.0f}%{error} in chances{score}",
        }

    def lesson(self, grade: Grade) -> Data:
        """Give the verdict, and for a move that is not fine what it and the better move lead to."""
        names, view = self.names_for({"step": grade.step}), self.views.get((grade.step, grade.seat))
        leads = [review.leads_to(move, view, names) for move in (grade.move, grade.best)] if view else None
        outlooks = None
        if grade.outlooks:
            made, best = grade.outlooks
            shifts = [abs(one - other) for one, other in zip(made.scores, best.scores, strict=True)]
            rivals = (seat for seat, shift in enumerate(shifts) if seat != grade.seat and shift >= 1)
            rival = max(rivals, key=shifts.__getitem__, default=None)
            outlooks = [
                review.outlook_in_words(self.game, grade.seat, each.placing, each.scores, names, rival)
                for each in grade.outlooks
            ]
        return {**self.verdict(grade), "leads_to": leads, "outlooks": outlooks}

    @cached_property
    def views(self) -> dict[tuple[int, int], View]:
        """By step and seat, what the mover saw before each move that is not fine."""
        wanted = {(grade.step, grade.seat) for grade in self._grades.dearest()} if self._grades else set()
        found = {}

        def keep(recorded: RecordedGame) -> None:
            state = recorded.state
            found.update({place: state.view(place[1]) for place in wanted if place[0] == state.step})

        if wanted:
            with suppress(InputError):  # it was graded under other rules
                replay(self._transcript, on_step=keep)
        return found

    def _seat(self, seat: int) -> Data:
        result, by_player = self._transcript.result, defaultdict(list)
        for grade in self._grades.grades if self._grades else ():
            if grade.seat == seat:
                by_player[self.names_for({"step": grade.step})[seat]].append(grade)
        return {
            "seat": seat,
            "rank": result and result["ranks"][seat],
            "score": result and self._amount(result["scores"][seat]),
            "sources": [
                {"amount": source.amount, "text": f"{self._amount(source.amount)} {source.label}"}
                for source in (review.score_sources(self.game, self._events, seat) if result else ())
            ],
            "players": [self._player(name, own) for name, own in by_player.items()],
        }

    def _player(self, name: str, own: Sequence[Grade]) -> Data:
        labels = Counter(grade.label for grade in own)
        plurals = {"inaccuracy": "inaccuracies"}
        faults = [count(labels[each], each, plurals.get(each, "")) for each in FAULTS if labels[each]]
        dearest = sorted((grade for grade in own if grade.label != "fine"), key=lambda grade: -grade.loss)
        return {
            "summary": f"{name} made {count(len(own), 'decision')}: {listed(faults) or 'all fine'}.",
            "dearest": [self.lesson(grade) for grade in dearest[:_SHOWN]],
        }

    @cached_property
    def _public(self) -> list[_Told]:
        public = (event for event, audience in self._transcript.events() if audience is None)
        lines = ((event, tell(self.game, event, self.names_for(event))) for event in public)
        return [_Told(event["step"], line, event) for event, line in lines if line]

    @cached_property
    def _headings(self) -> list[_Told]:
        return [told for told in self._public if told.line.tone == "heading"]

    def _chapter(self, step: int) -> str | None:
        """A heading is told by the step before its chapter, or by the set-up."""
        earlier = [told for told in self._headings if told.step < step] or self._headings[:1]
        return earlier[-1].line.text.partition(":")[0] if earlier else None

    def _swings(self, grades: Grades, by_luck: bool) -> list[Data]:
        """List what moved the chances most: single steps of luck, or the stretches of play between them.

        A step with a die or a draw counts as luck, unless a move in it was not fine.
        """
        end, kinds = len(grades.chances) - 1, review.review_of(self.game).luck
        lucky = {told.step for told in self._public if told.event["type"] in kinds and told.step < end}
        lucky -= {grade.step for grade in grades.dearest()}
        chapters = {told.step + 1 for told in self._headings[1:] if told.step < end} or set(range(end))
        cuts = sorted({0, end, *chapters, *lucky, *(step + 1 for step in lucky)})
        points = [self._swing(grades, *span) for span in pairwise(cuts) if (span[0] in lucky) == by_luck]
        return sorted((each for each in points if each["swing"] >= _LEAST_SWING), key=lambda e: -e["swing"])

    def _swing(self, grades: Grades, start: int, end: int) -> Data:
        chances = grades.chances
        gains = [after - before for before, after in zip(chances[start], chances[end], strict=True)]
        up, down = gains.index(max(gains)), gains.index(min(gains))
        leads = [row[up] - row[down] for row in chances[start : end + 1]]
        step = start + max(range(end - start), key=lambda each: leads[each + 1] - leads[each])
        names = self.names_for({"step": step})
        return {
            "mistake": next((self.verdict(g) for g in grades.dearest(down, start) if g.step < end), None),
            "step": step,
            "chapter": self._chapter(step),
            "swing": round(max(gains[up], -gains[down]), 1),
            "changes": [
                {
                    "seat": seat,
                    "name": names[seat],
                    "before": round(chances[start][seat]),
                    "after": round(chances[end][seat]),
                }
                for seat in (up, down)
            ],
            "text": self._explanation(step, end, (up, down)),
        }

    def _explanation(self, step: int, end: int, movers: tuple[int, int]) -> str:
        """Tell what was done at the step of the largest swing, any luck in it, and the payout after it."""
        deeds = [told for told in self._public if step <= told.step < end and told.line.tone in _DEEDS]
        paid = [told for told in deeds if told.line.tone == "money"][-1:]
        luck = [told for told in deeds if told.event["type"] in review.review_of(self.game).luck]

        def likeliest(told: _Told) -> tuple[bool, bool, bool, int]:
            tone = told.line.tone
            return tone == "quiet", told in paid, told.event.get("seat") not in movers, _DEEDS.index(tone)

        chosen = sorted((told for told in deeds if told.step == step), key=likeliest)[:1]
        return " ".join(told.line.text for told in deeds if told in chosen + luck + paid)
