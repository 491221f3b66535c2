"""From a player's marks to its score, with an interval, and the paired gap between two players."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from statistics import fmean
from typing import NamedTuple

import numpy as np

from arena.analysis.ratings.student import critical_t, two_sided_p
from arena.benching.positions.position import Position
from arena.grading.marks import fitted_for, placing_gained
from arena.grading.reference import Floats

Marks = Mapping[str, float]  # by a position's id

_FEWEST_MATCHES = 5  # of each game, for an interval
_UNSEEN = 0.5  # of a position's range of marks: a difference that the next position might show


class Score(NamedTuple):
    """Placing gained in a game, with its 95% interval. What too few positions cannot tell is None."""

    score: float | None = None
    low: float | None = None
    high: float | None = None
    p: float = 1.0  # the chance of so large a score, if the true one were 0


def score_of(positions: Sequence[Position], marks: Marks) -> Score:
    """A player's score over those of the positions that it has marks for. Each game counts alike."""
    return gap(positions, marks, {each.id: each.fair.mark for each in positions})


def gap(positions: Sequence[Position], first: Marks, second: Marks) -> Score:
    """The first player's score less the second's, over the positions that both have answered."""
    games = _by_game([each for each in positions if each.id in first and each.id in second])
    if len(games) < len({each.game for each in positions}) or not games:
        return Score()
    ours, theirs = ({game: _gains(own, marks) for game, own in games.items()} for marks in (first, second))

    def in_placing(game: str, difference: float) -> float:
        """An error in the difference is shared out by each player's own noise, as the scale is curved."""
        one, other = ours[game], theirs[game]
        share = other.var() / ((one.var() + other.var()) or 1)
        start = float(other.mean() - share * (difference - (one - other).mean()))
        return placing_gained(game, start + difference) - placing_gained(game, start)

    return _estimate(games, {game: ours[game] - theirs[game] for game in games}, in_placing)


def parts_of(positions: Sequence[Position], marks: Marks) -> dict[str, Score]:
    """Each game's score, and as `GAME/PART` each part of it. A game's parts add up to its score."""
    found = {}
    for game, own in _by_game([each for each in positions if each.id in marks]).items():
        found[game], gains = score_of(own, marks), _gains(own, marks)
        whole = float(gains.mean()) or 1e-6
        in_placing = partial(_in_proportion, placing_gained(game, whole) / whole)
        for part in fitted_for(game).weights:
            share = gains * [each.part == part for each in own]
            found[f"{game}/{part}"] = _estimate({game: own}, {game: share}, in_placing)
    return found


def _in_proportion(rate: float, game: str, gain: float) -> float:
    return max(-100.0, min(100.0, rate * gain))


def _by_game(positions: Sequence[Position]) -> dict[str, list[Position]]:
    games = defaultdict(list)
    for position in positions:
        games[position.game].append(position)
    return dict(sorted(games.items()))


def _gains(positions: Sequence[Position], marks: Marks) -> Floats:
    return np.array([marks[each.id] - each.fair.mark for each in positions])


def _estimate(
    games: Mapping[str, Sequence[Position]],
    values: Mapping[str, Floats],
    in_placing: Callable[[str, float], float],
) -> Score:
    """The mean over the games of what `in_placing` makes of each game's mean value."""
    means = {game: float(each.mean()) for game, each in values.items()}
    score = fmean(in_placing(game, mean) for game, mean in means.items())
    matches = min(len({each.match.id for each in own}) for own in games.values())
    if matches < _FEWEST_MATCHES:
        return Score(score)
    t, errors = critical_t(matches - 1), {game: _error(games[game], values[game]) for game in games}

    def reach(side: float) -> float:
        """Each game's own end is within what it allows, so the ends of their mean are too."""
        ends = [in_placing(g, mean + side * errors[g]) - in_placing(g, mean) for g, mean in means.items()]
        return math.hypot(*ends) / len(games)

    down, up = reach(-t), reach(t)
    p = two_sided_p(t * score / max(down if score > 0 else up, 1e-9), matches - 1)
    return Score(score, score - down, score + up, p)


def _error(positions: Sequence[Position], values: Floats) -> float:
    """The standard error of the values' mean, with each match as one draw.

    A player that seldom differs may not have shown its worst yet, so one unseen difference is added.
    """
    totals = np.bincount(
        np.unique([each.match.id for each in positions], return_inverse=True)[1], values - values.mean()
    )
    unseen = _UNSEEN * fmean(each.worst for each in positions)
    return math.sqrt(totals @ totals * len(totals) / (len(totals) - 1) + unseen**2) / len(values)
