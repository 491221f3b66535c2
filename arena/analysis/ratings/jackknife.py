"""95% intervals by leaving out one block at a time.

Matches on one seed share their luck, so they are never treated as independent.
"""

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.analysis.ratings.student import critical_t

Floats = NDArray[np.float64]
Bounds = tuple[float, float]
Sums = Floats | Sequence[Sequence[float]]

MIN_BLOCKS = 3
FEW_BLOCKS = 20  # up to this many can agree so closely by chance that their spread needs a floor
UNBOUNDED = (-math.inf, math.inf)
NOT_NEGATIVE = (0.0, math.inf)
SHARE = (0.0, 1.0)
SHARE_GAP = (-1.0, 1.0)
_ROUNDING = 1e-9


@dataclass(frozen=True, slots=True)
class Estimate:
    """`low` and `high` are None with too few blocks, or when nothing varied."""

    value: float | None = None
    low: float | None = None
    high: float | None = None
    blocks: int = 0

    def as_json(self, name: str = "value") -> dict[str, Any]:
        return {name: self.value, "low": self.low, "high": self.high, "blocks": self.blocks}


def standard_error(
    value: float, left_out: Floats, blocks: int, by_match: Floats | None = None
) -> float | None:
    """Return the jackknife's standard error, or None where it would claim a false certainty.

    `by_match` is the estimate without each match. It sets a floor for a few blocks: the variance that there
    would be if just one of them had varied as much as the matches do.
    """
    if blocks < MIN_BLOCKS or not np.isfinite(left_out).all():
        return None
    variance = _variance(left_out, blocks)
    if by_match is not None and blocks <= FEW_BLOCKS and np.isfinite(by_match).all():
        variance = max(variance, _variance(by_match, len(by_match)) / blocks)
    error = math.sqrt(variance)
    return error if error > _ROUNDING * max(abs(value), 1) else None


def _variance(left_out: Floats, units: int) -> float:
    return (units - 1) / units * float(np.square(left_out - left_out.mean()).sum())


def interval(
    value: float, error: float | None, blocks: int, bounds: Bounds = UNBOUNDED, chances: float = 0
) -> Estimate:
    """Student's interval, kept inside `bounds`.

    Near a bound the spread shrinks with the value, so the far end is Wilson's if that is further out.
    At a bound nothing varied, and Wilson's rests on the number of `chances`.
    """
    if blocks < MIN_BLOCKS:
        return Estimate(value, None, None, blocks)
    # A game of the user's own may call a value that can be negative a plain number.
    (least, most), t = bounds if value >= bounds[0] - _ROUNDING else UNBOUNDED, critical_t(blocks - 1)
    ends = [] if error is None else [value - t * error, value + t * error]
    if math.isfinite(span := most - least):
        rate = (value - least) / span
        if not _ROUNDING < rate < 1 - _ROUNDING:
            worth = chances
        else:
            worth = rate * (1 - rate) / (error / span) ** 2 if error else 0
        ends += [least + span * end for end in wilson(rate, worth, t)] if worth else []
    if not ends:
        return Estimate(value, None, None, blocks)
    return Estimate(value, max(min(*ends, value), least), min(max(*ends, value), most), blocks)


def wilson(rate: float, chances: float, t: float) -> Bounds:
    pull = t * t / chances
    reach = math.sqrt(pull * max(0.0, rate * (1 - rate)) + pull * pull / 4)
    return max(0.0, (rate + pull / 2 - reach) / (1 + pull)), min(1.0, (rate + pull / 2 + reach) / (1 + pull))


def jackknife(
    sums: Sums,
    statistic: Callable[..., Floats],
    bounds: Bounds = UNBOUNDED,
    matches: Sums | None = None,
    chances: float = 0,
) -> Estimate:
    """Any function of totals, such as a slope or a difference of two rates.

    `sums` has a row for each block, and `matches` has the same totals with a row for each match.
    `statistic` gets one array for each column, and works on arrays. For `chances`, see `interval`.
    """
    if not len(sums):
        return Estimate()
    values, blocks = _without_each(sums, statistic), len(sums)
    if not np.isfinite(values[0]):
        return Estimate(blocks=blocks)
    by_match = None if matches is None or blocks > FEW_BLOCKS else _without_each(matches, statistic)[1:]
    value = float(values[0])
    return interval(value, standard_error(value, values[1:], blocks, by_match), blocks, bounds, chances)


def _without_each(sums: Sums, statistic: Callable[..., Floats]) -> Floats:
    """The statistic of all the rows, and then without each one."""
    rows = np.asarray(sums, dtype=float)
    rows = rows[np.lexsort(rows.T)]  # so that not even the rounding depends on the order
    total = rows.sum(axis=0)
    with np.errstate(divide="ignore", invalid="ignore"):
        return statistic(*np.vstack([total, total - rows]).T)


def ratio(parts: Iterable[tuple[Hashable, float, float]], bounds: Bounds = UNBOUNDED) -> Estimate:
    """The sum of the numerators over that of the denominators, from (block, numerator, denominator)."""
    by_block: dict[Hashable, list[tuple[float, float]]] = {}
    for block, numerator, denominator in parts:
        if numerator or denominator:
            by_block.setdefault(block, []).append((numerator, denominator))
    sums = [[math.fsum(column) for column in zip(*pairs, strict=True)] for pairs in by_block.values()]
    matches = [pair for pairs in by_block.values() for pair in pairs]
    return jackknife(sums, np.divide, bounds, matches, math.fsum(row[1] for row in sums))


def mean(values: Iterable[tuple[Hashable, float]], bounds: Bounds = UNBOUNDED) -> Estimate:
    """Estimate the mean of values, each of which is given with its block."""
    return ratio(((block, value, 1) for block, value in values), bounds)
