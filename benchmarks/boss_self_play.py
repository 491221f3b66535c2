"""Whole games in the simulator of I'm the Boss!, for train_value.py to learn from."""

from dataclasses import replace
from random import Random

import numpy as np
from episodes import Episode, Turns

from arena.engine.boss.game import BOSS
from arena.engine.chance import SEED_LIMIT, below, pick
from arena.games.boss.bots import style
from arena.games.boss.bots.value.deal_policy import Policy, later_turns
from arena.games.boss.bots.value.features import features, snapshot
from arena.games.boss.bots.value.manners import OWN, Manner, manner_of, random_manner, traits_of
from arena.games.boss.bots.value.position import Rules
from arena.games.boss.bots.value.translate import simulator_of

GAMES = 80_000
UNIT = 10  # millions

_FAIR = Manner()
_HASTY = tuple(replace(_FAIR, patience=patience) for patience in (0, 1, 1, 2.5))
_FAMILIAR = (
    *[_FAIR] * 20,
    *[OWN] * 6,
    *_HASTY,
    *map(manner_of, (style.GREEDY, style.SHARP, style.HARDBALL, style.CONCEDER, style.SLY)),
)
_STRANGERS = 0.25  # the share of seats with a manner of their own
_WITH_HABITS = 0.4  # the share of games in which some seats play otherwise, to reach other positions


def _table(rng: Random) -> tuple[int, dict[str, int]]:
    """Mostly the usual game, and now and then each option that changes what a position is worth."""
    seats = pick(rng, (3, 3, 4, 4, 4, 4, 4, 5, 6))
    odd = {
        "deals": (0.35, 14), "max_rounds": (0.1, 6), "max_turns": (0.05, 50), "max_idle_turns": (0.04, 12),
        "boards_each": (0.5 * (seats == 3), 2),
    }  # fmt: skip
    return seats, {name: 1 + below(rng, most) for name, (often, most) in odd.items() if rng.random() < often}


def _manner(rng: Random) -> Manner:
    if rng.random() < _STRANGERS:
        return replace(random_manner(rng), patience=7 * rng.random())
    return pick(rng, _FAMILIAR)


def _habit(rng: Random) -> Manner:
    """`fair`, with one side of its play changed by any amount."""
    size = rng.random()
    return pick(
        rng,
        (
            Manner(first_ask=3 * size, last_ask=3 * size),
            Manner(first_ask=2 + 4 * size, last_ask=2 + 4 * size),
            Manner(first_bid=size, last_bid=size, ceiling=1.5 * size),
            Manner(patience=4 * size, good_space=2.5 * size),
            Manner(patience=5 + 15 * size),
            Manner(thrift=3 * size, travel_worth=size / 4, stop_worth=1.5 * size),
            Manner(spares=-1) if size < 0.5 else Manner(thrift=30, travel_worth=3),
        ),
    )


def training_game(seed: str) -> Episode | Turns:
    rng = Random(seed)
    setup = BOSS.setup(*_table(rng))
    sim = simulator_of(Rules(setup), BOSS.new_state(setup, below(rng, SEED_LIMIT)))
    manners = [_manner(rng) for _ in sim.money]
    traits = traits_of(manners)
    if rng.random() >= _WITH_HABITS:
        seen = [snapshot(each) for each in later_turns(sim, manners, rng)]
        return Episode(*features(sim.rules, seen, traits), np.array(sim.money, np.float32))
    starts, ends = [], []
    for each in later_turns(sim, [_habit(rng) if below(rng, 2) else manner for manner in manners], rng):
        starts.append(snapshot(each))
        ends.append(each.copy())
        Policy(each, manners).finish_turn(ends[-1])
    return Turns(
        *features(sim.rules, starts, traits),
        *features(sim.rules, list(map(snapshot, ends)), traits),
        np.array([end.ends_on / 6 for end in ends], np.float32),
    )
