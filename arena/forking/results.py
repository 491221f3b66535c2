"""What a fork's runs came to, as `arena.fork` returns it. docs/json.md explains each field."""

import json
from collections import Counter
from collections.abc import Sequence
from itertools import cycle
from typing import Any, Literal, TypedDict

from arena.analysis.ratings.jackknife import SHARE, UNBOUNDED, Bounds, mean
from arena.forking.study import ForkStudy
from arena.record.format import DEFAULTED, Record

_ANSWER_FIELDS = ("move", "say", "to", "note", "pledge", "wait", "source")
_ENDING_FIELDS = ("scores", "ranks", "reason")


class ForkResult(TypedDict):
    parent: str
    step: int
    changes: list[str]
    luck: Literal["fresh", "original"]
    transcripts: list[str]
    controls: list[str]
    calls: int
    cost: float | None


class PlayedSeat(TypedDict):
    seat: int
    name: str
    scores: list[int]
    ranks: list[int]
    score: dict[str, Any]
    wins: dict[str, Any]


class PlayedForks(ForkResult):
    """The result of runs that were played to the end."""

    identical: bool
    baseline: Literal["control", "original"] | None
    seats: list[PlayedSeat]


class Share(TypedDict):
    share: float | None
    low: float | None
    high: float | None


class SampledMove(Share):
    move: dict[str, Any]
    count: int
    control: Share | None
    original: bool


class SampledSeat(TypedDict):
    seat: int
    name: str
    answers: list[dict[str, Any]]
    control_answers: list[dict[str, Any]]
    moves: list[SampledMove]
    fallbacks: int


class SampledAnswers(ForkResult):
    """The result of sampling one decision."""

    seats: list[SampledSeat]


def results_of(study: ForkStudy) -> PlayedForks | SampledAnswers:
    """Of a study whose runs are all finished."""
    fork, runs, controls = study.fork, study.runs_of(study.fork), study.runs_of(study.control)
    common: ForkResult = {
        "parent": study.parent.header["match_id"],
        "step": fork.step,
        "changes": fork.changes,
        "luck": "fresh" if fork.fresh_luck else "original",
        "transcripts": [str(run.path) for run in runs],
        "controls": [str(run.path) for run in controls],
        "calls": study.spent.calls,
        "cost": study.spent.cost,
    }
    changed, unchanged = ([record for run in each for record in run.outcome] for each in (runs, controls))
    if study.asked:
        sampled = [_sampled(study, seat, changed, unchanged) for seat in study.asked]
        return SampledAnswers(**common, seats=sampled)
    baselines = unchanged or study.parent.of("result")
    return PlayedForks(
        **common,
        identical=fork.always_the_same,
        baseline="control" if controls else "original" if baselines else None,
        seats=[_played(seat, player.name, changed, baselines) for seat, player in enumerate(fork.players)],
    )


def _played(seat: int, name: str, results: Sequence[Record], baselines: Sequence[Record]) -> PlayedSeat:
    """One seat's endings, against one baseline for each run, one for all, or none."""
    both = results, baselines
    scores = [[each["scores"][seat] for each in side] for side in both]
    wins = [[(each["ranks"][seat] == 1) / each["ranks"].count(1) for each in side] for side in both]
    # Runs that all end alike may be one run repeated, so they get no interval from their number alone.
    alike = all(each[key] == side[0][key] for side in both for each in side for key in _ENDING_FIELDS)
    return {
        "seat": seat,
        "name": name,
        "scores": scores[0],
        "ranks": [each["ranks"][seat] for each in results],
        "score": _shift(scores[0], scores[1], UNBOUNDED),
        "wins": _shift(wins[0], wins[1], UNBOUNDED if alike else SHARE),
    }


def _shift(runs: Sequence[float], before: Sequence[float], bounds: Bounds) -> dict[str, Any]:
    """The mean of the runs, and its paired difference from `before` unless that is empty."""
    found = {**_mean(runs, bounds), "baseline": None, "shift": None}
    if not before:
        return found
    low, high = (before[0], before[0]) if len(before) == 1 else bounds
    shifts = [run - was for run, was in zip(runs, cycle(before))]
    shift = _mean(shifts, (bounds[0] - high, bounds[1] - low))
    return {**found, "baseline": sum(before) / len(before), "shift": shift}


def _mean(values: Sequence[float], bounds: Bounds) -> dict[str, float | None]:
    found = mean(enumerate(values), bounds)
    return {"mean": found.value, "low": found.low, "high": found.high}


def _sampled(study: ForkStudy, seat: int, changed: list[Record], unchanged: list[Record]) -> SampledSeat:
    """One seat's answers, and their moves with the most frequent first. A fallback counts as no move."""
    answers, controls = (
        [{field: move.get(field) for field in _ANSWER_FIELDS} for move in moves if move["seat"] == seat]
        for moves in (changed, unchanged)
    )
    # A game writes a move's fields in one order, so equal moves have equal JSON.
    chosen, usual = (
        [json.dumps(answer["move"]) for answer in each if answer["source"] not in DEFAULTED]
        for each in (answers, controls)
    )
    at_step = (move for move in study.parent.of("move") if move["step"] == study.fork.step)
    original, times = [json.dumps(move["move"]) for move in at_step if move["seat"] == seat], Counter(chosen)
    moves: list[SampledMove] = [
        {
            "move": json.loads(move),
            "count": times[move],
            **_share(move, chosen),
            "control": _share(move, usual) if study.control else None,
            "original": move in original,
        }
        for move in sorted({*chosen, *usual}, key=lambda move: (-times[move], move))
    ]
    return {
        "seat": seat,
        "name": study.fork.players[seat].name,
        "answers": answers,
        "control_answers": controls,
        "moves": moves,
        "fallbacks": len(answers) - len(chosen),
    }


def _share(move: str, moves: Sequence[str]) -> Share:
    found = mean(enumerate(each == move for each in moves), SHARE)
    return {"share": found.value, "low": found.low, "high": found.high}
