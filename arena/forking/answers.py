"""One decision, sampled many times: what each seat answered, and how often."""

import json
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from arena.analysis.ratings.jackknife import SHARE, Estimate, mean
from arena.forking.fork import Fork
from arena.forking.results import SampledAnswers, SampledMove, SampledSeat, Share
from arena.forking.study import ForkStudy
from arena.record.format import DEFAULTED, Record

_FIELDS = ("move", "say", "to", "note", "pledge", "wait", "source")


class ChosenMove(NamedTuple):
    """One move, among the answers that a player made itself."""

    move: Record
    times: int
    share: Estimate
    control: Estimate | None
    original: bool  # the parent played it

    def as_json(self) -> SampledMove:
        def ends(found: Estimate) -> Share:
            return {"share": found.value, "low": found.low, "high": found.high}

        control = ends(self.control) if self.control else None
        return {
            "move": self.move,
            "count": self.times,
            **ends(self.share),
            "control": control,
            "original": self.original,
        }


class Sampled:
    """What the seats that were asked answered, in the fork's samples and in the control's."""

    def __init__(self, study: ForkStudy) -> None:
        self.study = study

    def of(self, seat: int, fork: Fork | None) -> list[Record]:
        """The seat's move records, by run."""
        moves = (move for run in self.study.runs_of(fork) for move in self.study.outcomes[run.path])
        return [move for move in moves if move["seat"] == seat]

    def fallbacks(self, seat: int, fork: Fork | None) -> int:
        return sum(move["source"] in DEFAULTED for move in self.of(seat, fork))

    def choices(self, seat: int) -> list[ChosenMove]:
        """The most frequent first. A fallback is no choice of the player's, so it is left out."""
        study = self.study
        chosen, unchanged = (
            [_key(move["move"]) for move in self.of(seat, fork) if move["source"] not in DEFAULTED]
            for fork in (study.fork, study.control)
        )
        at_step = (move for move in study.parent.of("move") if move["step"] == study.fork.step)
        original = [_key(move["move"]) for move in at_step if move["seat"] == seat]
        times = Counter(chosen)
        return [
            ChosenMove(
                json.loads(key),
                times[key],
                _share(key, chosen),
                _share(key, unchanged) if study.control else None,
                key in original,
            )
            for key in sorted({*chosen, *unchanged}, key=lambda key: (-times[key], key))
        ]

    def as_json(self) -> SampledAnswers:
        study = self.study
        seats: list[SampledSeat] = [
            {
                "seat": seat,
                "name": study.fork.players[seat].name,
                "answers": self._listed(seat, study.fork),
                "control_answers": self._listed(seat, study.control),
                "moves": [choice.as_json() for choice in self.choices(seat)],
                "fallbacks": self.fallbacks(seat, study.fork),
            }
            for seat in study.asked
        ]
        return {**study.as_json(), "seats": seats, "calls": study.spent.calls}

    def _listed(self, seat: int, fork: Fork | None) -> list[Record]:
        return [{field: move.get(field) for field in _FIELDS} for move in self.of(seat, fork)]


def _key(move: Record) -> str:
    return json.dumps(move)  # a game writes a move's fields in one order


def _share(key: str, keys: Sequence[str]) -> Estimate:
    return mean(((run, each == key) for run, each in enumerate(keys)), SHARE)
