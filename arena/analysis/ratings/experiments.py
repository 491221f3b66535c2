"""Conditions played on the same seeds, compared match by match, so that shared luck cancels."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from arena.analysis.ratings.jackknife import SHARE_GAP, UNBOUNDED, Estimate, mean
from arena.analysis.ratings.rows import HeldSeats, OfSeat, has_shares, score, served, share, win
from arena.analysis.summary import Summary

WHOLE_TABLE = "(whole table)"

_OF_SEAT: dict[str, OfSeat] = {"mean_score": score, "score_share": share, "win_share": win}


@dataclass(frozen=True)
class ConditionShift:
    """One measure of one player under both conditions. With no `player`, it is the whole table's."""

    player: str | None
    measure: str
    baseline: float
    value: float
    difference: Estimate


class Experiment:
    """The matches of one condition, against those of the baseline."""

    def __init__(self, baseline: Sequence[Summary], changed: Sequence[Summary]) -> None:
        key, before, after = changed[0].table, _by_place(baseline), _by_place(changed)
        self.game, self.seats = key.game, key.seats
        self.condition, self.baseline = key.condition, baseline[0].table.condition
        self.title = f"{self.game} · {self.seats} seats · {self.condition} minus {self.baseline}"
        self.matched = [pair for place in before for pair in zip(before[place], after[place], strict=False)]
        self.pairs = len(self.matched)
        # These finished under only one of the two, and so are left out.
        self.unpaired = sum(match.finished for match in (*baseline, *changed)) - 2 * self.pairs
        self.shifts = list(_shifts(self.matched, has_shares(self.game)))

    @property
    def changed_versions(self) -> dict[str, dict[str, int]]:
        """The players that several model versions answered for, which a difference may then be due to."""
        seats = defaultdict(list)
        for match in (match for pair in self.matched for match in pair):
            for who, seat in zip(match.players, match.seats, strict=True):
                seats[who.identity, who.name].append(seat)
        return {name: calls for (_, name), own in sorted(seats.items()) if len(calls := served(own)) > 1}

    def as_json(self) -> dict[str, Any]:
        rows = [
            {"name": shift.player, "measure": shift.measure, "baseline": shift.baseline}
            | {"condition": shift.value, **shift.difference.as_json("difference")}
            for shift in self.shifts
        ]
        named = ("game", "seats", "condition", "baseline", "pairs", "unpaired")
        return {name: getattr(self, name) for name in named} | {"rows": rows}


def experiments(matches: Iterable[Summary]) -> list[Experiment]:
    """Each condition against its baseline, for each game of each tournament. Tournaments are never pooled."""
    studies: dict[tuple[str, int, str], dict[str, list[Summary]]] = defaultdict(lambda: defaultdict(list))
    for match in matches:
        if match.block and (key := match.table).condition:
            studies[key.game, key.seats, match.block.tournament][key.condition].append(match)
    found = []
    for _, conditions in sorted(studies.items()):
        baseline, *others = sorted(
            conditions, key=lambda name: (not any(m.baseline for m in conditions[name]), name)
        )
        found += [Experiment(conditions[baseline], conditions[other]) for other in others]
    return [experiment for experiment in found if experiment.pairs]


def _by_place(matches: Iterable[Summary]) -> dict[object, list[Summary]]:
    """Group finished matches by block, rotation and names, as personas may differ between conditions."""
    places: dict[object, list[Summary]] = defaultdict(list)
    for match in sorted(matches, key=lambda each: (each.match_id, each.scores)):
        if match.finished:
            places[match.block, match.rotation, tuple(who.name for who in match.players)].append(match)
    return places


def _shifts(pairs: Sequence[tuple[Summary, Summary]], shares: bool) -> Iterator[ConditionShift]:
    names = sorted({who.name for match, _ in pairs for who in match.players})
    for name in [*names, None]:
        held = [
            (HeldSeats(before, seats), HeldSeats(after, seats))
            for before, after in pairs
            if (seats := [seat for seat, who in enumerate(before.players) if name in (None, who.name)])
        ]
        for measure, of_seat in _OF_SEAT.items():
            # The whole table always has all the wins and all the money.
            if measure == "mean_score" or (name is not None and (shares or measure == "win_share")):
                values = [(old.match.seed, old.average(of_seat), new.average(of_seat)) for old, new in held]
                values = [each for each in values if not math.isnan(each[1] + each[2])]
                if values:
                    was = mean((seed, old) for seed, old, _ in values).value or 0.0
                    now = mean((seed, new) for seed, _, new in values).value or 0.0
                    gaps = ((seed, new - old) for seed, old, new in values)
                    bounds = UNBOUNDED if measure == "mean_score" else SHARE_GAP
                    yield ConditionShift(name, measure, was, now, mean(gaps, bounds))
