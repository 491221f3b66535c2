"""Whole games in the simulator: to learn from, and to value positions where nothing was learned."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from random import Random

import numpy as np

from arena.games.boss.bots.value.deal_policy import Policy
from arena.games.boss.bots.value.features import features, snapshot
from arena.games.boss.bots.value.manners import OWN, RIVALS, Manner
from arena.games.boss.bots.value.position import Rules
from arena.games.boss.bots.value.simulator import Simulator
from arena.games.boss.bots.value.translate import simulator_of
from arena.grading.network import Episode
from engine.boss.game import BOSS
from engine.chance import SEED_LIMIT, below, pick

GAMES = 70_000
UNIT = 10  # millions

# Every seat draws one anew for each turn. With lasting manners, cards and money would stand for skill.
_SOUND = (*[Manner()] * 20, *[OWN] * 8, *RIVALS[::8])
# Some games begin with lasting habits, which lead to other positions. Those turns are not learned from.
_HABITS = (
    *RIVALS[::4],
    *[replace(OWN, patience=0, good_space=0), Manner(patience=20), Manner(thrift=20)] * 3,
    *[Manner(first_ask=3, last_ask=3), Manner(thrift=0.5, travel_worth=0, stop_worth=0)] * 3,
)
_MOST_TURNS_OF_HABIT = 24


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
    habits, first = [pick(rng, _HABITS) for _ in sim.money], below(rng, 2) * below(rng, _MOST_TURNS_OF_HABIT)

    def manners() -> list[Manner]:
        return habits if sim.turn < first else [pick(rng, _SOUND) for _ in sim.money]

    seen = [(each.turn, snapshot(each)) for each in later_turns(sim, manners, rng)]
    learned = [position for turn, position in seen if turn >= first] or [seen[-1][1]]
    return Episode(*features(sim.rules, learned), np.array(sim.money, np.float32))
