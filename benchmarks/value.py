"""How well the learned value is calibrated.

    python benchmarks/value.py boss --games 1000

It seats only players that the value was not trained on, at tables of every size and length. It exits 1 if
any tenth of the value's range is more than 5 points from the placing that followed.
"""

import sys
from functools import partial
from random import Random

import exploits
import furnace_exploits
import numpy as np
from mixed_tables import steps_of
from players import Policy, sometimes
from strength import run_parser

from arena.agents.scripted import RANDOM, bots_of
from arena.grading.play_outs import reference_for
from arena.grading.reference import placings
from arena.registry import find_game

MOST_ERROR = 5
_LENGTHS = {"boss": ("deals", (15, 15, 15, 3, 6, 10)), "furnace": ("rounds", (4, 4, 4, 2, 3, 6))}
_VALUED = {"boss": 0.04, "furnace": 0.1}  # the share of steps


def strangers(game: str) -> list[list[Policy]]:
    """In three groups: characters, simple tricks, and bots that make some moves at random."""
    bots = bots_of(game)
    if game == "boss":
        tricks = [exploits.Trickster(name).answer for name in exploits.TRICKS]
    else:
        tricks = [furnace_exploits.Trickster(name).answer for name in furnace_exploits.TRICKS]
    characters = [bots[name].act for name in ("grudge", "bluffer", "diplomat", "liar")]
    slipping = [
        partial(sometimes, often, RANDOM.act, bots[name].act)
        for name in ("fair", "greedy")
        for often in (0.02, 0.05, 0.1, 0.2)
    ]
    return [[*characters, partial(bots["search"].act, simulations=16)], tricks, slipping]


def calibration(game: str, seeds: range) -> int:
    groups, (option, lengths) = strangers(game), _LENGTHS[game]
    counts, totals = np.zeros((len(seeds), 10)), np.zeros((2, len(seeds), 10))  # by game and tenth
    for number, seed in enumerate(seeds):
        rng = Random(f"calibration {seed}")
        seats = rng.choice([4, *find_game(game).seat_counts])
        setup = find_game(game).setup(seats, {option: rng.choice(lengths)})
        reference, values = reference_for(setup), []
        for state, _ in steps_of(setup, seed, [rng.choice(rng.choice(groups)) for _ in range(seats)]):
            if state.decision() and rng.random() < _VALUED[game]:
                values.append(reference.value(state).placing)
        final = placings(state.result().scores)
        for value in values:
            tenths = np.minimum(value // 10, 9).astype(int)
            for table, amounts in ((counts, 1), (totals[0], value), (totals[1], final)):
                np.add.at(table[number], tenths, amounts)
    valued = counts.sum(axis=0).clip(1)
    said, true = totals.sum(axis=1) / valued
    # Positions of one game share its result, so the error is taken over games.
    margins = 1.96 * np.sqrt(((totals[1] - totals[0] - (true - said) * counts) ** 2).sum(axis=0)) / valued
    print(f"{game}, {len(seeds)} games\nvalue    seats valued  mean value  true placing")
    for tenth in range(10):
        row = f"{valued[tenth]:12.0f}  {said[tenth]:10.1f}  {true[tenth]:6.1f} ± {margins[tenth]:.1f}"
        print(f"{10 * tenth:2} to {10 * tenth + 10:<3}{row}")
    return int(abs(true - said).max() > MOST_ERROR)


if __name__ == "__main__":
    parser = run_parser(__doc__, games=1000)
    parser.add_argument("game", choices=list(_LENGTHS))
    given = parser.parse_args()
    sys.exit(calibration(given.game, range(given.first_seed, given.first_seed + given.games)))
