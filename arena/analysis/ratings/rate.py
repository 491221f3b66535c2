"""From the ranks of a table's matches to ratings, gaps and tiers, claiming only what the matches show."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from arena.analysis.ratings.fit import POINTS, WEAK_RIDGE, Wins, fit, fit_without_each, win_matrix
from arena.analysis.ratings.jackknife import (
    FEW_BLOCKS,
    MIN_BLOCKS,
    Estimate,
    Floats,
    interval,
    standard_error,
)
from arena.analysis.ratings.student import ALPHA, two_sided_p
from arena.analysis.ratings.tiers import holm, tiers

CENTRE = 1000.0

Pair = tuple[str, str]
MatchWins = tuple[int, Mapping[Pair, float]]  # a match's seed, and the weight of each (winner, loser)
Results = Iterable[Mapping[Pair, float]]  # those weights for each of some matches or blocks
Extreme = Literal["unbeaten", "winless", "one_sided"]


@dataclass(frozen=True)
class Rating:
    name: str
    estimate: Estimate
    tiers: tuple[int, ...]  # from 1; empty when no gap could be tested
    extreme: Extreme | None  # its results have no finite best fit, so the rating only orders it
    pinned: bool = False  # it is the anchor, so its rating is fixed and has no interval


@dataclass(frozen=True)
class RatingGap:
    better: str
    worse: str
    estimate: Estimate
    p: float  # after Holm's correction for all the pairs of the group
    one_sided: bool  # all results between them went one way, so the gap's size is arbitrary

    def as_json(self) -> dict[str, object]:
        estimate = replace(self.estimate, value=None) if self.one_sided else self.estimate
        verdict = {"p": self.p, "told_apart": self.told_apart}
        return {"better": self.better, "worse": self.worse, **estimate.as_json(), **verdict}

    @property
    def told_apart(self) -> bool:
        return self.p < ALPHA


def pair_wins(players: Sequence[str | None], ranks: Sequence[int]) -> dict[Pair, float]:
    """Weigh each (winner, loser), so that a player's pairs add up to one. A tie is half; None is unrated."""
    held = Counter(player for player in players if player is not None)
    seated = [(player, rank) for player, rank in zip(players, ranks, strict=True) if player is not None]
    wins: dict[Pair, float] = defaultdict(float)
    for one, own in seated:
        for other, theirs in seated:
            if one != other and own <= theirs:
                wins[one, other] += (1 if own < theirs else 0.5) / ((len(held) - 1) * held[one] * held[other])
    return wins


def rate(outcomes: Iterable[MatchWins], anchor: str | None = None) -> list["RatedGroup"]:
    """Rate each connected group, the largest first. The outcomes' order changes not even the rounding.

    The group of `anchor` is rated against that player, and any other against its own mean.
    """
    matches = sorted((seed, sorted(wins.items())) for seed, wins in outcomes if wins)
    blocks: dict[int, dict[Pair, float]] = {}
    for seed, pairs in matches:
        block = blocks.setdefault(seed, defaultdict(float))
        for pair, weight in pairs:
            block[pair] += weight
    return [
        RatedGroup(names, blocks.values(), (dict(pairs) for _, pairs in matches), anchor)
        for names in connected({pair for block in blocks.values() for pair in block})
    ]


def connected(pairs: Iterable[Pair]) -> list[list[str]]:
    """The groups of players that these meetings join, the largest first."""
    groups: list[set[str]] = []
    for pair in pairs:
        joined = set(pair).union(*(group for group in groups if not group.isdisjoint(pair)))
        groups = [joined, *(group for group in groups if group.isdisjoint(pair))]
    return sorted(map(sorted, groups), key=lambda group: (-len(group), group))


def _among(names: Sequence[str], blocks: Results) -> list[Wins]:
    index = {name: number for number, name in enumerate(names)}
    numbered = (
        {(index[won], index[lost]): weight for (won, lost), weight in block.items() if won in index}
        for block in blocks
    )
    return [block for block in numbered if block]


def _comparable(wins: Floats) -> NDArray[np.bool_]:
    """Whether a chain of wins or ties leads each way between two players. If not, their gap has no bound."""
    reach = (wins > 0) | np.eye(len(wins), dtype=bool)
    for via in range(len(wins)):
        reach |= reach[:, via, None] & reach[via]
    both_ways: NDArray[np.bool_] = reach & reach.T
    return both_ways


class RatedGroup:
    """The `ratings`, best first, and `gaps` of players whom matches connect. Two groups do not compare."""

    def __init__(self, names: Sequence[str], played: Results, matches: Results, anchor: str | None) -> None:
        self.names = names
        self.anchor = names.index(anchor) if anchor in names else None
        blocks = _among(names, played)
        self.wins = win_matrix(blocks, len(names))
        self.comparable = _comparable(self.wins)
        self.met = np.zeros_like(self.wins, dtype=int)  # blocks that two shared, or that one played
        self.contested = np.zeros(len(names), dtype=int)  # blocks in which one met a comparable rival
        self.pool = np.zeros(len(names), dtype=int)  # blocks in which it or any such rival did
        for block in blocks:
            present = sorted({player for pair in block for player in pair})
            self.met[np.ix_(present, present)] += 1
            contesting = sorted({player for pair in block if self.comparable[pair] for player in pair})
            self.contested[contesting] += 1
            self.pool += self.comparable[contesting].any(axis=0)
        strength = fit(self.wins)
        # An unbeaten or winless player's rating is arbitrary, so it must not move the zero of the others.
        central = np.lexsort([strength, self.comparable.sum(axis=1)])[-1]
        self.core = self.comparable[central if self.anchor is None else self.anchor]
        self.points = np.round(self._centred(strength[None])[0], 6) + CENTRE
        self.left_out = self._centred(fit_without_each(blocks, self.wins, strength))
        loose = fit(self.wins, strength, WEAK_RIDGE)
        self.loose = self._centred(np.vstack([loose, fit_without_each(blocks, self.wins, loose, WEAK_RIDGE)]))
        self.by_match = None
        if ((self.contested >= MIN_BLOCKS) & (self.contested <= FEW_BLOCKS)).any():
            self.by_match = self._centred(fit_without_each(_among(names, matches), self.wins, strength))
        self.ratings, self.gaps = self._ranked()

    def _centred(self, strengths: Floats) -> Floats:
        among = self.core if self.core.sum() > 1 else slice(None)
        zero = strengths[:, among if self.anchor is None else [self.anchor]].mean(axis=1, keepdims=True)
        centred: Floats = POINTS * (strengths - zero)
        return centred

    def _estimate(self, blocks: int, player: int, less: int | None = None) -> tuple[Estimate, float | None]:
        """A rating, or its lead over the player `less`, and the standard error of that."""

        def of(fits: Floats) -> Floats:
            return fits[:, player] if less is None else fits[:, player] - fits[:, less]

        value = float(of(self.points[None])[0])
        by_match = None if self.by_match is None else of(self.by_match)
        error = standard_error(value, of(self.left_out), blocks, by_match)
        found = interval(value, error, blocks)
        if found.low is None or found.high is None:
            return found, None
        # Where upsets are rare, the ridge pulls the rating in and hides how much further out it could be.
        loose, *left_out = of(self.loose) + (CENTRE if less is None else 0)
        far = interval(float(loose), standard_error(value, np.array(left_out), blocks), blocks)
        if loose > value:
            return replace(found, high=max(found.high, far.high or value)), error
        return replace(found, low=min(found.low, far.low or value)), error

    def _ranked(self) -> tuple[list[Rating], list[RatingGap]]:
        order = sorted(range(len(self.names)), key=lambda player: -self.points[player])
        pairs = list(combinations(order, 2))
        tested = [self._gap(better, worse) for better, worse in pairs]
        adjusted = holm([1.0 if p is None else p for _, p in tested])
        gaps = {
            pair: RatingGap(self.names[pair[0]], self.names[pair[1]], estimate, p, not self.comparable[pair])
            for pair, (estimate, _), p in zip(pairs, tested, adjusted, strict=True)
        }
        tiered = tiers(len(order), lambda high, low: gaps[order[high], order[low]].told_apart)
        if all(p is None for _, p in tested):
            tiered = []
        return list(self._ratings(order, tiered)), list(gaps.values())

    def _ratings(self, order: Sequence[int], tiered: Sequence[Sequence[int]]) -> Iterator[Rating]:
        for place, player in enumerate(order):
            value, extreme = float(self.points[player]), self._extreme(player)
            blocks = self._evidence(player) if self.anchor is None else self._evidence(player, self.anchor)
            found = Estimate(value) if extreme else self._estimate(blocks, player)[0]
            yield Rating(
                self.names[player],
                replace(found, blocks=int(self.met[player, player])),
                tuple(number for number, tier in enumerate(tiered, 1) if place in tier),
                extreme,
                pinned=player == self.anchor,
            )

    def _extreme(self, player: int) -> Extreme | None:
        if not self.wins[:, player].any():
            return "unbeaten"
        if not self.wins[player].any():
            return "winless"
        return None if self.core[player] and self.core.sum() > 1 else "one_sided"

    def _evidence(self, *players: int) -> int:
        """Count the blocks behind an interval. A player who sat out most is known by its own alone."""
        own, pool = int(self.contested[list(players)].min()), int(self.pool[players[0]])
        return pool if 2 * own > pool and own >= MIN_BLOCKS else own

    def _gap(self, better: int, worse: int) -> tuple[Estimate, float | None]:
        """The gap, and its p-value if there are blocks enough to test it."""
        value = float(self.points[better] - self.points[worse])
        if self.comparable[better, worse]:
            blocks = self._evidence(better, worse)
            found, error = self._estimate(blocks, better, worse)
            if error:
                return found, two_sided_p(value / error, blocks - 1)
        else:
            blocks = int(self.met[better, worse]) if self.wins[better, worse] else 0
        # One of them won every meeting, or every block told the same story, so this is a sign test.
        p = 2.0 ** (1 - blocks) if value else 1.0
        return Estimate(value, blocks=blocks), p if blocks >= MIN_BLOCKS else None
