"""The plots of a leaderboard."""

from collections.abc import Mapping, Sequence
from typing import Literal

from arena.analysis.report.charts import PALETTE, Axis, Dots, Mark, Scatter, dollar_axis, linear_axis, reach
from arena.benching.ranking import Figure, Ranking
from arena.benching.wording import signed, span
from arena.benching.words import showing
from arena.benching.words.figures import Words
from arena.engine.words import listed
from arena.record.spend import dollars

_ANSWERS_PRICED = 1000
_LEAST_COST_DRAWN = 0.0001
_UNKNOWN: Figure = {"score": None, "low": None, "high": None}


class Charts:
    """Of the players that have a score."""

    def __init__(self, ranking: Ranking) -> None:
        players = ranking["players"]
        self.colours = {each["name"]: PALETTE[place % len(PALETTE)] for place, each in enumerate(players)}
        self._scored = [each for each in players if each["score"] is not None]

    def scores(self) -> Dots:
        marks = [self._mark(each["name"], each) for each in self._scored]
        return Dots("scores", "Scores", "", _axis(marks, 6), marks, 0)

    def parts(self) -> dict[str, list[Dots]]:
        """By game: the whole game, then its parts. Those share a scale, so that the largest stands out."""
        keys = dict.fromkeys(key for each in self._scored for key in each["parts"])
        marks = {
            key: [self._mark(each["name"], each["parts"].get(key, _UNKNOWN)) for each in self._scored]
            for key in keys
        }
        found = {}
        for game in (key for key in keys if "/" not in key):
            parts = [key for key in keys if key.startswith(f"{game}/")]
            shared = _axis([mark for key in parts for mark in marks[key]], 2)
            found[game] = [
                Dots(game, "The whole game", "", _axis(marks[game], 2), marks[game], 0),
                *(Dots(key, key.partition("/")[2].capitalize(), "", shared, marks[key], 0) for key in parts),
            ]
        return found

    def costs(self) -> Scatter | None:
        """For a fixed number of answers, since players may have been benched at different sizes."""
        marks = []
        for each in self._scored:
            if each["cost"] is not None and each["answers"]:
                mark, cost = self._mark(each["name"], each), each["cost"] / each["answers"] * _ANSWERS_PRICED
                detail = f"{mark.detail}; {dollars(cost)} for {_ANSWERS_PRICED:,} answers"
                marks.append(mark._replace(x=cost and max(cost, _LEAST_COST_DRAWN), detail=detail))
        if not any(mark.x > 0 for mark in marks):
            return None
        unknown = [each["name"] for each in self._scored if each["cost"] is None]
        about = "Up and to the left is better."
        about += f" Not shown, as the cost is unknown: {listed(unknown)}." * bool(unknown)
        across = dollar_axis((mark.x for mark in marks), f"Cost of {_ANSWERS_PRICED:,} answers (log scale)")
        return Scatter("costs", "Score against cost", about, across, _axis(marks, 5, "Score"), marks)

    def words(self, figures: Mapping[str, Words], measure: Literal["swayed", "heeds"]) -> Dots:
        marks = []
        for name, words in figures.items():
            value, low, high = words[measure]["value"], words[measure]["low"], words[measure]["high"]
            detail = showing.span(words[measure])
            marks.append(Mark(name, self.colours[name], value or 0, low, high, signed(value, 0), detail))
        return Dots(measure, "", "", _axis(marks, 4), marks, 0)

    def _mark(self, name: str, figure: Figure) -> Mark:
        value, low, high = figure["score"], figure["low"], figure["high"]
        low = None if high is None else low
        detail = "no interval" if low is None else f"95% interval {span(figure)}"
        return Mark(name, self.colours[name], value or 0.0, low, high, signed(value), detail)


def _axis(marks: Sequence[Mark], steps: int, label: str = "") -> Axis:
    return linear_axis([-1, 1, *reach(marks)], label, "gap", steps)
