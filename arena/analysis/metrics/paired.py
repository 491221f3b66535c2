"""Every metric under two conditions, compared on the same seeds and seats."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from arena.analysis.metrics.catalogue import Panel, PlacedMetric, catalogue
from arena.analysis.metrics.findings import Difference, Measure
from arena.analysis.metrics.sums import Sums, measured
from arena.analysis.ratings.experiments import WHOLE_TABLE, Experiment
from arena.analysis.ratings.jackknife import Floats
from arena.analysis.units import GAPS


def paired_measures(experiment: Experiment, by_match: Mapping[str, Mapping[Panel, Floats]]) -> list[Measure]:
    """Compare each metric under two conditions, from the sums `by_match` that both of a pair have."""
    sums: defaultdict[Panel, defaultdict[str, Sums]] = defaultdict(lambda: defaultdict(Sums))
    for before, after in experiment.matched:
        old, new = (by_match.get(match.match_id, {}) for match in (before, after))
        for panel in old.keys() & new.keys():
            both = np.hstack([old[panel], new[panel]])
            for who, row in zip(before.players, both, strict=True):
                sums[panel][who.name].add(before.seed, row)
            sums[panel][WHOLE_TABLE].add(before.seed, both.sum(axis=0))
    measures = []
    for panel in sorted(sums, key=lambda each: each.order):
        in_order = dict(sorted(sums[panel].items(), key=lambda each: (each[0] == WHOLE_TABLE, each[0])))
        known = catalogue(panel)
        measures += [_compared(placed, known.width, in_order) for placed in known.metrics]
    return [measure for measure in measures if measure.players or measure.too_few]


def _compared(placed: PlacedMetric, width: int, sums: Mapping[str, Sums]) -> Measure:
    """Return one metric's difference for each player that had chances under both conditions."""
    plain, (least, most) = placed.metric.estimator, placed.bounds
    sides = placed.columns, [width + column for column in placed.columns]

    def difference(*columns: Any) -> Any:
        return plain.value(*columns[plain.width :]) - plain.value(*columns[: plain.width])

    denominators = (*plain.denominators, *(plain.width + each for each in plain.denominators))
    metric = replace(placed.metric, estimator=plain._replace(value=difference, denominators=denominators))
    paired = placed._replace(metric=metric, columns=sides[0] + sides[1], bounds=(least - most, most - least))
    measure = measured(paired, sums)
    for name, found in measure.players.items():
        old, new = map(sums[name].totals, sides)
        count, of = round(old[0] + new[0], 9), round(old[1] + new[1], 9)
        levels = float(plain.value(*old)), float(plain.value(*new))
        measure.players[name] = Difference(
            found.value, found.low, found.high, count, of, found.blocks, *levels
        )
    return replace(measure, unit=GAPS.get(metric.unit, metric.unit))
