"""Finding the best of some moves with few play-outs."""

from collections.abc import Sequence
from random import Random

import numpy as np

from arena.agents.agent import Observation
from arena.engine.answer import Move
from arena.engine.chance import SEED_LIMIT, below
from arena.grading.reference import Floats, Reference

_FEWEST_WORLDS = 4
_HOPELESS = 1.6  # standard errors behind the leader, at which a move is tried no more
_DOUBT = 0.4  # standard errors by which a move must beat the first


def best_move(
    reference: Reference,
    observation: Observation,
    moves: Sequence[Move],
    budget: int,
    seed: int | None = None,
) -> Move:
    """The move with the highest placing, after about `budget` play-outs at most. The first wins if in doubt.

    The worlds come from `seed`, or else the observation's. Moves drop out as they fall behind.
    """
    rng, seat = Random(observation.seed if seed is None else seed), observation.view["seat"]
    alive = list(range(min(len(moves), budget // _FEWEST_WORLDS)))
    results = np.empty((0, len(alive)))
    worlds = max(_FEWEST_WORLDS, budget // (4 * len(moves)))
    while len(alive) > 1 and (worlds := min(worlds, budget // len(alive))):
        seeds = [below(rng, SEED_LIMIT) for _ in range(worlds)]
        placing, scores = reference.play_out(observation, [moves[index] for index in alive], seeds)
        lead = scores[..., seat] - scores.mean(axis=-1)
        results = np.vstack([results, placing[..., seat] + reference.lead_worth * lead])
        budget -= worlds * len(alive)
        leader = int(results.sum(axis=0).argmax())
        kept = _gains(results, leader, _HOPELESS) > 0
        kept[leader] = True
        alive, results = [index for index, keep in zip(alive, kept, strict=True) if keep], results[:, kept]
        worlds = len(results)
    if len(alive) < 2:
        return moves[alive[0] if alive else 0]
    merits = results.sum(axis=0) if alive[0] else _gains(results, 0, -_DOUBT)
    return moves[alive[int(merits.argmax())]]


def _gains(results: Floats, over: int, errors: float) -> Floats:
    """Each column's mean gain over one of them, plus so many standard errors."""
    gains = results - results[:, [over]]
    return np.asarray(gains.mean(axis=0) + errors * gains.std(axis=0, ddof=1) / np.sqrt(len(gains)))
