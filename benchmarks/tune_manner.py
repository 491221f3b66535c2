"""Looks for better numbers for `OWN`, the way that the reference for I'm the Boss! plays on in a play-out.

    python benchmarks/tune_manner.py

Each change is tried in the same single turns against the same mixed rivals, and judged by the learned
value. It prints the best found: copy that into arena/games/boss/bots/value/manners.py, and train again.
"""

import argparse
from dataclasses import fields, replace
from random import Random

import numpy as np

from arena.engine.boss.game import BOSS
from arena.games.boss.bots.value.deal_policy import Policy, later_turns
from arena.games.boss.bots.value.manners import OWN, RIVALS, Manner, traits_of
from arena.games.boss.bots.value.reference import BossReference
from arena.games.boss.bots.value.simulator import Simulator
from arena.games.boss.bots.value.translate import simulator_of

# The start of each of its turns, the seat being tuned, and every seat's manner.
Game = tuple[list[Simulator], int, list[Manner]]

_SURE = 1.5  # standard errors by which a change must gain


def some_game(reference: BossReference, own: Manner, rng: Random) -> Game:
    sim = simulator_of(reference.rules, BOSS.new_state(reference.setup, rng.randrange(1_000_000)))
    seat = rng.randrange(len(sim.money))
    manners = [own if each == seat else rng.choice(rng.choice([RIVALS, RIVALS[:12]])) for each in range(4)]
    return [start.copy() for start in later_turns(sim, manners, rng)], seat, manners


def placings_with(reference: BossReference, own: Manner, games: list[Game]) -> np.ndarray:
    """After each turn, if the seat plays that one turn in this manner."""
    found = []
    for starts, seat, manners in games:
        ends = [start.copy() for start in starts]
        for sim in ends:
            Policy(sim, [*manners[:seat], own, *manners[seat + 1 :]]).finish_turn(sim)
        found.append(reference.prospects(ends, traits_of(manners)).placing[:, seat])
    return np.concatenate(found)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--games", type=int, default=150, help="that the turns of a sweep come from")
    parser.add_argument("--sweeps", type=int, default=3)
    given = parser.parse_args()
    reference, own, rng = BossReference(BOSS.setup(4)), OWN, Random(0)
    for _ in range(given.sweeps):
        games = [some_game(reference, own, rng) for _ in range(given.games)]
        best = placings_with(reference, own, games)
        for name in [item.name for item in fields(Manner) if item.type is float]:
            for direction in rng.sample([1, -1], 2):
                before = own
                while (number := round(getattr(own, name) * 1.2**direction + 0.05 * direction, 2)) >= 0:
                    tried = placings_with(reference, changed := replace(own, **{name: number}), games)
                    gains = tried - best
                    if gains.mean() <= _SURE * gains.std() / len(gains) ** 0.5:
                        break
                    own, best = changed, tried
                    print(f"{name} {number}: {gains.sum() / given.games:+.1f} placing a game", flush=True)
                if own != before:
                    break
        print(own, flush=True)


if __name__ == "__main__":
    main()
