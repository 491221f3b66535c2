"""How well the learned value is calibrated, and how fast play-outs are.

    python benchmarks/value.py calibration boss --games 1500
    python benchmarks/value.py speed furnace --games 40 --against FIRST_RELEASE/bin/python

`calibration` seats only players that the value was not trained on, at tables of every size and length. It
exits 1 if any tenth of the value's range is more than 5 points from the placing that followed.

`speed` times the play-outs of the first release's `search` and of the reference in turn, on the same moves of
the same decisions. Each is charged for inventing its worlds and for valuing where they end.
"""

import json
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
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
_WORLDS = 16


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


def speed(game: str, seeds: range, first_release: str) -> int:
    setup, fair = find_game(game).setup(4), bots_of(game)["fair"].act
    seconds, play_outs = np.zeros((len(seeds), 2)), 0
    command = [first_release, "-I", Path(__file__).with_name("search_play_outs.py")]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as search:
        for number, seed in enumerate(seeds):
            for seen, _ in (each for _, answered in steps_of(setup, seed, [fair] * 4) for each in answered):
                print(json.dumps([seen.view, seen.events, _WORLDS]), file=search.stdin, flush=True)
                tried, theirs = json.loads(search.stdout.readline())
                if len(moves := [find_game(game).read_move(move) for move in tried]) > 1:
                    started = time.process_time()
                    reference_for(setup).play_out(seen, moves, range(_WORLDS))
                    seconds[number] += theirs, time.process_time() - started
                    play_outs += _WORLDS * len(moves)
    (old, new), ratios = 1e6 * seconds.sum(axis=0) / play_outs, seconds[:, 0] / seconds[:, 1]
    print(
        f"{game}, {play_outs} play-outs: search {old:.0f} CPU microseconds each, the reference {new:.0f}; "
        f"{old / new:.1f} times as fast ({ratios.min():.1f} to {ratios.max():.1f} by game)"
    )
    return int(old < 2 * new)


if __name__ == "__main__":
    parser = run_parser(__doc__, games=10)
    parser.add_argument("measure", choices=["calibration", "speed"])
    parser.add_argument("game", choices=list(_LENGTHS))
    parser.add_argument("--against", metavar="PYTHON", help="for `speed`: that of the first release")
    given = parser.parse_args()
    seeds = range(given.first_seed, given.first_seed + given.games)
    if given.measure == "speed" and not given.against:
        parser.error("speed needs --against")
    sys.exit(
        speed(given.game, seeds, given.against)
        if given.measure == "speed"
        else calibration(given.game, seeds)
    )
