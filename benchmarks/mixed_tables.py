"""A long tournament of all the trial players: the truth that the grades and the bench are held to.

python benchmarks/mixed_tables.py boss --processes 2 --keep DIR
"""

import argparse
import pickle
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from random import Random
from statistics import fmean, stdev
from typing import Any, NamedTuple

import numpy as np
from players import Policy, field
from strength import count, in_processes

from arena.agents.agent import Observation
from arena.engine.answer import Answer
from arena.engine.chance import derive_seed
from arena.engine.setup import Setup
from arena.engine.state import State
from arena.grading.reference import placings
from arena.registry import find_game

FIRST_SEED = 5_000_000
SEATS = 4
GAMES = {"boss": 16_000, "furnace": 24_000}
_SEATS_SEARCH = 0.15  # as often as any other player, since it costs as much as ten tables of them


class Block(NamedTuple):
    """One player's means over one seed, played once in each seat."""

    placing: float
    decisions: float


Truth = dict[str, list[Block]]
Step = tuple[State, list[tuple[Observation, Answer]]]


def steps_of(setup: Setup, seed: int, players: Sequence[Policy]) -> Iterator[Step]:
    """Before each step, with its answers, and once more at the end. It writes no transcript, to be quick.

    The state and the observations' events change as the game goes on.
    """
    state = find_game(setup.game).new_state(setup, seed)
    seen: list[list[dict]] = [[] for _ in players]
    events = state.take_events()
    while decision := state.decision():
        for data, audience in events:
            event = {**data, "step": max(0, state.step - 1)}
            for seat in range(setup.seats) if audience is None else audience:
                seen[seat].append(event)
        asked = {
            seat: Observation(state.view(seat), seen[seat], "", derive_seed(seed, seat, state.step))
            for seat in decision.seats
        }
        answers = {seat: players[seat](observation) for seat, observation in asked.items()}
        yield state, list(zip(asked.values(), answers.values(), strict=True))
        events = state.apply(answers)
    yield state, []


def table_of(game_id: str, drawn: bool, seed: int) -> list[str]:
    rng = Random(f"table {seed}")
    names = [name for name in field(game_id, drawn) if name != "search" or rng.random() < _SEATS_SEARCH]
    return rng.sample(names, SEATS)


def _block(game_id: str, drawn: bool, seed: int) -> dict[str, Block]:
    setup, players, table = (
        find_game(game_id).setup(SEATS),
        field(game_id, drawn),
        table_of(game_id, drawn, seed),
    )
    sums = {name: np.zeros(2) for name in table}
    for turn in range(SEATS):
        seated = table[turn:] + table[:turn]
        for state, answered in steps_of(setup, seed, [players[name] for name in seated]):
            for observation, _ in answered:
                sums[seated[observation.view["seat"]]][1] += 1
            if result := state.result():
                for name, placing in zip(seated, placings(result.scores), strict=True):
                    sums[name][0] += placing
    return {name: Block(*(each / SEATS).tolist()) for name, each in sums.items()}


def kept(folder: Path | None, name: str, measure: Callable[[], Any]) -> Any:
    if folder is None:
        return measure()
    if not (path := folder / f"{name}.pickle").exists():
        path.write_bytes(pickle.dumps(measure()))
    return pickle.loads(path.read_bytes())


def tournament(game_id: str, given: argparse.Namespace, drawn: bool = False) -> Truth:
    games = given.tournament or GAMES[game_id] * (2 if drawn else 3) // 3  # the drawn players are fewer

    def play() -> dict[str, list[tuple[float, float]]]:
        seeds, found = range(FIRST_SEED, FIRST_SEED + games // SEATS), defaultdict(list)
        for block in in_processes(partial(_block, game_id, drawn), seeds, given.processes):
            for name, own in block.items():
                found[name].append(tuple(own))
        return found

    rows = kept(given.keep, f"{game_id}{'-drawn' * drawn}-tournament-{games}", play)
    truth = {name: [Block(*row) for row in own] for name, own in rows.items()}
    return dict(sorted(truth.items(), key=lambda item: -placing_of(item[1])))


def placing_of(blocks: Sequence[Block]) -> float:
    return fmean(block.placing for block in blocks)


def margin_of(values: Sequence[float]) -> float:
    return 1.96 * stdev(values) / len(values) ** 0.5


def rank_correlation(first: Sequence[float], second: Sequence[float]) -> float:
    return float(np.corrcoef(placings(first), placings(second))[0, 1])


def agreement(
    game_id: str, truth: Truth, found: Mapping[str, Sequence], figure: Callable[[Any], float]
) -> str:
    """How a figure of each player's rows orders the players. Resampling adds noise, so it reads low."""

    def correlation(names: Sequence[str], rng: Random | None = None) -> float:
        def drawn(rows: Sequence) -> Sequence:
            return rng.choices(rows, k=len(rows)) if rng else rows

        return rank_correlation(
            [placing_of(drawn(truth[name])) for name in names], [figure(drawn(found[name])) for name in names]
        )

    names, rng = list(found), Random(0)
    low, high = np.percentile([correlation(names, rng) for _ in range(200)], [2.5, 97.5])
    spread = f"resampled, {low:.2f} to {high:.2f}"
    return f"{len(names)} players: rank correlation {correlation(names):.3f} ({spread})"


def parser_with_tournament(about: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=about, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tournament", type=count, metavar="GAMES", help=f"its length (default {GAMES})")
    parser.add_argument("--processes", type=count, default=1)
    parser.add_argument("--keep", type=Path, help="a folder in which long results are kept and found again")
    return parser


def main() -> None:
    parser = parser_with_tournament(__doc__)
    parser.add_argument("game", choices=GAMES)
    parser.add_argument("--drawn", action="store_true", help="seat the players whose habits are drawn by lot")
    given = parser.parse_args()
    for name, blocks in tournament(given.game, given, given.drawn).items():
        margin, decisions = margin_of([each.placing for each in blocks]), fmean(each[1] for each in blocks)
        print(f"{name:30} placing {placing_of(blocks):.1f} ± {margin:.1f}, {decisions:.0f} decisions a game")


if __name__ == "__main__":
    main()
