"""Try each sensible move in the same invented worlds, and keep the one that does best."""

from collections.abc import Callable, Sequence
from math import sqrt
from random import Random
from typing import cast

from arena.agents.agent import Observation
from arena.engine.answer import Answer, Move
from arena.engine.boss.game import BOSS
from arena.engine.boss.view import BossView
from arena.games.boss.bots.memory import styles_seen
from arena.games.boss.bots.search.candidates import candidates
from arena.games.boss.bots.search.playout import World
from arena.games.boss.bots.style import SHARP
from arena.games.boss.bots.talk import spoken

SIMULATIONS = 48

_FEWEST_WORLDS = 3
_DOUBT = 0.7  # standard errors by which a move must beat the one that the bot would make without looking
_HOPELESS = 1.5  # standard errors behind the best, at which a move is tried no more


def search(observation: Observation, simulations: int) -> Answer:
    view = cast(BossView, observation.view)
    choices, best = candidates(view, SHARP), 0
    budget = int(simulations * _stake(view))
    if 1 < len(choices) <= budget / _FEWEST_WORLDS:
        seat, rng = view["seat"] or 0, Random(observation.seed)
        styles = styles_seen(view["seats"], observation.events)
        styles[seat] = SHARP
        best = _race(
            [move for move, _ in choices],
            lambda: World(BOSS.resample(observation.view, rng), seat, styles),
            budget,
        )
    return spoken(choices[best], view, SHARP.voice, observation.seed)


def _stake(view: BossView) -> float:
    """The part of the effort that this decision deserves: all of it on the dearest tiles."""
    prices = [tile["price"] for tile in view["content"]["tiles"][: view["options"]["deals"]]]
    return float(prices[len(view["covered"])] / max(prices)) ** 3


def _race(moves: Sequence[Move], new_world: Callable[[], World], budget: int) -> int:
    """The index of the best move. Moves drop out as they fall behind, and the first wins if in doubt."""
    results: dict[int, list[float]] = {index: [] for index in range(len(moves))}
    worlds, fewest_worlds = 0, max(_FEWEST_WORLDS, budget // (3 * len(moves)))
    while 1 < len(results) <= budget:
        world = new_world()
        for index, chances in results.items():
            chances.append(world.play_out(moves[index]))
        worlds, budget = worlds + 1, budget - len(results)
        if worlds >= fewest_worlds:
            leader = max(results, key=lambda index: sum(results[index]))
            results = {
                index: chances
                for index, chances in results.items()
                if index == leader or _lead(results[leader], chances, _HOPELESS) < 0
            }
    if 0 in results:
        return max(results, key=lambda index: _lead(results[index], results[0], _DOUBT))
    return max(results, key=lambda index: sum(results[index]))


def _lead(ours: Sequence[float], theirs: Sequence[float], errors: float) -> float:
    """The mean gain over the same worlds, less so many standard errors."""
    gains = [one - other for one, other in zip(ours, theirs, strict=True)]
    mean = sum(gains) / len(gains)
    variance = sum([(gain - mean) ** 2 for gain in gains]) / (len(gains) - 1)
    return mean - errors * sqrt(variance / len(gains))
