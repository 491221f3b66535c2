"""Whole games in the simulator of Furnace, for train_value.py to learn from."""

from functools import cache
from random import Random

import numpy as np
from episodes import Episode

from arena.engine.chance import SEED_LIMIT, below, pick
from arena.engine.furnace.game import FURNACE
from arena.engine.setup import Setup
from arena.games.furnace.bots.value.choosing import FREE, OWN, Manner, choices
from arena.games.furnace.bots.value.features import features
from arena.games.furnace.bots.value.simulator import Simulator
from arena.games.furnace.bots.works import Catalogue

GAMES = 80_000
UNIT = 2  # points

_MANNERS = (OWN, OWN, OWN, Manner(), Manner(), Manner(slips=0.15), Manner(blunders=0.4))
_EXPLORES = 0.3  # how often a first play is any of the best few, as the moves to be valued are


@cache
def _setup(seats: int, rounds: int, workers: int) -> Setup:
    return FURNACE.setup(seats, {"rounds": rounds, "max_workers": workers})


def training_game(seed: str) -> Episode:
    rng = Random(seed)
    rounds = pick(rng, (*[4] * 24, 2, 3, 3, 5, 5, 6, 7 + below(rng, 14)))
    setup = _setup(pick(rng, (2, 3, 4, 4, 4)), rounds, 1 + below(rng, 12) if rng.random() < 0.08 else 6)
    sim = Simulator(Catalogue.of(setup), FURNACE.new_state(setup, below(rng, SEED_LIMIT)))
    seen = []
    while not sim.over:
        for seat in range(setup.seats):
            # Drawn anew each time, or a good factory would stand for skill.
            manner, explores = pick(rng, _MANNERS), sim.round == 1 and rng.random() < _EXPLORES
            sim.act(
                seat,
                pick(rng, choices(sim.holdings[seat], sim.row, sim.left, FREE)[:6])
                if explores
                else sim.choose(seat, manner, luck=rng.random()),
            )
        if not sim.left:
            break
        seen.append(sim.copy())
        sim.next_round()
    return Episode(*features(seen), np.array(sim.outlooks(), np.float32))
