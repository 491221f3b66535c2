"""How the endings of a fork's runs compare with the original's, or with unchanged runs on the same luck."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Any

from arena.analysis.ratings.jackknife import SHARE, UNBOUNDED, Bounds, Estimate, mean
from arena.engine.state import Result


@dataclass(frozen=True)
class Comparison:
    """One seat's score or share of wins. Without a baseline there is no shift."""

    baseline: float | None
    mean: Estimate
    shift: Estimate | None

    def as_json(self) -> dict[str, Any]:
        def ends(found: Estimate) -> dict[str, Any]:
            return {"mean": found.value, "low": found.low, "high": found.high}

        return {**ends(self.mean), "baseline": self.baseline, "shift": self.shift and ends(self.shift)}


def scores(seat: int, runs: Sequence[Result], baselines: Sequence[Result]) -> Comparison:
    """Compare a seat's scores in `runs` with `baselines`: one for each run, one for all, or none."""
    return _outcome(lambda result: result.scores[seat], runs, baselines, UNBOUNDED)


def wins(seat: int, runs: Sequence[Result], baselines: Sequence[Result]) -> Comparison:
    """Compare a seat's share of wins in the same way. A shared first place is split."""
    return _outcome(lambda result: (result.ranks[seat] == 1) / result.ranks.count(1), runs, baselines, SHARE)


def _outcome(
    of: Callable[[Result], float], runs: Sequence[Result], baselines: Sequence[Result], bounds: Bounds
) -> Comparison:
    if all(run == runs[0] for run in runs) and all(each == baselines[0] for each in baselines):
        bounds = UNBOUNDED  # they may be one run repeated, so they get no interval from their number alone
    found = mean(enumerate(map(of, runs)), bounds)
    if not baselines:
        return Comparison(None, found, None)
    before = [of(result) for result in baselines]
    low, high = (before[0], before[0]) if len(before) == 1 else bounds
    shifts = (of(run) - was for run, was in zip(runs, cycle(before)))
    shift = mean(enumerate(shifts), (bounds[0] - high, bounds[1] - low))
    return Comparison(sum(before) / len(before), found, shift)
