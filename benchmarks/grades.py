"""Whether grades can be trusted, and what they cost.

    python benchmarks/grades.py order boss --games 4000 --decisions 300
    python benchmarks/grades.py planted furnace --decisions 600
    python benchmarks/grades.py expert boss --games 8
    python benchmarks/grades.py cost boss --games 3

order    Mixed tables of bots, tricks and bots that sometimes move at random. Does mean loss, over a sample
         of each player's decisions, order the players as their placing in whole games does?
planted  A random legal move takes the place of a bot's. Play-outs to the end of the game, which use no
         learned value, say what it costs. How many of those that cost 10 or more are flagged?
expert   How many of `expert`'s own moves are flagged, at mixed tables?
cost     The CPU time to grade a default game of four bots, from its file to the file of its grades.
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from random import Random
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import NamedTuple

import exploits
import furnace_exploits
import numpy as np
from strength import count

import arena
from arena.agents.agent import Observation
from arena.agents.scripted import bots_of
from arena.analysis.ratings.jackknife import SHARE, Estimate, mean
from arena.grading.decision import DEFAULT_EFFORT, grade_decision
from arena.grading.play_outs import reference_for
from arena.grading.reference import placings
from arena.grading.run import grade_files
from arena.record.grades import find_grades
from arena.registry import find_game
from engine.answer import Answer, Move
from engine.chance import derive_seed
from engine.setup import Setup

FIRST_SEED = 3_000_000  # nothing was trained or tuned on these
SEATS = 4
DEAR = 10
_TRICKSTERS = {"boss": exploits.Trickster, "furnace": furnace_exploits.Trickster}
_DECISIONS_TO_ONE_GRADED = 4
_LONG_WORLDS = (range(12), range(100, 148), range(1000, 1256))  # the last alone measures without bias

# One of each kind of play. Without trading, Furnace's other bots and tricks make the same moves as `fair`.
BOTS = {
    "boss": ["fair", "greedy", "hardball", "conceder", "grudge", "bluffer", "random"],
    "furnace": ["fair", "greedy", "bluffer", "extractor", "random"],
}
TRICKS = {
    "boss": list(exploits.TRICKS)[1::3],
    "furnace": ["claim the row", "take what others name"],
}
_FAIR_AT_RANDOM = [("fair", share) for share in (2, 5, 10, 15, 20)]
AT_RANDOM = {"boss": _FAIR_AT_RANDOM, "furnace": [*_FAIR_AT_RANDOM, ("bluffer", 20)]}

Policy = Callable[[Observation], Answer]


class Made(NamedTuple):
    seed: int
    player: str
    observation: Observation
    move: Move


def bot(game_id: str, name: str) -> Policy:
    found = bots_of(game_id)[name]
    return found.act if found.simulations is None else lambda seen: found.act(seen, found.simulations)


def only_talk(observation: Observation) -> bool:
    """Half of Furnace's decisions. Without trading they hold no real choice, and get no grade."""
    return observation.view["decision"] == "talk"


def sometimes(share: float, odd: Policy, usual: Policy, observation: Observation) -> Answer:
    is_odd = Random(f"odd {observation.seed}").random() < share and not only_talk(observation)
    return (odd if is_odd else usual)(observation)


def field(game_id: str, tricks: Mapping[str, list[str]] = TRICKS) -> dict[str, Policy]:
    players = {name: bot(game_id, name) for name in BOTS[game_id]}
    players |= {name: _TRICKSTERS[game_id](name).answer for name in tricks[game_id]}
    for name, share in AT_RANDOM[game_id]:
        players[f"{name}, {share}% random"] = partial(
            sometimes, share / 100, players["random"], players[name]
        )
    return players


def play(
    setup: Setup, table: Sequence[str], players: Mapping[str, Policy], seed: int, keep: bool = True
) -> tuple[list[Made], list[float]]:
    """Every decision of one game, and the seats' placings. It writes no transcript, to be quick."""
    state, made = find_game(setup.game).new_state(setup, seed), []
    seen: list[list[dict]] = [[] for _ in table]
    events = state.take_events()
    while decision := state.decision():
        for data, audience in events:
            event = {**data, "step": max(0, state.step - 1)}
            for seat in range(SEATS) if audience is None else audience:
                seen[seat].append(event)
        answers = {}
        for seat in decision.seats:
            known = seen[seat].copy() if keep else seen[seat]
            observation = Observation(state.view(seat), known, "", derive_seed(seed, seat, state.step))
            answers[seat] = players[table[seat]](observation)
            if keep and not only_talk(observation):
                made.append(Made(seed, table[seat], observation, answers[seat].move))
        events = state.apply(answers)
    return made, placings(state.result().scores).tolist()


def mixed_games(setup: Setup, seeds: range, decisions: int) -> tuple[dict[str, list], list[Made]]:
    """Each player's seeds and placings, and an even sample of its decisions in the first of those games."""
    players, rng = field(setup.game), Random(seeds.start)
    results, choices = defaultdict(list), defaultdict(list)
    for seed in seeds:
        table = rng.sample(list(players), SEATS)
        keep = any(len(choices[name]) < _DECISIONS_TO_ONE_GRADED * decisions for name in table)
        made, placing = play(setup, table, players, seed, keep)
        for name, own in zip(table, placing, strict=True):
            results[name].append((seed, own))
        for each in made:
            choices[each.player].append(each)
    return results, [each for own in choices.values() for each in rng.sample(own, min(decisions, len(own)))]


def rank_correlation(first: Sequence[float], second: Sequence[float]) -> float:
    return float(np.corrcoef(placings(first), placings(second))[0, 1])


def shown(estimate: Estimate, form: str) -> str:
    ends = "no interval" if estimate.low is None else f"{estimate.low:{form}} to {estimate.high:{form}}"
    return f"{estimate.value:{form}} ({ends})"


def order(setup: Setup, given: argparse.Namespace) -> None:
    results, sample = mixed_games(
        setup, range(given.first_seed, given.first_seed + given.games), given.decisions
    )
    compare(setup, results, sample, given.effort)


def compare(setup: Setup, results: Mapping[str, list], sample: Sequence[Made], effort: int) -> None:
    reference, losses = reference_for(setup), defaultdict(list)
    for each in sample:
        if grade := grade_decision(reference, each.observation, each.move, effort):
            losses[each.player].append((each.seed, grade.loss))
    names = sorted(results, key=lambda name: -mean(results[name]).value)
    for name in names:
        print(
            f"{name:28} placing {shown(mean(results[name]), '.1f')}, loss {shown(mean(losses[name]), '.2f')}"
        )

    def correlation(draw: Callable[[list], list]) -> float:
        true, lost = (
            [fmean(value for _, value in draw(of[name])) for name in names] for of in (results, losses)
        )
        return -rank_correlation(true, lost)

    rng = Random(0)
    low, high = np.percentile(
        [correlation(lambda rows: rng.choices(rows, k=len(rows))) for _ in range(200)], [2.5, 97.5]
    )
    print(
        f"{len(names)} players: rank correlation {correlation(list):.3f}; resampled, {low:.2f} to {high:.2f}"
    )


def positions(setup: Setup, first_seed: int) -> Iterator[Made]:
    """A few decisions from each of many games of the plain bots."""
    players, rng = field(setup.game), Random(first_seed)
    plain = [name for name in BOTS[setup.game] if name != "random"]
    for seed in range(first_seed, 2 * first_seed):
        yield from rng.sample(play(setup, rng.choices(plain, k=SEATS), players, seed)[0], 6)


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
    for seed, _, seen, move in dear_plants(setup, given.first_seed, given.decisions):
        grade = grade_decision(reference, seen, move, given.effort)
        flagged.append((seed, bool(grade and grade.label != "fine")))
    share = shown(mean(flagged, SHARE), ".1%")
    print(f"{len(flagged)} of {given.decisions} planted moves cost {DEAR} or more; flagged: {share}")


def experts_own(setup: Setup, given: argparse.Namespace) -> None:
    players, reference = {**field(setup.game), "expert": bot(setup.game, "expert")}, reference_for(setup)
    flagged, rng = [], Random(given.first_seed)
    for seed in range(given.first_seed, given.first_seed + given.games):
        table = rng.sample([name for name in BOTS[setup.game] if name != "random"], SEATS - 1)
        table.insert(seed % SEATS, "expert")
        for _, player, seen, move in play(setup, table, players, seed)[0]:
            if player == "expert" and (grade := grade_decision(reference, seen, move, given.effort)):
                flagged.append((seed, grade.label != "fine"))
    print(f"{len(flagged)} decisions of expert; flagged: {shown(mean(flagged, SHARE), '.1%')}")


def cost(setup: Setup, given: argparse.Namespace) -> None:
    with TemporaryDirectory() as folder:
        for seed in range(given.first_seed, given.first_seed + given.games):
            path = Path(folder, f"{seed}.jsonl")
            transcript = arena.play(setup.game, BOTS[setup.game][:SEATS], seed=seed, out=path)
            started = time.process_time()
            grade_files([path], given.effort, workers=1)
            seconds, grades = time.process_time() - started, find_grades(transcript).grades
            print(f"seed {seed}: {len(grades.grades)} decisions graded in {seconds:.1f} CPU s", flush=True)


MEASURES = {"order": order, "planted": planted, "expert": experts_own, "cost": cost}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("measure", choices=MEASURES)
    parser.add_argument("game", choices=BOTS)
    parser.add_argument("--games", type=count, default=8)
    parser.add_argument("--decisions", type=count, default=300, help="of each player, or moves to plant")
    parser.add_argument("--effort", type=count, default=DEFAULT_EFFORT)
    parser.add_argument("--first-seed", type=int, default=FIRST_SEED)
    given = parser.parse_args()
    MEASURES[given.measure](find_game(given.game).setup(SEATS), given)


if __name__ == "__main__":
    main()
