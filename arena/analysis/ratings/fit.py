"""One Bradley-Terry fit to all the matches of a table, and the same fit without each block."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from arena.analysis.ratings.jackknife import Floats

RIDGE = 0.1  # keeps an unbeaten player's strength finite
WEAK_RIDGE = 0.01  # for a second fit, which shows how far the first has pulled a rating in
POINTS = 400 / math.log(10)  # rating points for a unit of log-odds, as in Elo
_TOLERANCE = 1e-10
_MAX_STEPS = 200
_CELLS_AT_ONCE = 250_000

Wins = Mapping[tuple[int, int], float]  # (winner, loser): weight


def win_matrix(blocks: Sequence[Wins], players: int) -> Floats:
    wins = np.zeros((players, players))
    for block in blocks:
        for pair, weight in block.items():
            wins[pair] += weight
    return wins


def fit(wins: Floats, start: Floats | None = None, ridge: float = RIDGE) -> Floats:
    """The log-strengths that best explain `wins[..., winner, loser]`, by Newton's method."""
    met = wins + wins.swapaxes(-1, -2)
    won = wins.sum(axis=-1)
    strength = np.zeros(won.shape) + (0 if start is None else start)
    identity = np.eye(won.shape[-1])
    for _ in range(_MAX_STEPS):
        chance = 1 / (1 + np.exp(strength[..., None, :] - strength[..., :, None]))
        slope = won - (met * chance).sum(axis=-1) - ridge * strength
        bend = met * chance * (1 - chance)
        curvature = identity * (bend.sum(axis=-1)[..., None] + ridge) - bend
        step = np.linalg.solve(curvature, slope[..., None])[..., 0]
        # A full step can overshoot from far away. Shortened like this, it always gains.
        reach = np.maximum(np.ptp(step, axis=-1, keepdims=True), _TOLERANCE)
        strength += step * np.log1p(reach) / reach
        if np.abs(step).max() < _TOLERANCE:
            break
    return strength


def fit_without_each(blocks: Sequence[Wins], wins: Floats, strength: Floats, ridge: float = RIDGE) -> Floats:
    """A row for each block. Each refit starts from the totals, so the work grows in step with the blocks."""
    at_once, fits = max(1, _CELLS_AT_ONCE // wins.size), []
    for start in range(0, len(blocks), at_once):
        rest = [wins - win_matrix([block], len(wins)) for block in blocks[start : start + at_once]]
        fits.append(fit(np.stack(rest), strength, ridge))
    return np.concatenate(fits)
