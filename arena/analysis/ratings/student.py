"""Student's t distribution for whole degrees of freedom, which is all that SciPy would be needed for."""

import math
from functools import cache

import numpy as np

ALPHA = 0.05


def two_sided_p(t: float, freedom: int) -> float:
    """The chance of a value further from 0 than `t`, by the finite series in the cosine of an angle."""
    angle = math.atan2(abs(t), math.sqrt(freedom))
    sine, cosine = math.sin(angle), math.cos(angle)
    odd = freedom % 2
    tops = np.arange(1 + odd, freedom - 2, 2)
    series = 1 + float(np.cumprod(tops / (tops + 1) * cosine**2).sum())
    inside = (angle + (freedom > 1) * sine * cosine * series) * 2 / math.pi if odd else sine * series
    return max(0.0, 1 - inside)


@cache
def critical_t(freedom: int, alpha: float = ALPHA) -> float:
    """How many standard errors an interval reaches on each side."""
    low, high = 0.0, math.pi / 2
    for _ in range(52):
        middle = (low + high) / 2
        if two_sided_p(math.tan(middle) * math.sqrt(freedom), freedom) > alpha:
            low = middle
        else:
            high = middle
    return math.tan(high) * math.sqrt(freedom)
