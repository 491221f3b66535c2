"""One decision, sampled many times: what each seat answered, and how often."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from arena.analysis.ratings.jackknife import SHARE, Estimate, mean
from arena.match.fork import Fork
from arena.match.fork_study import ForkStudy
from arena.record.format import Record

_FIELDS = ("move", "say", "to", "note", "pledge", "wait", "source")


class Choice(NamedTuple):
    """One move, among the answers that a player made itself."""

    move: Record
    times: int
    share: Estimate
    control: Estimate | None
    original: bool  # the parent played it

    def as_json(self) -> dict[str, Any]:
        def ends(found: Estimate) -> dict[str, Any]:
            return {"share": found.value, "low": found.low, "high": found.high}

        control = self.control and ends(self.control)
        return {
            "move": self.move,
            "count": self.times,
            **ends(self.share),
            "control": control,
            "original": self.original,
        }


class Answers:
    def __init__(self, study: ForkStudy, outcomes: Mapping[Path, list[Record]]) -> None:
        self.study = study
        self.spent = study.spent()
        self._outcomes = outcomes

    def of(self, seat: int, fork: Fork | None) -> list[Record]:
        """The seat's move records, by run."""
        moves = (move for run in self.study.runs_of(fork) for move in self._outcomes[run.path])
        return [move for move in moves if move["seat"] == seat]

    def fallbacks(self, seat: int, fork: Fork | None) -> int:
        return sum(move["source"] != "agent" for move in self.of(seat, fork))

    def choices(self, seat: int) -> list[Choice]:
        """The most frequent first. A fallback is no choice of the player's, so it is left out."""
        study = self.study
        chosen, unchanged = (
            [_key(move["move"]) for move in self.of(seat, fork) if move["source"] == "agent"]
            for fork in (study.fork, study.control)
        )
        at_step = (move for move in study.parent.of("move") if move["step"] == study.fork.step)
        original = [_key(move["move"]) for move in at_step if move["seat"] == seat]
        times = Counter(chosen)
        return [
            Choice(
                json.loads(key),
                times[key],
                _share(key, chosen),
                _share(key, unchanged) if study.control else None,
                key in original,
            )
            for key in sorted({*chosen, *unchanged}, key=lambda key: (-times[key], key))
        ]

    def as_json(self) -> dict[str, Any]:
        study = self.study
        seats = [
            {
                "seat": seat,
                "name": study.fork.players[seat].name,
                "answers": self._listed(seat, study.fork),
                "control_answers": self._listed(seat, study.control),
                "moves": [choice.as_json() for choice in self.choices(seat)],
                "fallbacks": self.fallbacks(seat, study.fork),
            }
            for seat in study.asked or ()
        ]
        return {**study.as_json(), "seats": seats, "calls": self.spent.calls, "cost": self.spent.cost}

    def _listed(self, seat: int, fork: Fork | None) -> list[Record]:
        return [{field: move.get(field) for field in _FIELDS} for move in self.of(seat, fork)]


def _key(move: Record) -> str:
    return json.dumps(move)  # a game writes a move's fields in one order


def _share(key: str, keys: Sequence[str]) -> Estimate:
    return mean(((run, each == key) for run, each in enumerate(keys)), SHARE)
