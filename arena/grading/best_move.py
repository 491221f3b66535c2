"""Finding the best of some moves with few play-outs."""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from arena.agents.agent import Observation
from arena.engine.answer import Move
from arena.engine.chance import SEED_LIMIT, below
from arena.grading.reference import Floats, Reference

_FEWEST_WORLDS = 4
_HOPELESS = 1.6  # standard errors behind the leader, at which a move is tried no more
_DOUBT = 0.4  # standard errors by which a move must beat the first


class Round(NamedTuple):
    """How a race stands."""

    choice: Move  # if it ended now
    moves: list[Move]  # those still in it
    results: Floats  # by world, and by each of those


def best_move(
    reference: Reference,
    observation: Observation,
    moves: Sequence[Move],
    budget: int,
    seed: int | None = None,
) -> Move:
    """Find the move with the highest placing, in worlds that come from `seed` or else the observation's."""
    seat = observation.view["seat"]

    def play(tried: list[Move], seeds: list[int]) -> Floats:
        placing, scores = reference.play_out(observation, tried, seeds)
        lead = scores[..., seat] - scores.mean(axis=-1)
        return np.asarray(placing[..., seat] + reference.lead_worth * lead)

    rounds = [*race(play, moves, budget, budget // 4, observation.seed if seed is None else seed)]
    return rounds[-1].choice if rounds else moves[0]


def race(
    play: Callable[[list[Move], list[int]], Floats],
    moves: Sequence[Move],
    budget: int,
    opening: int,
    seed: int,
    margin: float = 0,
) -> Iterator[Round]:
    """Try moves in ever more worlds: about `opening` play-outs at first, and `budget` at most in all.

    A move drops out once it is unlikely to beat the leader by `margin`. The first move wins if in doubt.
    """
    rng, alive = Random(seed), list(range(min(len(moves), budget // _FEWEST_WORLDS)))
    results = np.empty((0, len(alive)))
    worlds = max(_FEWEST_WORLDS, opening // len(moves))
    while len(alive) > 1 and (worlds := min(worlds, budget // len(alive))):
        seeds = [below(rng, SEED_LIMIT) for _ in range(worlds)]
        results = np.vstack([results, play([moves[index] for index in alive], seeds)])
        budget -= worlds * len(alive)
        leader = int(results.sum(axis=0).argmax())
        kept = _gains(results, leader, _HOPELESS) > margin
        kept[leader] = True
        alive, results = [index for index, keep in zip(alive, kept, strict=True) if keep], results[:, kept]
        worlds = len(results)
        merits = results.sum(axis=0) if alive[0] else _gains(results, 0, -_DOUBT)
        yield Round(moves[alive[int(merits.argmax())]], [moves[index] for index in alive], results)


def _gains(results: Floats, over: int, errors: float) -> Floats:
    """Each column's mean gain over one of them, plus so many standard errors."""
    gains = results - results[:, [over]]
    return np.asarray(gains.mean(axis=0) + errors * gains.std(axis=0, ddof=1) / np.sqrt(len(gains)))
