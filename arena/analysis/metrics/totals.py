"""Adding up the matches of one table, block by block."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from arena.analysis.metrics.catalogue import Catalogue, PlacedCurve, PlacedMetric, catalogue
from arena.analysis.metrics.estimators import FEWEST, MEAN, Estimator
from arena.analysis.metrics.findings import Curve, Estimate, Findings, Measure, Moment, PairTable, Point, Unit
from arena.analysis.metrics.measure import Floats, Measures
from arena.analysis.ratings.jackknife import SHARE, UNBOUNDED, jackknife

MOMENTS_KEPT = 3
_BOUNDS = {"share": SHARE, "share_gap": (-1.0, 1.0), "dollars": (0.0, np.inf)}

ByBlock = dict[Hashable, Floats]
Labels = Mapping[Any, str]


class Pool:
    """For matches that belong together: one game, seat count and set of options. The caller sees to that."""

    def __init__(self) -> None:
        self._game = ""
        self._matches = 0
        self._blocks: set[Hashable] = set()
        self._sums: defaultdict[Hashable, ByBlock] = defaultdict(dict)
        self._pairs: defaultdict[tuple[Hashable, Hashable], ByBlock] = defaultdict(dict)
        self._timelines: defaultdict[Hashable, ByBlock] = defaultdict(dict)  # seats counted, then sums by x
        self._moments: defaultdict[str, list[tuple[Moment, Hashable]]] = defaultdict(list)

    def add(self, measures: Measures, players: Sequence[Hashable], block: Hashable) -> None:
        if self._matches and measures.game != self._game:
            raise ValueError(f"a pool of {self._game} cannot take a match of {measures.game}")
        self._game = measures.game
        self._matches += 1
        self._blocks.add(block)
        for seat, player in enumerate(players):
            _add(self._sums[player], block, measures.sums[seat])
            if measures.timeline is not None:
                _add(self._timelines[player], block, np.concatenate([[1], measures.timeline[seat]]))
            for other_seat, other in enumerate(players):
                if other_seat != seat:
                    _add(self._pairs[player, other], block, measures.pairs[seat, other_seat].ravel())
        for moment in measures.moments:
            kept = [*self._moments[moment.kind], (moment, players[moment.seat])]
            kept.sort(key=lambda each: (-each[0].size, each[0].match_id))
            self._moments[moment.kind] = kept[:MOMENTS_KEPT]

    def findings(self, labels: Labels) -> Findings:
        """`labels` names the players, in the order to show them."""
        labels = {player: label for player, label in labels.items() if player in self._sums}
        if not self._matches:
            return Findings([], 0, 0, [], [], [], None, [])
        known = catalogue(self._game)
        sums = {label: _stacked(self._sums[player]) for player, label in labels.items()}
        measures = [_measure(placed, sums) for placed in known.metrics]
        curves = [_curve(placed, sums) for placed in known.curves]
        return Findings(
            players=list(labels.values()),
            matches=self._matches,
            blocks=len(self._blocks),
            measures=[measure for measure in measures if measure.players],
            curves=[curve for curve in curves if curve.players],
            pairs=[table for table in self._pair_tables(known, labels) if table.cells],
            timeline=self._timeline(known, labels),
            moments=[
                replace(moment, player=labels.get(player, moment.player))
                for part in known.parts
                for kind in part.moments
                for moment, player in self._moments[kind.key]
            ],
        )

    def _pair_tables(self, known: Catalogue, labels: Labels) -> list[PairTable]:
        declared = [table for part in known.parts for table in part.pairs]
        tables = [PairTable(table.key, table.label, table.about, "share", {}) for table in declared]
        for actor, other in ((a, b) for a in labels for b in labels if (a, b) in self._pairs):
            rows = _stacked(self._pairs[actor, other])
            for number, table in enumerate(tables):
                if found := _estimate(rows, 2 * number, MEAN, "share"):
                    table.cells.setdefault(labels[actor], {})[labels[other]] = found
        return tables

    def _timeline(self, known: Catalogue, labels: Labels) -> Curve | None:
        declared = known.parts[0].timeline
        if declared is None:
            return None
        length = max(len(row) for blocks in self._timelines.values() for row in blocks.values())
        lines = {}
        for player, label in labels.items():
            rows = np.array([_extended(row, length) for row in self._timelines[player].values()])
            found = [_estimate(rows[:, [place, 0]], 0, MEAN, "number") for place in range(1, length)]
            lines[label] = [Point(x, str(x), estimate) for x, estimate in enumerate(found) if estimate]
        return Curve(
            declared.key, declared.label, declared.x_label, declared.y_label, "number", "number", lines
        )


def _add(blocks: ByBlock, block: Hashable, row: Floats) -> None:
    held = blocks.get(block)
    if held is None:
        blocks[block] = row.copy()
    else:
        length = max(len(held), len(row))
        blocks[block] = _extended(held, length) + _extended(row, length)


def _extended(row: Floats, length: int) -> Floats:
    """Only timelines differ in length. A match that has ended keeps its last value."""
    return row if len(row) == length else np.concatenate([row, np.full(length - len(row), row[-1])])


def _stacked(blocks: ByBlock) -> Floats:
    return np.array(list(blocks.values()))


def _estimate(rows: Floats, start: int, estimator: Estimator, unit: Unit) -> Estimate | None:
    sums = rows[:, start : start + estimator.width]
    sums = sums[sums.any(axis=1)]  # a block that gave no chance is no evidence
    count, of = sums[:, :2].sum(axis=0).tolist()
    if not of:
        return None
    found = jackknife(sums, estimator.value, _BOUNDS.get(unit, UNBOUNDED))
    if found.value is None:
        return None
    thin = any(sums[:, place].sum() < FEWEST for place in estimator.denominators)
    low, high = (None, None) if thin else (found.low, found.high)
    return Estimate(found.value, low, high, round(count, 9), round(of, 9), found.blocks)


def _measure(placed: PlacedMetric, sums: Mapping[str, Floats]) -> Measure:
    metric = placed.metric
    found = {
        label: _estimate(rows, placed.start, metric.estimator, metric.unit) for label, rows in sums.items()
    }
    players = {label: each for label, each in found.items() if each}
    return Measure(
        metric.key,
        metric.label,
        metric.about,
        placed.group,
        metric.unit,
        metric.per,
        metric.headline,
        players,
    )


def _curve(placed: PlacedCurve, sums: Mapping[str, Floats]) -> Curve:
    curve, lines = placed.curve, {}
    for label, rows in sums.items():
        points = [
            Point(band.x, band.label, found)
            for number, band in enumerate(curve.bands)
            if (found := _estimate(rows, placed.start + 2 * number, MEAN, "share"))
        ]
        if points:
            lines[label] = points
    return Curve(curve.key, curve.label, curve.x_label, curve.y_label, curve.x_unit, "share", lines)
