"""Looks for better numbers for `OWN`, the way that the reference for I'm the Boss! plays on in a play-out.

    python benchmarks/tune_manner.py

Each change is tried in the same single turns against the same mixed rivals, and judged by the learned
value. It prints the best found: copy that into arena/games/boss/bots/value/manners.py, and train again.
"""

import argparse
from dataclasses import fields, replace
from random import Random

import numpy as np

from arena.games.boss.bots.value.deal_policy import Policy
from arena.games.boss.bots.value.manners import OWN, RIVALS, Manner
from arena.games.boss.bots.value.reference import BossReference
from arena.games.boss.bots.value.self_play import later_turns
from arena.games.boss.bots.value.simulator import Simulator
from arena.games.boss.bots.value.translate import simulator_of
from engine.boss.game import BOSS

Turn = tuple[Simulator, int, list[Manner]]  # its start, the seat being tuned, and every seat's manner

_SURE = 1.5  # standard errors by which a change must gain


def some_turns(reference: BossReference, own: Manner, games: int, rng: Random) -> list[Turn]:
    turns = []
    for _ in range(games):
        sim = simulator_of(reference.rules, BOSS.new_state(reference.setup, rng.randrange(1_000_000)))
        seat = rng.randrange(len(sim.money))
        manners = [
            own if each == seat else rng.choice(rng.choice([RIVALS, RIVALS[:12]])) for each in range(4)
        ]
        turns += [(start.copy(), seat, manners) for start in later_turns(sim, manners.copy, rng)]
    return turns


def placings_with(reference: BossReference, own: Manner, turns: list[Turn]) -> np.ndarray:
    ends = [start.copy() for start, _, _ in turns]
    for sim, (_, seat, manners) in zip(ends, turns, strict=True):
        Policy(sim, [*manners[:seat], own, *manners[seat + 1 :]]).finish_turn(sim)
    return reference.prospects(ends).placing[np.arange(len(turns)), [seat for _, seat, _ in turns]]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--games", type=int, default=150, help="that the turns of a sweep come from")
    parser.add_argument("--sweeps", type=int, default=3)
    given = parser.parse_args()
    reference, own, rng = BossReference(BOSS.setup(4)), OWN, Random(0)
    for _ in range(given.sweeps):
        turns = some_turns(reference, own, given.games, rng)
        best = placings_with(reference, own, turns)
        for name in [item.name for item in fields(Manner) if item.type is float]:
            for direction in rng.sample([1, -1], 2):
                before = own
                while (number := round(getattr(own, name) * 1.2**direction + 0.05 * direction, 2)) >= 0:
                    tried = placings_with(reference, changed := replace(own, **{name: number}), turns)
                    gains = tried - best
                    if gains.mean() <= _SURE * gains.std() / len(turns) ** 0.5:
                        break
                    own, best = changed, tried
                    print(f"{name} {number}: {gains.sum() / given.games:+.1f} placing a game", flush=True)
                if own != before:
                    break
        print(own, flush=True)


if __name__ == "__main__":
    main()
