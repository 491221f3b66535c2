"""The plots of a leaderboard."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

from arena.analysis.report.charts import (
    PALETTE,
    Axis,
    Cell,
    Dots,
    Heat,
    Mark,
    Scatter,
    dollar_axis,
    in_order,
    linear_axis,
    reach,
)
from arena.benching.wording import WORST_IN_A_GAME, signed, span
from arena.engine.words import listed
from arena.record.spend import dollars

Json = Mapping[str, Any]

_OFF_SCALE = "off the scale"
_MOST_IN_A_GRID = 16
_EPISODES_PRICED = 100
_LEAST_COST_DRAWN = 0.0001


class Charts:
    def __init__(self, ranking: Json) -> None:
        players = ranking["players"]
        self.colours = {each["name"]: PALETTE[place % len(PALETTE)] for place, each in enumerate(players)}
        self._scored = [each for each in players if each["score"] is not None]
        self._gaps = {(each["first"], each["second"]): each for each in ranking["gaps"]}
        # A score that is only an order, not a size, may not squeeze the others into a corner.
        self._far = {each["name"] for each in self._scored if each["score"] < WORST_IN_A_GAME}
        if len(self._scored) - len(self._far) < 2:
            self._far = set()

    def scores(self) -> Dots:
        marks = [self._mark(each["name"], each) for each in self._scored]
        return _dots("Scores", marks, _axis(marks, self._far, 6))

    def parts(self, game: str, parts: Sequence[str]) -> list[Dots]:
        """The whole game, then its parts. Those share a scale, so that the largest stands out."""
        whole, *split = [
            [self._mark(each["name"], each["parts"][key]) for each in self._scored]
            for key in (game, *(f"{game}/{part}" for part in parts))
        ]
        shared = _axis([mark for marks in split for mark in marks], self._far, 2)
        return [
            _dots("The whole game", whole, _axis(whole, self._far, 2)),
            *(_dots(part.capitalize(), marks, shared) for part, marks in zip(parts, split, strict=True)),
        ]

    def neighbours(self) -> list[Json]:
        return [self._gaps[pair] for pair in pairwise(each["name"] for each in self._scored)]

    def gaps(self) -> Dots | None:
        gaps = [gap for gap in self.neighbours() if gap["score"] is not None]
        marks = [
            self._mark(gap["first"], gap)._replace(
                label=in_order(f"{gap['first']} over {gap['second']}"),
                colour=self.colours[gap["first"]] if gap["told_apart"] else PALETTE[-1],
                text=signed(gap["score"]) + "*" * gap["told_apart"],
            )
            for gap in gaps
        ]
        far = {mark.label for mark, gap in zip(marks, gaps, strict=True) if gap["second"] in self._far}
        about = (
            "Each player's lead over the next, on the same episodes. "
            "A star: the two share no tier, even allowing for the number of pairs."
        )
        return _dots("Paired gaps", marks, _axis(marks, far, 4), about) if marks else None

    def all_pairs(self) -> Heat | None:
        names = [each["name"] for each in self._scored][:_MOST_IN_A_GRID]
        near = [gap for pair, gap in self._gaps.items() if not self._far.intersection(pair)]
        widest = max((abs(gap["score"] or 0) for gap in near), default=0) or 1

        def cell(name: str, other: str) -> Cell | None:
            gap = self._gaps.get((name, other)) or _reversed(self._gaps.get((other, name)))
            if gap is None or gap["score"] is None:
                return None
            heat = max(-1, min(1, 0.8 * gap["score"] / widest))
            return Cell(heat, signed(gap["score"]), _interval(gap), 0, gap["told_apart"])

        about = "The row's lead over the column. Bold: the two share no tier."
        if len(names) < len(self._scored):
            about += f" Only the first {len(names)} players are shown."
        cells = [[cell(name, other) for other in names] for name in names]
        return Heat("all-pairs", "Every pair", about, names, cells) if len(names) > 2 else None

    def costs(self) -> Scatter | None:
        """By the episode, since players may have been benched at different sizes."""
        marks = []
        for each in self._scored:
            if each["cost"] is not None:
                mark, cost = (
                    self._mark(each["name"], each),
                    each["cost"] / each["episodes"] * _EPISODES_PRICED,
                )
                detail = f"{mark.detail}; {dollars(cost)} for {_EPISODES_PRICED} episodes"
                marks.append(mark._replace(x=cost and max(cost, _LEAST_COST_DRAWN), detail=detail))
        if not any(mark.x for mark in marks):
            return None
        # A point cannot be an arrow. Free players that are off the scale are named instead.
        far = [mark.label for mark in marks if mark.label in self._far and not mark.x]
        marks = [mark for mark in marks if mark.label not in far]
        unknown = [each["name"] for each in self._scored if each["cost"] is None]
        about = "Up and to the left is better."
        about += f" Not shown, as the cost is unknown: {listed(unknown)}." * bool(unknown)
        about += f" Free, and far below the scale: {listed(far)}." * bool(far)
        across = dollar_axis((mark.x for mark in marks), f"Cost of {_EPISODES_PRICED} episodes (log scale)")
        return Scatter("costs", "Score against cost", about, across, _axis(marks, set(), 5, "Score"), marks)

    def _mark(self, name: str, score: Json) -> Mark:
        value = score["score"]
        return Mark(
            name, self.colours[name], value, score["low"], score["high"], signed(value), _interval(score)
        )


def _axis(marks: Sequence[Mark], far: set[str], steps: int, label: str = "") -> Axis:
    """It holds the marks that are not `far`, with a little room for arrows towards those that are."""
    near = reach(mark for mark in marks if mark.label not in far)
    ends = [-1, 1, *(near if any(near) else reach(marks))]
    spare = (max(ends) - min(ends)) / 10
    towards = [min(max(mark.value, min(ends) - spare), max(ends) + spare) for mark in marks]
    return linear_axis(ends + towards, label, "gap", steps)


def _dots(title: str, marks: Sequence[Mark], axis: Axis, about: str = "") -> Dots:
    drawn = [
        mark if axis.low <= mark.value <= axis.high else mark._replace(unbounded=_OFF_SCALE) for mark in marks
    ]
    return Dots(title, title, about, axis, drawn, 0)


def _interval(score: Json) -> str:
    return "no interval" if score["low"] is None else f"95% interval {span(score)}"


def _reversed(gap: Json | None) -> Json | None:
    if gap is None:
        return None
    score, low, high = (None if gap[key] is None else -gap[key] for key in ("score", "high", "low"))
    return {**gap, "score": score, "low": low, "high": high}
