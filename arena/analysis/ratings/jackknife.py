"""95% intervals by leaving out one block at a time.

Matches on one seed share their luck, so they are never treated as independent.
"""

import math
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.analysis.ratings.student import critical_t

Floats = NDArray[np.float64]
Bounds = tuple[float, float]

MIN_BLOCKS = 3
UNBOUNDED = (-math.inf, math.inf)
SHARE = (0.0, 1.0)
_ROUNDING = 1e-9


@dataclass(frozen=True, slots=True)
class Estimate:
    """`low` and `high` are None with too few blocks, or when no block differs from another."""

    value: float | None = None
    low: float | None = None
    high: float | None = None
    blocks: int = 0

    def as_json(self) -> dict[str, Any]:
        return {"value": self.value, "low": self.low, "high": self.high, "blocks": self.blocks}


def standard_error(value: float, left_out: Floats, blocks: int) -> float | None:
    """From the estimate without each block in turn. None where it would claim a false certainty."""
    if blocks < MIN_BLOCKS or not np.isfinite(left_out).all():
        return None
    error = math.sqrt((blocks - 1) / blocks * float(np.square(left_out - left_out.mean()).sum()))
    return error if error > _ROUNDING * max(abs(value), 1) else None


def interval(value: float, left_out: Floats, blocks: int, bounds: Bounds = UNBOUNDED) -> Estimate:
    error = standard_error(value, left_out, blocks)
    if error is None:
        return Estimate(value, None, None, blocks)
    reach = critical_t(blocks - 1) * error
    return Estimate(value, max(value - reach, bounds[0]), min(value + reach, bounds[1]), blocks)


def jackknife(
    sums: Iterable[Iterable[float]], statistic: Callable[..., Floats], bounds: Bounds = UNBOUNDED
) -> Estimate:
    """Any function of totals, such as a slope or a difference of two rates.

    `sums` has a row for each block. `statistic` gets one array for each column, and works on arrays.
    """
    rows = np.asarray(sums if isinstance(sums, np.ndarray) else [list(row) for row in sums], dtype=float)
    if not len(rows):
        return Estimate()
    rows = rows[np.lexsort(rows.T)]  # so that not even the rounding depends on the order
    total = rows.sum(axis=0)
    with np.errstate(divide="ignore", invalid="ignore"):
        values = statistic(*np.vstack([total, total - rows]).T)
    if not np.isfinite(values[0]):
        return Estimate(blocks=len(rows))
    return interval(float(values[0]), values[1:], len(rows), bounds)


def ratio(parts: Iterable[tuple[Hashable, float, float]], bounds: Bounds = UNBOUNDED) -> Estimate:
    """The sum of the numerators over the sum of the denominators, from (block, numerator, denominator)."""
    by_block: dict[Hashable, list[tuple[float, float]]] = {}
    for block, numerator, denominator in parts:
        if numerator or denominator:
            by_block.setdefault(block, []).append((numerator, denominator))
    sums = ([math.fsum(column) for column in zip(*pairs, strict=True)] for pairs in by_block.values())
    return jackknife(sums, np.divide, bounds)


def mean(values: Iterable[tuple[Hashable, float]], bounds: Bounds = UNBOUNDED) -> Estimate:
    """The plain mean, from (block, value)."""
    return ratio(((block, value, 1) for block, value in values), bounds)
