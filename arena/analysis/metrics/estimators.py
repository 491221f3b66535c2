"""How samples become a figure. Each estimator needs only sums, so matches add up in any order."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple


class Sample(NamedTuple):
    """One chance that a seat had, and what it made of it. `step` is when that became known."""

    seat: int
    step: int
    amount: float
    of: float = 1


# A chance: the seat, the step, whether it was taken, and whether it came after the thing in question.
Trial = tuple[int, int, bool, bool]


class Dot(NamedTuple):
    seat: int
    step: int
    x: float
    y: float
    given: float


class Estimator(NamedTuple):
    width: int
    terms: Callable[..., Sequence[float]]  # what one sample, without its seat and step, adds to the sums
    value: Callable[..., Any]  # from the sums, which may be arrays
    denominators: tuple[int, ...] = ()  # the sums that must each reach `FEWEST` for there to be a figure

    def chances(self, sums: Sequence[float]) -> float:
        """Return the smallest of the `denominators`. A plain mean has none, so it always has enough."""
        return min((sums[place] for place in self.denominators), default=math.inf)


def _dot_terms(x: float, y: float, g: float) -> Sequence[float]:
    return y, 1, x, g, x * x, g * g, x * g, x * y, g * y


def _slope(y: Any, n: Any, x: Any, g: Any, xx: Any, gg: Any, xg: Any, xy: Any, gy: Any) -> Any:
    """The least-squares slope of y on x, with `given` held fixed. It is not a number if x never varies."""
    xx, gg, xg, xy, gy = xx - x * x / n, gg - g * g / n, xg - x * g / n, xy - x * y / n, gy - g * y / n
    gg = gg + (gg < _ROUNDING)  # a `given` that never varies explains nothing
    spread = xx - xg * xg / gg
    return (xy - xg * gy / gg) / (spread * (spread > _ROUNDING))


_ROUNDING = 1e-9
FEWEST = 10  # with fewer chances, a slope or a contrast is mostly luck and can take any value

# The first two sums are always the count and the denominator that are shown.
MEAN = Estimator(2, lambda amount, of: (amount, of), lambda amount, of: amount / of)
NOISY_MEAN = MEAN._replace(denominators=(1,))  # of amounts that are mostly luck, one by one
CONTRAST = Estimator(
    4,
    lambda taken, after: (taken, 1, 0, 0) if after else (0, 0, taken, 1),
    lambda taken, chances, taken_otherwise, others: taken / chances - taken_otherwise / others,
    denominators=(1, 3),
)
SLOPE = Estimator(9, _dot_terms, _slope, denominators=(1,))
