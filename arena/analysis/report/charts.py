"""The four kinds of plot, as data. The page and the figure files draw the same ones."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import ClassVar, NamedTuple

from arena.analysis.metrics.findings import Observed
from arena.analysis.ratings.jackknife import Estimate
from arena.analysis.units import span

Place = tuple[float, float]
Colours = Mapping[str, str]  # by player

# Readable on white and on near-black alike.
PALETTE = ("#2f6fde", "#e8710a", "#0f9d84", "#d6409f", "#8a63d2", "#b59410", "#d64545", "#35a7d9", "#7a8599")
NEUTRAL = PALETTE[-1]
_LABEL_HEIGHT = 9  # in hundredths of a plot that has room for eleven labels
_RIGHT_TO_LEFT = re.compile("[{0}]+(?:[ \u200c][{0}]+)*".format("\u0590-\u08ff\ufb1d-\ufefc"))


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    ticks: list[tuple[float, str]]
    label: str = ""
    log: bool = False
    banded: bool = False  # each tick names a band, and their places only give the order

    def at(self, value: float) -> float:
        """Return where a value lies on the axis, from 0 to 100. A value off the axis lands on its edge."""
        scale = math.log if self.log else float
        inside = min(max(value, self.low), self.high)
        return round(100 * (scale(inside) - scale(self.low)) / (scale(self.high) - scale(self.low)), 2)

    def room(self) -> float:
        """The least width, in rem, at which the labels of the ticks fit on one line."""
        pairs = ((len(one + other), self.at(b) - self.at(a)) for (a, one), (b, other) in pairwise(self.ticks))
        return round(max((100 * (letters / 4 + 0.3) / max(gap, 1) for letters, gap in pairs), default=1), 1)


class Mark(NamedTuple):
    """One estimate. `x` places it in plots that have a second axis."""

    label: str
    colour: str
    value: float
    low: float | None
    high: float | None
    text: str
    detail: str  # the interval and what it rests on
    x: float = 0.0
    unbounded: str = ""  # why the true value may lie any way further out
    n: float | None = None  # how much it rests on, in its chart's `counted`

    @property
    def caption(self) -> str:
        return in_order(f"{self.label} ({self.unbounded})") if self.unbounded else self.label


def mark_of(label: str, colour: str, found: Estimate | Observed, show: Callable[[float], str]) -> Mark:
    """Mark an estimate, whose numbers `show` writes. Its n counts a metric's chances, or else blocks."""
    value, n = found.value or 0, found.of if isinstance(found, Observed) else found.blocks
    detail = "no interval" if found.low is None else f"95% interval {span(found.low, found.high, show)}"
    return Mark(label, colour, value, found.low, found.high, show(value), detail, n=n)


@dataclass(frozen=True)
class Chart:
    kind: ClassVar[str]
    key: str
    title: str
    about: str
    counted: str = field(default="", kw_only=True)  # what its n counts

    @property
    def legend(self) -> str:
        """What its signs mean, for a figure that stands alone. Only those that it uses are named."""
        marks, reach_sign, counts = getattr(self, "marks", []), "Bars", f"n counts {self.counted}."
        if isinstance(self, Lines):
            reach_sign, counts = "Bands", f"A point rests on {n_of(mark.n for mark in marks)} {self.counted}."
        parts = {
            f"{reach_sign} are 95% intervals.": any(mark.low is not None for mark in marks),
            "A hollow point has no interval.": any(mark.low is None and not mark.unbounded for mark in marks),
            "An arrow has no bound: results went all one way.": isinstance(self, Dots)
            and any(mark.unbounded for mark in marks),
            counts: self.counted,
        }
        return " ".join(part for part, used in parts.items() if used)


@dataclass(frozen=True)
class Dots(Chart):
    kind = "dots"
    axis: Axis
    marks: list[Mark]
    reference: float | None = None


@dataclass(frozen=True)
class Plot(Chart):
    """A chart with two axes. It gives each line's shapes as places from 0 to 100, across and up."""

    x: Axis
    y: Axis

    def place(self, mark: Mark) -> Place:
        return self.x.at(mark.x), self.y.at(mark.value)

    def bands(self, line: list[Mark]) -> Iterator[list[Place]]:
        """The outline of each unbroken run of intervals. That of a lone point is an upright bar."""
        for known, marks in groupby(line, lambda mark: mark.low is not None):
            if known and (run := list(marks)):
                ends = [(mark.x, mark.high) for mark in run] + [(mark.x, mark.low) for mark in run[::-1]]
                yield [(self.x.at(x), self.y.at(end or 0)) for x, end in ends]


@dataclass(frozen=True)
class Lines(Plot):
    kind = "lines"
    series: list[list[Mark]]
    tall = 1

    @property
    def marks(self) -> list[Mark]:
        return [mark for line in self.series for mark in line]

    def strokes(self) -> list[tuple[list[Mark], list[Place]]]:
        """Each line's marks, and the path that joins them."""
        return [(line, list(map(self.place, line))) for line in self.series]


@dataclass(frozen=True)
class Scatter(Plot):
    kind = "scatter"
    marks: list[Mark]

    def strokes(self) -> list[tuple[list[Mark], list[Place]]]:
        """Each mark alone, and the path that leads to its label."""
        labelled = zip(self.marks, map(self.place, self.marks), self.label_heights(), strict=True)
        return [([mark], [(x, y), (99, y), (103, height)]) for mark, (x, y), height in labelled]

    @property
    def tall(self) -> float:
        """How many times the usual height it needs, for its labels to fit."""
        return max(1, (len(self.marks) - 1) * _LABEL_HEIGHT / 100)

    def label_heights(self) -> list[float]:
        """Labels stand in a column beside the plot, as near their points as they can without touching."""
        step, heights = _LABEL_HEIGHT / self.tall, [self.y.at(mark.value) for mark in self.marks]
        downwards = sorted(range(len(heights)), key=lambda place: -heights[place])
        for above, place in pairwise(downwards):
            heights[place] = min(heights[place], heights[above] - step)
        for rank, place in enumerate(reversed(downwards)):
            heights[place] = round(max(heights[place], rank * step), 2)
        return heights


class Cell(NamedTuple):
    heat: float  # from -1 to 1
    text: str
    detail: str
    n: float
    clear: bool = False  # the two are told apart


@dataclass(frozen=True)
class Heat(Chart):
    kind = "heat"
    names: list[str]
    cells: list[list[Cell | None]]


def in_order(sentence: str) -> str:
    """Add marks of direction, so that a Persian or Hebrew name cannot swap places with its neighbours."""
    return _RIGHT_TO_LEFT.sub("\u200e\\g<0>\u200e", sentence)


def reach(marks: Iterable[Mark]) -> list[float]:
    return [end for mark in marks for end in (mark.value, mark.low, mark.high) if end is not None]


def small_dots(key: str, title: str, about: str, marks: list[Mark], unit: str, counted: str) -> Dots:
    """Make one of the small charts that stand side by side. A gap is drawn against zero."""
    zero = 0 if unit.endswith("gap") else None
    axis = linear_axis(reach(marks) if zero is None else [zero, *reach(marks)], unit=unit, steps=3)
    return Dots(key, title, about, axis, marks, zero, counted=counted)


def linear_axis(values: Iterable[float], label: str = "", unit: str = "number", steps: int = 5) -> Axis:
    """An axis that holds the values. It ends on a round number where that wastes little room."""
    numbers = list(values) or [0.0]
    low, high = min(numbers), max(numbers)
    if math.isclose(low, high, abs_tol=1e-9):
        low, high = (0.0, 1.0) if abs(low) < 1e-9 else (min(0.0, low), max(0.0, high))
    rough = (high - low) / steps
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough * 0.8)
    ticks = [step * n for n in range(math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9) + 1)]
    spare = (high - low) / 10
    if len(near := [tick for tick in ticks if low - spare <= tick <= high + spare]) > 1:
        ticks = near
    thinned = [tick for tick in ticks if len(ticks) <= steps + 1 or round(tick / step) % 2 == 0]
    named = [(tick, _tick(tick, unit)) for tick in thinned]  # more would touch in a narrow plot
    return Axis(min(low, ticks[0]), max(high, ticks[-1]), named, label)


def dollar_axis(values: Iterable[float], label: str) -> Axis:
    """Make a logarithmic axis of prices. If some player is free, it gets its own place at the left end."""
    amounts = list(values)
    paid = [amount for amount in amounts if amount > 0]
    first, last = math.floor(math.log10(min(paid))), math.floor(math.log10(max(paid))) + 1
    ticks = [(10.0**power, f"${10.0**power:.{max(0, -power)}f}") for power in range(first, last + 1)]
    if len(paid) < len(amounts):
        ticks.insert(0, (10.0 ** (first - 1), "free"))
    return Axis(ticks[0][0], ticks[-1][0], ticks, label, log=True)


def _tick(value: float, unit: str) -> str:
    scaled = round(value * (100 if unit.startswith("share") else 1), 10) + 0.0
    digits = f"{scaled:{'+' if unit.endswith('gap') and scaled else ''}.10f}".rstrip("0").removesuffix(".")
    if unit.startswith("dollars"):
        return re.sub(r"\d", r"$\g<0>", digits, count=1)
    return digits + "%" * unit.startswith("share")


def n_of(amounts: Iterable[float | None]) -> str:
    """Say how much a figure rests on, such as `n = 12`, or `n = 3 to 40` for the points of a line."""
    known = [round(amount) for amount in amounts if amount is not None]
    ends = dict.fromkeys((min(known), max(known))) if known else {}
    return "n = " + " to ".join(f"{end:,}" for end in ends) if ends else ""
