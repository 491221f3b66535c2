"""Rows of sums kept by block, and the estimate that some of their columns give."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np

from arena.analysis.metrics.catalogue import PlacedMetric
from arena.analysis.metrics.estimators import FEWEST, MEAN, Estimator
from arena.analysis.metrics.findings import Measure, Observed
from arena.analysis.ratings.jackknife import FEW_BLOCKS, Bounds, Floats, jackknife


class Sums:
    """Add every row before asking for an estimate. Only timelines differ in length: they end level."""

    def __init__(self) -> None:
        self._blocks: dict[Hashable, Floats] = {}
        self._matches: list[Floats] = []  # only while the blocks are few, which is when intervals need them

    def add(self, block: Hashable, row: Floats) -> None:
        held = self._blocks.get(block)
        if held is None:
            self._blocks[block] = row.copy()
        else:
            length = max(len(held), len(row))
            self._blocks[block] = _extended(held, length) + _extended(row, length)
        if len(self._blocks) <= FEW_BLOCKS:
            self._matches.append(row)
        else:
            self._matches.clear()

    @property
    def width(self) -> int:
        return max(map(len, self._blocks.values()))

    @cached_property
    def _stacked(self) -> list[Floats]:
        width = self.width
        return [
            np.array([_extended(row, width) for row in rows]).reshape(-1, width)
            for rows in (self._blocks.values(), self._matches)
        ]

    def totals(self, columns: list[int]) -> list[float]:
        found: list[float] = self._columns(columns)[0].sum(axis=0).tolist()
        return found

    def estimate(self, columns: list[int], bounds: Bounds, estimator: Estimator = MEAN) -> Observed | None:
        """Estimate from these columns, or return None if there was no chance. Timelines end level."""
        blocks, matches = self._columns(columns)
        count, of = blocks[:, :2].sum(axis=0).tolist()
        if not of:
            return None
        chances = of if estimator is MEAN else 0
        found = jackknife(blocks, estimator.value, bounds, matches if len(matches) else None, chances)
        if found.value is None:
            return None
        return Observed(found.value, found.low, found.high, round(count, 9), round(of, 9), found.blocks)

    def _columns(self, columns: list[int]) -> list[Floats]:
        """Take these columns by block and by match, leaving out the rows that gave no chance."""
        taken = (rows.take(columns, axis=1, mode="clip") for rows in self._stacked)
        return [rows[rows.any(axis=1)] for rows in taken]


def measured(placed: PlacedMetric, sums: Mapping[str, Sums]) -> Measure:
    """Estimate one metric for each player of `sums` that had chances enough."""
    estimator, players, too_few = placed.metric.estimator, {}, {}
    for label, own in sums.items():
        if (chances := estimator.chances(own.totals(placed.columns))) >= FEWEST:
            if found := own.estimate(placed.columns, placed.bounds, estimator):
                players[label] = found
        elif chances:
            too_few[label] = round(chances)
    return replace(placed.blank, players=players, too_few=too_few)


def _extended(row: Floats, length: int) -> Floats:
    return row if len(row) == length else np.concatenate([row, np.full(length - len(row), row[-1])])
