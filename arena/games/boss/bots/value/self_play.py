"""Whole games in the simulator: to learn from, and to value positions where nothing was learned."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from random import Random

import numpy as np

from arena.games.boss.bots.value.deal_policy import Policy
from arena.games.boss.bots.value.features import features, snapshot
from arena.games.boss.bots.value.manners import OWN, RIVALS, Manner, random_manner
from arena.games.boss.bots.value.position import Rules
from arena.games.boss.bots.value.simulator import Simulator
from arena.games.boss.bots.value.translate import simulator_of
from arena.grading.network import Episode
from engine.boss.game import BOSS
from engine.chance import SEED_LIMIT, below, pick

GAMES = 12_000
UNIT = 10  # millions

_LAPSE = 0.25  # the share of turns in which a seat is not itself, so that holdings do not stand for skill


def later_turns(sim: Simulator, manners: Callable[[], Sequence[Manner]], luck: Random) -> Iterator[Simulator]:
    """Plays on from the end of a turn to the end of the game, pausing as each turn begins."""
    while below(luck, 6) >= sim.ends_on:
        sim.phase, sim.ends_on, sim.die = "turn", 0, 1 + below(luck, 6)
        yield sim
        Policy(sim, manners()).finish_turn(sim)


def _table(rng: Random) -> tuple[int, dict[str, int]]:
    """Mostly the usual game, and now and then each option that changes what a position is worth."""
    seats = pick(rng, (3, 3, 4, 4, 4, 4, 4, 5, 6))
    odd = {
        "deals": (0.35, 14), "max_rounds": (0.1, 6), "max_turns": (0.05, 50), "max_idle_turns": (0.04, 12),
        "boards_each": (0.5 * (seats == 3), 2),
    }  # fmt: skip
    return seats, {name: 1 + below(rng, most) for name, (often, most) in odd.items() if rng.random() < often}


def training_game(seed: str) -> Episode:
    rng = Random(seed)
    setup = BOSS.setup(*_table(rng))
    sim = simulator_of(Rules(setup), BOSS.new_state(setup, below(rng, SEED_LIMIT)))
    usual = [pick(rng, (OWN, pick(rng, RIVALS), pick(rng, RIVALS), random_manner(rng))) for _ in sim.money]
    hasty = replace(OWN, patience=0, good_space=0)

    def manners() -> list[Manner]:
        return [each if rng.random() > _LAPSE else pick(rng, (*RIVALS[::4], hasty)) for each in usual]

    seen = [snapshot(each) for each in later_turns(sim, manners, rng)]
    return Episode(*features(sim.rules, seen), np.array(sim.money, np.float32))
