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
from players import FAMILIES, STRONG, Group, Policy, field
from strength import count, in_processes

from arena.agents.agent import Observation
from arena.engine.answer import Answer
from arena.engine.chance import derive_seed
from arena.engine.setup import Setup
from arena.engine.state import State
from arena.grading.reference import placings
from arena.registry import find_game

SEATS = 4
_FIRST_SEED = {"pool": 6_000_000, "trial": 7_000_000, "fresh": 9_000_000}
_GAMES = {
    "boss": {"pool": 8_800, "trial": 9_600, "fresh": 4_800},
    "furnace": {"pool": 4_800, "trial": 8_000},
}
# How often a strong player is seated, against any other. One costs as much as twenty tables of them.
_SEATS_STRONG = {"pool": 0.5, "trial": 0.5, "fresh": 0.25}
_LOT = 100  # seeds that are played, and kept, together
_SWEEPS = 8


class Block(NamedTuple):
    """One player's mean over one seed, played once in each seat."""

    placing: float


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


def table_of(game_id: str, group: Group, seed: int) -> list[str]:
    rng, families = Random(f"table {seed}"), FAMILIES[group](game_id)
    seated = [kind for kind in families if kind not in STRONG or rng.random() < _SEATS_STRONG[group]]
    return rng.sample([name for kind in seated for name in families[kind]], SEATS)


def setup_of(game_id: str, seed: int) -> Setup:
    """Every other game of Furnace has trading on, as on the bench."""
    return find_game(game_id).setup(SEATS, {"trading": True} if game_id == "furnace" and seed % 2 else {})


def _blocks(game_id: str, group: Group, first_seed: int) -> list[dict[str, float]]:
    """For each seed of a lot, each player's mean placing over the game's four rotations."""
    players, found = field(game_id, group), []
    for seed in range(first_seed, first_seed + _LOT):
        table, setup = table_of(game_id, group, seed), setup_of(game_id, seed)
        found.append(means := dict.fromkeys(table, 0.0))
        for turn in range(SEATS):
            seated = table[turn:] + table[:turn]
            *_, (state, _) = steps_of(setup, seed, [players[name] for name in seated])
            for name, placing in zip(seated, placings(state.result().scores).tolist(), strict=True):
                means[name] += placing / SEATS
    return found


def kept(folder: Path | None, name: str, measure: Callable[[], Any]) -> Any:
    if folder is None:
        return measure()
    if not (path := folder / f"{name}.pickle").exists():
        folder.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pickle.dumps(measure()))
    return pickle.loads(path.read_bytes())


def _kept_blocks(folder: Path | None, game_id: str, group: Group, first_seed: int) -> list[dict[str, float]]:
    return kept(folder, f"{game_id}-{group}-{first_seed}", partial(_blocks, game_id, group, first_seed))


def tournament(game_id: str, given: argparse.Namespace, group: Group = "trial") -> Truth:
    """Each player's blocks, best player first. A block is corrected for the strength of its rivals."""
    first, games = _FIRST_SEED[group], given.tournament or _GAMES[game_id][group]
    lots = range(first, first + games // SEATS, _LOT)
    played = in_processes(partial(_kept_blocks, given.keep, game_id, group), lots, given.processes)
    blocks, strength = [block for lot in played for block in lot], defaultdict(float)
    for _ in range(_SWEEPS):
        truth = defaultdict(list)
        for block in blocks:
            total = sum(strength[name] for name in block)
            for name, placing in block.items():
                truth[name].append(Block(placing + (total - strength[name]) / (SEATS - 1)))
        strength.update({name: placing_of(own) - 50 for name, own in truth.items()})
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
    parser.add_argument("--tournament", type=count, metavar="GAMES", help="its length, if not the usual one")
    parser.add_argument("--processes", type=count, default=1)
    parser.add_argument("--keep", type=Path, help="a folder in which long results are kept and found again")
    return parser


def main() -> None:
    parser = parser_with_tournament(__doc__)
    parser.add_argument("game", choices=_GAMES)
    parser.add_argument("--group", choices=FAMILIES, default="trial", help="which players to seat")
    given = parser.parse_args()
    for name, blocks in tournament(given.game, given, given.group).items():
        margin = margin_of([each.placing for each in blocks])
        print(f"{name:30} placing {placing_of(blocks):.1f} ± {margin:.1f} in {SEATS * len(blocks)} games")


if __name__ == "__main__":
    main()
