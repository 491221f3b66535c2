"""How the endings of a fork's runs compare with the original's, or with unchanged runs on the same luck."""

from collections.abc import Callable, Sequence
from itertools import cycle
from typing import Any

from arena.analysis.ratings.jackknife import SHARE, UNBOUNDED, Bounds, Estimate, mean
from arena.engine.state import Result

Results = Sequence[Result]
OfResult = Callable[[Result], float]


class Comparison:
    """One measure `of` the runs, against `baselines`: one for each run, one for all, or none."""

    def __init__(self, of: OfResult, runs: Results, baselines: Results, bounds: Bounds) -> None:
        if all(run == runs[0] for run in runs) and all(each == baselines[0] for each in baselines):
            bounds = UNBOUNDED  # they may be one run repeated, so their number alone gives no interval
        before = list(map(of, baselines))
        self.mean = mean(enumerate(map(of, runs)), bounds)
        self.baseline = sum(before) / len(before) if before else None
        low, high = (before[0], before[0]) if len(before) == 1 else bounds
        shifts = (of(run) - was for run, was in zip(runs, cycle(before)))
        self.shift = mean(enumerate(shifts), (bounds[0] - high, bounds[1] - low)) if before else None

    def as_json(self) -> dict[str, Any]:
        def ends(found: Estimate) -> dict[str, Any]:
            return {"mean": found.value, "low": found.low, "high": found.high}

        return {**ends(self.mean), "baseline": self.baseline, "shift": self.shift and ends(self.shift)}


def scores(seat: int, runs: Results, baselines: Results) -> Comparison:
    return Comparison(lambda run: run.scores[seat], runs, baselines, UNBOUNDED)


def wins(seat: int, runs: Results, baselines: Results) -> Comparison:
    """Compare a seat's share of wins. A shared first place is split."""
    return Comparison(lambda run: (run.ranks[seat] == 1) / run.ranks.count(1), runs, baselines, SHARE)
