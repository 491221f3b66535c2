"""How well the learned value is calibrated, and how fast play-outs are.

    python benchmarks/value.py calibration boss --games 1500
    python benchmarks/value.py speed furnace --games 10

`calibration` seats only players that the value was not trained on, at tables of every size and length. It
exits 1 if any tenth of the value's range is more than 5 points from the placing that followed.

`speed` times the play-outs of `search` and of the reference in turn, on the same moves of the same
decisions. Each is charged for inventing its worlds and for valuing where they end.
"""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from random import Random

import exploits
import furnace_exploits
import numpy as np
from strength import run_parser

from arena.agents.agent import Observation
from arena.agents.scripted import RANDOM, bots_of
from arena.games.boss.bots.memory import styles_seen
from arena.games.boss.bots.search.candidates import candidates
from arena.games.boss.bots.search.playout import World
from arena.games.boss.bots.style import SHARP
from arena.games.furnace.bots import search
from arena.games.furnace.bots.situation import Table
from arena.grading.play_outs import reference_for
from arena.grading.reference import placings
from arena.registry import find_game
from engine.answer import Answer, Move
from engine.setup import Setup
from engine.state import State

Act = Callable[[Observation], Answer]

MOST_ERROR = 5
_LENGTHS = {"boss": ("deals", (15, 15, 15, 3, 6, 10)), "furnace": ("rounds", (4, 4, 4, 2, 3, 6))}
_VALUED = {"boss": 0.04, "furnace": 0.1}  # the share of steps
_WORLDS = 16


def steps_of(setup: Setup, seed: int, players: Sequence[Act]) -> Iterator[tuple[State, list[Observation]]]:
    """Before each step, and once more at the end."""
    state, rng = find_game(setup.game).new_state(setup, seed), Random(seed)
    seen: list[list[dict]] = [[] for _ in players]
    events = state.take_events()
    while decision := state.decision():
        for data, audience in events:
            for seat in range(setup.seats) if audience is None else audience:
                seen[seat].append({**data, "step": max(0, state.step - 1)})
        asked = [
            Observation(state.view(seat), seen[seat], "", rng.randrange(2**40)) for seat in decision.seats
        ]
        yield state, asked
        events = state.apply({each.view["seat"]: players[each.view["seat"]](each) for each in asked})
    yield state, []


def _slipping(act: Act, often: float, observation: Observation) -> Answer:
    return (RANDOM.act if Random(f"slip {observation.seed}").random() < often else act)(observation)


def strangers(game: str) -> list[list[Act]]:
    """In three groups: characters, simple tricks, and bots that make some moves at random."""
    bots = bots_of(game)
    if game == "boss":
        tricks = [exploits.Trickster(name).answer for name in exploits.TRICKS]
    else:
        tricks = [furnace_exploits.Trickster(name).answer for name in furnace_exploits.TRICKS]
    characters = [bots[name].act for name in ("grudge", "bluffer", "diplomat", "liar")]
    slipping = [
        partial(_slipping, bots[name].act, often)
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


def _boss_search(observation: Observation) -> tuple[list[Move], Callable[[], object]]:
    view, rng = observation.view, Random(0)
    moves = [move for move, _ in candidates(view, SHARP)]

    def play_out() -> None:
        styles = styles_seen(view["seats"], observation.events)
        styles[view["seat"]] = SHARP
        for _ in range(_WORLDS):
            world = World(find_game("boss").resample(view, rng), view["seat"], styles)
            for move in moves:
                world.play_out(move)

    return moves, play_out


def _furnace_search(observation: Observation) -> tuple[list[Move], Callable[[], object]]:
    table, rng = Table(observation), Random(0)
    options = table.options(table.row)[:6] if observation.view["decision"] == "plan" else ()

    def play_out() -> None:
        for _ in range(_WORLDS):
            world = find_game("furnace").resample(observation.view, rng)
            for option in options:
                search._play_out(table, world.clone(), search.Trial(option))

    return [option.move() for option in options], play_out


def speed(game: str, seeds: range) -> int:
    setup, fair = find_game(game).setup(4), bots_of(game)["fair"].act
    of_search = _boss_search if game == "boss" else _furnace_search
    seconds, play_outs = np.zeros((len(seeds), 2)), 0
    for number, seed in enumerate(seeds):
        for observation in (each for _, asked in steps_of(setup, seed, [fair] * 4) for each in asked):
            moves, play_out = of_search(observation)
            if len(moves) > 1:
                started = time.process_time()
                play_out()
                between = time.process_time()
                reference_for(setup).play_out(observation, moves, range(_WORLDS))
                seconds[number] += between - started, time.process_time() - between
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
    given = parser.parse_args()
    measure = calibration if given.measure == "calibration" else speed
    sys.exit(measure(given.game, range(given.first_seed, given.first_seed + given.games)))
