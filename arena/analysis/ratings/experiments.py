"""Conditions played on the same seeds, compared match by match, so that shared luck cancels."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from arena.analysis.ratings.jackknife import SHARE_GAP, UNBOUNDED, Estimate, mean
from arena.analysis.ratings.rows import HeldSeats, OfSeat, score, served, share, win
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


@dataclass(frozen=True)
class Experiment:
    game: str
    seats: int
    condition: str
    baseline: str
    matched: list[tuple[Summary, Summary]]  # under the baseline, and under the condition
    unpaired: int  # finished under only one of the two, and so left out
    shifts: list[ConditionShift]

    @property
    def pairs(self) -> int:
        return len(self.matched)

    @property
    def changed_versions(self) -> dict[str, dict[str, int]]:
        """The players that several model versions answered for, which a difference may then be due to."""
        seats = defaultdict(list)
        for match in (match for pair in self.matched for match in pair):
            for who, seat in zip(match.players, match.seats, strict=True):
                seats[who.identity, who.name].append(seat)
        return {name: calls for (_, name), own in sorted(seats.items()) if len(calls := served(own)) > 1}

    @property
    def title(self) -> str:
        return f"{self.game} · {self.seats} seats · {self.condition} minus {self.baseline}"

    def as_json(self) -> dict[str, Any]:
        rows = [
            {"name": shift.player, "measure": shift.measure, "baseline": shift.baseline}
            | {"condition": shift.value, **shift.difference.as_json("difference")}
            for shift in self.shifts
        ]
        named = ("game", "seats", "condition", "baseline", "pairs", "unpaired")
        return {name: getattr(self, name) for name in named} | {"rows": rows}


def experiments(matches: Iterable[Summary], has_shares: Callable[[str], bool]) -> list[Experiment]:
    """Each condition against its baseline, for each game of each tournament. Tournaments are never pooled."""
    studies: dict[tuple[str, int, str], dict[str, list[Summary]]] = defaultdict(lambda: defaultdict(list))
    for match in matches:
        if match.block and (key := match.table).condition:
            studies[key.game, key.seats, match.block.tournament][key.condition].append(match)
    found = []
    for (game, _, _), conditions in sorted(studies.items()):
        baseline, *others = sorted(
            conditions, key=lambda name: (not any(m.baseline for m in conditions[name]), name)
        )
        found += [_compare(conditions[baseline], conditions[other], has_shares(game)) for other in others]
    return [experiment for experiment in found if experiment.pairs]


def _by_place(matches: Iterable[Summary]) -> dict[object, list[Summary]]:
    """Group finished matches by block, rotation and names, as personas may differ between conditions."""
    places = defaultdict(list)
    for match in sorted(matches, key=lambda each: (each.match_id, each.scores)):
        if match.finished:
            places[match.block, match.rotation, tuple(who.name for who in match.players)].append(match)
    return dict(places.items())


def _compare(baseline: Sequence[Summary], changed: Sequence[Summary], shares: bool) -> Experiment:
    before, after = _by_place(baseline), _by_place(changed)
    pairs = [pair for place in before for pair in zip(before[place], after.get(place, ()), strict=False)]
    finished = sum(match.finished for match in (*baseline, *changed))
    key = changed[0].table
    shifts = list(_shifts(pairs, shares))
    unpaired = finished - 2 * len(pairs)
    return Experiment(
        key.game, key.seats, key.condition, baseline[0].table.condition, pairs, unpaired, shifts
    )


def _shifts(pairs: Sequence[tuple[Summary, Summary]], shares: bool) -> Iterator[ConditionShift]:
    names = sorted({who.name for match, _ in pairs for who in match.players})
    for name in [*names, None] if pairs else []:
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
