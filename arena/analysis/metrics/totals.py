"""Adding up the matches of one table, block by block."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np

from arena.analysis.metrics.catalogue import Panel, catalogue, parts_of
from arena.analysis.metrics.definitions import CurveOf
from arena.analysis.metrics.evidence import Casebook
from arena.analysis.metrics.findings import Curve, Findings, Moment, PairTable, Point
from arena.analysis.metrics.measure import Measures
from arena.analysis.metrics.sums import Sums, measured
from arena.analysis.ratings.jackknife import NOT_NEGATIVE, SHARE

MOMENTS_KEPT = 3

Labels = Mapping[Any, str]


class Pool:
    """For matches that belong together: one game, seat count and set of options. The caller sees to that."""

    def __init__(self) -> None:
        self._game = ""
        self._matches = 0
        self._blocks: set[Hashable] = set()
        self._sums: defaultdict[Panel, defaultdict[Hashable, Sums]] = defaultdict(lambda: defaultdict(Sums))
        self._pairs: defaultdict[tuple[Hashable, Hashable], Sums] = defaultdict(Sums)
        self._timelines: defaultdict[Hashable, Sums] = defaultdict(Sums)  # seats counted, then sums by x
        self._moments: defaultdict[str, list[tuple[Moment, Hashable]]] = defaultdict(list)
        self._casebook = Casebook()

    def add(self, measures: Measures, players: Sequence[Hashable], block: Hashable) -> None:
        if self._matches and measures.game != self._game:
            raise ValueError(f"a pool of {self._game} cannot take a match of {measures.game}")
        self._game = measures.game
        self._matches += 1
        self._blocks.add(block)
        for seat, player in enumerate(players):
            for panel, rows in measures.sums.items():
                self._sums[panel][player].add(block, rows[seat])
            if measures.timeline is not None:
                self._timelines[player].add(block, np.concatenate([[1], measures.timeline[seat]]))
            for other_seat, other in enumerate(players):
                if other_seat != seat:
                    self._pairs[player, other].add(block, measures.pairs[seat, other_seat].ravel())
        self._casebook.add(measures.cases, players, measures.reading)
        for moment in measures.moments:
            kept = [*self._moments[moment.kind], (moment, players[moment.seat])]
            kept.sort(key=lambda each: (-each[0].size, each[0].match_id))
            self._moments[moment.kind] = kept[:MOMENTS_KEPT]

    def findings(self, labels: Labels) -> Findings:
        """Estimate every figure. `labels` names the players, in the order in which to show them."""
        main = Panel(self._game)
        labels = {player: label for player, label in labels.items() if player in self._sums[main]}
        sums = {
            panel: {label: by_player[player] for player, label in labels.items() if player in by_player}
            for panel, by_player in sorted(self._sums.items(), key=lambda each: each[0].order)
        }
        measures = [measured(placed, sums[panel]) for panel in sums for placed in catalogue(panel).metrics]
        curves = [_curve(curve, start, sums[main]) for _, start, curve in catalogue(main).curves]
        return Findings(
            players=list(labels.values()),
            matches=self._matches,
            blocks=len(self._blocks),
            measures=[measure for measure in measures if measure.players or measure.too_few],
            curves=[curve for curve in curves if curve.players],
            pairs=[table for table in self._pair_tables(labels) if table.cells],
            timeline=self._timeline(labels),
            moments=[
                replace(moment, player=labels.get(player, moment.player))
                for part in parts_of(self._game)
                for kind in part.moments
                for moment, player in self._moments[kind.key]
            ],
            evidence=self._casebook.evidence(labels),
            notes=self._casebook.notes(self._matches),
        )

    def _pair_tables(self, labels: Labels) -> list[PairTable]:
        declared = [table for part in parts_of(self._game) for table in part.pairs]
        tables = [
            PairTable(find.__name__, label, find.__doc__ or "", "share", {}) for label, find in declared
        ]
        for actor, other in ((a, b) for a in labels for b in labels if (a, b) in self._pairs):
            for number, table in enumerate(tables):
                if found := self._pairs[actor, other].estimate([2 * number, 2 * number + 1], SHARE):
                    table.cells.setdefault(labels[actor], {})[labels[other]] = found
        return tables

    def _timeline(self, labels: Labels) -> Curve | None:
        declared = parts_of(self._game)[0].timeline
        if declared is None:
            return None
        length = max(sums.width for sums in self._timelines.values())
        lines = {}
        for player, label in labels.items():
            found = [self._timelines[player].estimate([place, 0], NOT_NEGATIVE) for place in range(1, length)]
            lines[label] = [Point(x, str(x), estimate) for x, estimate in enumerate(found) if estimate]
        key, title, x_label, y_label, _ = declared
        return Curve(key, title, x_label, y_label, "number", "number", lines, [])


def _curve(curve: CurveOf, first: int, sums: Mapping[str, Sums]) -> Curve:
    lines = {}
    for label, own in sums.items():
        points = [
            Point(band.x, band.label, found)
            for start, band in zip(count(first, 2), curve.bands)
            if (found := own.estimate([start, start + 1], SHARE))
        ]
        if points:
            lines[label] = points
    key, bands = curve.responses.__name__, [band.label for band in curve.bands]
    return Curve(key, curve.label, curve.x_label, "Accepted", curve.x_unit, "share", lines, bands)
