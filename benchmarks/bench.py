"""Whether the bench tells the truth, and how many decisions it saves.

    python benchmarks/bench.py try --processes 2 --keep DIR
    python benchmarks/bench.py write --processes 2

`try` has players whom the marks were not fitted on play a long tournament, and answer the public suite
at `large`. It prints how well the two agree, and exits 1 if a target is missed. `write` draws the
public suite again, after a change to the marks or to the way that positions are drawn.
"""

import sys
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import combinations
from pathlib import Path
from random import Random
from statistics import fmean, median
from types import SimpleNamespace

import numpy as np
from answers import Answered, Sheets, answered
from mixed_tables import (
    SEATS,
    Truth,
    kept,
    parser_with_tournament,
    placing_of,
    rank_correlation,
    setup_of,
    table_of,
    tournament,
)
from players import FAMILIES, STRONG, TRICKS, Group, Policy, bot, field, trial
from strength import in_processes

from arena.agents.agent import Observation
from arena.agents.model.automatic import automatic_move
from arena.benching.positions.matches import BotMatch
from arena.benching.positions.position import Position
from arena.benching.positions.scores import Marks, Score, gap, score_of
from arena.benching.positions.stored import dump_positions
from arena.benching.positions.suite import POSITIONS, PUBLIC_FILE, SIZES, Size, Suite
from arena.engine.answer import Answer
from arena.engine.menu import move_types
from arena.grading.marks import fitted_for
from arena.registry import find_game

FEWER = {"boss": 15, "furnace": 8}
HELD_OUT: dict[str, Group] = {"boss": "fresh", "furnace": "trial"}
LEAST_CORRELATION, MOST_FAMILY_ERROR, MOST_GAP, COVERAGE = 0.9, 7, 12, (0.93, 0.97)

_Z_TO_RESOLVE = 1.96 + 0.84  # a gap is found 80% of the time
_LOT = 100  # positions that are answered, and kept, together
_DRAWS = {"quick": 3000, "standard": 2000, "large": 1000}
_COUNTED_GAMES = 100

Field = dict[str, Marks]  # by player


def always(wanted: str, seen: Observation) -> Answer:
    """A rule that ignores the position: some move of one type wherever it is allowed, else the default."""
    game, rng = find_game(seen.view["game"]), Random(seen.view["step"])
    tries = 50 * (wanted in move_types(seen.view["menu"]))
    drawn = (game.sample_move(seen.view, rng) for _ in range(tries))
    return Answer(next((move for move in drawn if move.type == wanted), game.default_move(seen.view)))


def players_of(game_id: str) -> dict[str, Policy]:
    rules = {f"rule: {wanted}": partial(always, wanted) for wanted in find_game(game_id).move_models}
    return field(game_id) | field(game_id, HELD_OUT[game_id]) | {"expert": bot(game_id, "expert")} | rules


def _answers(folder: Path | None, game_id: str, first: int) -> list[Answered]:
    lot = [each for each in Suite().positions("large") if each.game == game_id][first : first + _LOT]
    return kept(
        folder, f"{game_id}-answers-{first}", lambda: [answered(each, players_of(game_id)) for each in lot]
    )


def marks_of(game_id: str, sheets: Sheets) -> Field:
    marks = np.maximum(sheets.marks(fitted_for(game_id)), [each.worst for each in sheets.positions]).round(3)
    ids = [each.id for each in sheets.positions]
    return {
        name: dict(zip(ids, own.tolist(), strict=True)) for name, own in zip(sheets.names, marks, strict=True)
    }


def best_rule(sheets: Sheets, marks: Field) -> Marks:
    """For each kind of decision in each part of the game, the rule that did best on these very positions."""
    kinds: dict[tuple, list[str]] = {}
    for position, view in zip(sheets.positions, sheets.views, strict=True):
        kinds.setdefault((view["decision"], position.part), []).append(position.id)
    rules = [own for name, own in marks.items() if name.startswith("rule: ")]
    return {
        each: rule[each]
        for ids in kinds.values()
        for rule in [max(rules, key=lambda own: sum(map(own.__getitem__, ids)))]
        for each in ids
    }


def calls_a_game(game_id: str) -> float:
    """The decisions of a seat that a model would be called for, at tables of the quick trial players."""
    slow = {name for family in STRONG for name in trial(game_id).get(family, ())}
    tables = {seed: table_of(game_id, "trial", seed) for seed in range(_COUNTED_GAMES)}
    calls = []
    for seed, names in tables.items():
        if slow.isdisjoint(names):
            match = BotMatch.played(
                setup_of(game_id, seed), seed, "count", names, [field(game_id)[n] for n in names]
            )
            calls.append(
                sum(not automatic_move(game, seat) for game in match.steps() for seat in game.waiting())
            )
    return fmean(calls) / SEATS


def standard_error(score: Score) -> float:
    return (score.high - score.low) / 2 / 1.96


def times_fewer(positions: Sequence[Position], marks: Field, truth: Truth, calls: float) -> list[float]:
    """For each pair. A method's need is its variance, times its decisions, over the square of its gap."""
    found = []
    for pair in combinations(truth, 2):
        benched = gap(positions, *(marks[name] for name in pair))
        played = sum(np.var(truth[name], ddof=1) for name in pair) * SEATS * calls
        played /= (placing_of(truth[pair[0]]) - placing_of(truth[pair[1]])) ** 2 + 1e-9
        found.append(played * benched.score**2 / (standard_error(benched) ** 2 * len(positions) + 1e-9))
    return found


def coverage(positions: Sequence[Position], players: Sequence[Marks], size: Size) -> float:
    """How often the interval of a suite of redrawn matches holds the score on all the positions."""
    rng, matches, hits = Random(size), {}, []
    for each in positions:
        matches.setdefault(each.id.split("-")[0], {}).setdefault(each.match.id, []).append(each)
    shares = [(list(own.values()), sum(map(len, own.values())) / len(positions)) for own in matches.values()]
    whole = [score_of(positions, marks).score for marks in players]
    for draw in range(_DRAWS[size]):
        suite = []
        for own, share in shares:
            wanted = len(suite) + round(share * POSITIONS[size])
            while len(suite) < wanted:
                match = SimpleNamespace(id=len(suite))
                suite += [
                    SimpleNamespace(id=p.id, game=p.game, fair=p.fair, worst=p.worst, match=match)
                    for p in rng.choice(own)
                ]
            del suite[wanted:]
        found = score_of(suite, players[draw % len(players)])
        hits.append(found.low <= whole[draw % len(players)] <= found.high)
    return fmean(hits)


def shown(score: Score) -> str:
    return f"{score.score:+.1f} ({score.low:+.1f} to {score.high:+.1f})"


def checked(met: bool, figure: str) -> bool:
    print(f"{figure}{'' if met else '  MISSED'}", flush=True)
    return met


def report_game(game_id: str, sheets: Sheets, marks: Field, truth: Truth) -> list[bool]:
    positions, zero = sheets.positions, placing_of(truth["fair"])
    scores = {name: score_of(positions, own) for name, own in marks.items()}
    true = {name: placing_of(blocks) - zero for name, blocks in truth.items()}
    print(f"\n{game_id}: {len(positions)} positions, {sum(map(len, truth.values()))} games")
    for name, blocks in truth.items():
        margin = 1.96 * np.std(blocks) / len(blocks) ** 0.5
        print(f"  {name:30} whole games {true[name]:+6.1f} ± {margin:.1f}, bench {shown(scores[name])}")
    order = rank_correlation(list(true.values()), [scores[name].score for name in true])
    met = [checked(order >= LEAST_CORRELATION, f"{len(true)} players: rank correlation {order:.3f}")]
    for family, names in FAMILIES[HELD_OUT[game_id]](game_id).items():
        error = fmean(scores[name].score - true[name] for name in names)
        met.append(
            checked(abs(error) <= MOST_FAMILY_ERROR, f"Mean error of the family {family}: {error:+.1f}")
        )
    room = gap(positions, dict.fromkeys(marks["fair"], 0.0), marks["expert"])
    met.append(
        checked(room.low > 0, f"expert: {shown(scores['expert'])}, short of the best by {shown(room)}")
    )
    trick = max(TRICKS[game_id], key=lambda name: scores[name].score)
    for name, own in {trick: marks[trick], "the best rule": best_rule(sheets, marks)}.items():
        lead = gap(positions, marks["search"], own)
        met.append(checked(lead.score > 0, f"Lead of search over {name}: {shown(lead)}"))
    calls = calls_a_game(game_id)
    low, middle, high = np.percentile(times_fewer(positions, marks, truth, calls), [25, 50, 75])
    figure = f"Times fewer calls, at {calls:.0f} a game: {middle:.1f} (quartiles {low:.1f} and {high:.1f})"
    return [*met, checked(middle >= FEWER[game_id], figure)]


def report_whole(games: Mapping[str, Field], tried: Mapping[str, Sequence[str]]) -> list[bool]:
    """A whole player is any one trial player of each game."""
    rng, suite = Random(0), Suite()
    print("\nBoth games")

    def whole(*names: str) -> Marks:
        return {
            key: mark
            for own, name in zip(games.values(), names, strict=True)
            for key, mark in own[name].items()
        }

    players = [whole(*(rng.choice(names) for names in tried.values())) for _ in range(100)]
    met = []
    for size in SIZES:
        positions = suite.positions(size)
        resolved = _Z_TO_RESOLVE * median(
            standard_error(gap(positions, *rng.sample(players, 2))) for _ in range(200)
        )
        met.append(
            checked(size != "standard" or resolved <= MOST_GAP, f"{size} resolves a gap of {resolved:.1f}")
        )
        covered = coverage(suite.positions("large"), players, size)
        met.append(checked(COVERAGE[0] <= covered <= COVERAGE[1], f"  Its intervals cover {covered:.1%}"))
        for better, worse in (("fair", "random"), ("expert", "fair")):
            lead = gap(positions, whole(better, better), whole(worse, worse))
            needed = size != "quick" or worse == "random"
            met.append(
                checked(lead.p < 0.05 / 3 or not needed, f"  Lead of {better} over {worse}: {shown(lead)}")
            )
    return met


def main() -> int:
    parser = parser_with_tournament(__doc__)
    parser.add_argument("job", choices=["try", "write"])
    given = parser.parse_args()
    if given.job == "write":
        PUBLIC_FILE.write_bytes(dump_positions(Suite().draw(POSITIONS["large"], given.processes)))
        return 0
    games, met = {}, []
    for game_id in FEWER:
        lots = range(0, POSITIONS["large"] // len(FEWER), _LOT)
        answers = in_processes(partial(_answers, given.keep, game_id), lots, given.processes)
        sheets = Sheets([row for lot in answers for row in lot])
        games[game_id] = marks_of(game_id, sheets)
        met += report_game(game_id, sheets, games[game_id], tournament(game_id, given, HELD_OUT[game_id]))
    return int(
        not all(met + report_whole(games, {game: list(field(game, HELD_OUT[game])) for game in games}))
    )


if __name__ == "__main__":
    sys.exit(main())
