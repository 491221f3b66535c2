"""What the metrics found at one table. Plain data, the same for every game."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby

from arena.analysis.units import Unit


@dataclass(frozen=True, slots=True)
class Observed:
    """A metric's value for one player: `count` of `of` chances, which for a rate or mean is their ratio.

    The 95% interval is None when there is too little to go on, or nothing varied.
    """

    value: float
    low: float | None
    high: float | None
    count: float
    of: float
    blocks: int


@dataclass(frozen=True, slots=True)
class Difference(Observed):
    """`value` is `condition` less `baseline`. `count` and `of` are the sums of both."""

    baseline: float
    condition: float


@dataclass(frozen=True)
class Measure:
    """One metric, for each player that had a chance to show it."""

    key: str
    label: str
    about: str
    group: str
    unit: Unit
    per: str  # what `of` counts
    headline: bool
    players: dict[str, Observed]
    too_few: dict[str, int]  # those with too few chances for a slope or a contrast, and how many they had
    judge: str | None  # the model that read it in free speech; None where the rules counted it

    @property
    def heading(self) -> str:
        return self.group if self.judge is None else f"{self.group}, judged by {self.judge}"


@dataclass(frozen=True, slots=True)
class Point:
    x: float
    label: str
    estimate: Observed


@dataclass(frozen=True)
class Curve:
    """For each player, a line. A point with nothing behind it is left out."""

    key: str
    label: str
    x_label: str
    y_label: str
    x_unit: Unit
    y_unit: Unit
    players: dict[str, list[Point]]
    bands: list[str]  # the labels of all its bands, in order; empty where x is a plain number


@dataclass(frozen=True)
class PairTable:
    """`cells[actor][other]`. A player meets itself only where it held two seats."""

    key: str
    label: str
    about: str
    unit: Unit
    cells: dict[str, dict[str, Observed]]


@dataclass(frozen=True)
class Moment:
    """`text` is plain text that holds players' names. `size` compares moments of one kind."""

    kind: str
    label: str
    size: float
    text: str
    player: str
    seat: int
    match_id: str
    path: str | None
    step: int


@dataclass(frozen=True)
class Example:
    """Something that was said, and what came of it, as plain text that holds players' names."""

    words: str  # empty if a pledge came with none
    meaning: str  # the pledge, in plain words
    deed: str
    match_id: str
    path: str | None
    seat: int
    step: int
    settled_at: int | None


@dataclass(frozen=True)
class Evidence:
    """What lies behind the figures of a group: how often one player had one outcome, with a few examples."""

    judge: str | None
    group: str
    outcome: str
    player: str
    times: int
    examples: list[Example]


@dataclass(frozen=True)
class Findings:
    players: list[str] = field(default_factory=list)
    matches: int = 0
    blocks: int = 0
    measures: list[Measure] = field(default_factory=list)
    curves: list[Curve] = field(default_factory=list)
    pairs: list[PairTable] = field(default_factory=list)
    timeline: Curve | None = None
    moments: list[Moment] = field(default_factory=list)  # kind by kind, the most notable first
    evidence: list[Evidence] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # how much each judge read, and any unusable judgements

    @property
    def top_moments(self) -> list[Moment]:
        """The most notable of each kind."""
        return [next(alike) for _, alike in groupby(self.moments, lambda moment: moment.kind)]


def players_in(measures: Iterable[Measure]) -> list[str]:
    """List the players of these measures, in the order of the measure that has the most of them."""
    widest = sorted(measures, key=lambda measure: -len(measure.players))
    return list(dict.fromkeys(name for measure in widest for name in (*measure.players, *measure.too_few)))
