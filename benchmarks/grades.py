"""Whether grades can be trusted, and what they cost.

    python benchmarks/grades.py order boss --games 1000 --processes 2 --keep DIR
    python benchmarks/grades.py planted furnace --plants 600
    python benchmarks/grades.py expert boss --games 8
    python benchmarks/grades.py cost boss --games 3

order    Mixed tables of the trial players. Does net loss a game order them as a long tournament on other
         seeds does?
planted  A random legal move takes the place of a bot's. Play-outs to the end of the game, which use no
         learned value, say what it costs. How many of those that cost 10 or more are flagged?
expert   How many of `expert`'s own moves are flagged, at mixed tables?
cost     The CPU time to grade a default game of four bots, from its file to the file of its grades.
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from random import Random
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
from mixed_tables import (
    SEATS,
    agreement,
    parser_with_tournament,
    placing_of,
    setup_of,
    steps_of,
    table_of,
    tournament,
)
from players import bot, field
from strength import count, in_processes

import arena
from arena.agents.agent import Observation
from arena.analysis.ratings.jackknife import SHARE, Estimate, mean
from arena.engine.answer import Move
from arena.engine.setup import Setup
from arena.grading.decision import DEFAULT_EFFORT, grade_decision
from arena.grading.match import net_loss_a_game
from arena.grading.play_outs import reference_for
from arena.grading.run import grade_files
from arena.record.grades import find_grades
from arena.registry import find_game

FIRST_SEED = 3_000_000  # nothing was trained or tuned on these
DEAR = 10
PLAIN_BOTS = {
    "boss": ["fair", "greedy", "hardball", "conceder", "grudge", "bluffer"],
    "furnace": ["fair", "greedy", "bluffer", "extractor"],
}
_LONG_WORLDS = (range(12), range(100, 148), range(1000, 1256))  # the last alone measures without bias


class Made(NamedTuple):
    seed: int
    player: str
    observation: Observation
    move: Move


def decisions(setup: Setup, table: Sequence[str], seed: int) -> Iterator[Made]:
    players = [field(setup.game).get(name) or bot(setup.game, name) for name in table]
    for _, answered in steps_of(setup, seed, players):
        for seen, answer in answered:
            if seen.view["decision"] != "talk" or seen.view["options"]["trading"]:
                known = replace(seen, events=list(seen.events))
                yield Made(seed, table[seen.view["seat"]], known, answer.move)


def shown(estimate: Estimate, form: str) -> str:
    ends = "no interval" if estimate.low is None else f"{estimate.low:{form}} to {estimate.high:{form}}"
    return f"{estimate.value:{form}} ({ends})"


def _net_losses(game_id: str, effort: int, seed: int) -> list[tuple[str, int, float]]:
    """Each seat's in one game. A hinted move's search ends after one round, which is all that this needs."""
    setup = setup_of(game_id, seed)
    reference, table = reference_for(setup), table_of(game_id, "trial", seed)
    sums = dict.fromkeys(table, 0.0)
    for _, name, seen, move in decisions(setup, table, seed):
        moves = reference.candidates(seen)
        if move != moves[0] and (grade := grade_decision(reference, seen, move, effort, len(moves) > 1)):
            sums[name] += grade.net_loss
    return [(name, seed, net_loss_a_game(game_id, sums[name])) for name in table]


def order(setup: Setup, given: argparse.Namespace) -> None:
    truth, nets = tournament(setup.game, given), defaultdict(list)
    seeds = range(given.first_seed, given.first_seed + given.games)
    games = in_processes(partial(_net_losses, setup.game, given.effort), seeds, given.processes)
    for name, seed, net in chain(*games):
        nets[name].append((seed, net))
    for name in (name for name in truth if name in nets):
        print(f"{name:30} placing {placing_of(truth[name]):.1f}, net loss {shown(mean(nets[name]), '.1f')}")
    print(agreement(setup.game, truth, nets, lambda rows: -fmean(net for _, net in rows)))


def positions(setup: Setup, first_seed: int) -> Iterator[Made]:
    """A few decisions from each of many games of the plain bots."""
    rng = Random(first_seed)
    for seed in range(first_seed, 2 * first_seed):
        yield from rng.sample(list(decisions(setup, rng.choices(PLAIN_BOTS[setup.game], k=SEATS), seed)), 6)


def dear_plants(setup: Setup, first_seed: int, tries: int) -> list[Made]:
    """Random moves that cost 10 or more against the bot's own, in a few worlds and again in many others."""
    game, to_the_end, found = find_game(setup.game), reference_for(setup), []
    to_the_end.learned = False
    plants = (
        (made, plant)
        for made in positions(setup, first_seed)
        if (plant := game.sample_move(made.observation.view, Random(made.observation.seed))) != made.move
    )
    for made, plant in islice(plants, tries):
        seen = made.observation
        results = (to_the_end.play_out(seen, [plant, made.move], each).placing for each in _LONG_WORLDS)
        if all(np.diff(each[..., seen.view["seat"]]).mean() >= DEAR for each in results):
            found.append(made._replace(move=plant))
    return found


def planted(setup: Setup, given: argparse.Namespace) -> None:
    reference, flagged = reference_for(setup), []
    for seed, _, seen, move in dear_plants(setup, given.first_seed, given.plants):
        grade = grade_decision(reference, seen, move, given.effort)
        flagged.append((seed, bool(grade and grade.label != "fine")))
    share = shown(mean(flagged, SHARE), ".1%")
    print(f"{len(flagged)} of {given.plants} planted moves cost {DEAR} or more; flagged: {share}")


def experts_own(setup: Setup, given: argparse.Namespace) -> None:
    reference, flagged, rng = reference_for(setup), [], Random(given.first_seed)
    for seed in range(given.first_seed, given.first_seed + given.games):
        table = rng.sample(PLAIN_BOTS[setup.game], SEATS - 1)
        table.insert(seed % SEATS, "expert")
        for _, player, seen, move in decisions(setup, table, seed):
            if player == "expert" and (grade := grade_decision(reference, seen, move, given.effort)):
                flagged.append((seed, grade.label != "fine"))
    print(f"{len(flagged)} decisions of expert; flagged: {shown(mean(flagged, SHARE), '.1%')}")


def cost(setup: Setup, given: argparse.Namespace) -> None:
    with TemporaryDirectory() as folder:
        for seed in range(given.first_seed, given.first_seed + given.games):
            path = Path(folder, f"{seed}.jsonl")
            transcript = arena.play(setup.game, PLAIN_BOTS[setup.game][:SEATS], seed=seed, out=path)
            started = time.process_time()
            grade_files([path], given.effort, workers=1)
            seconds, grades = time.process_time() - started, find_grades(transcript).grades
            print(f"seed {seed}: {len(grades.grades)} decisions graded in {seconds:.1f} CPU s", flush=True)


MEASURES = {"order": order, "planted": planted, "expert": experts_own, "cost": cost}


def main() -> None:
    parser = parser_with_tournament(__doc__)
    parser.add_argument("measure", choices=MEASURES)
    parser.add_argument("game", choices=PLAIN_BOTS)
    parser.add_argument("--games", type=count, default=8)
    parser.add_argument("--plants", type=count, default=300)
    parser.add_argument("--effort", type=count, default=DEFAULT_EFFORT)
    parser.add_argument("--first-seed", type=int, default=FIRST_SEED)
    given = parser.parse_args()
    MEASURES[given.measure](find_game(given.game).setup(SEATS), given)


if __name__ == "__main__":
    main()
