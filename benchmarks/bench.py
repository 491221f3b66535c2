"""Whether the bench tells the truth, and how many decisions it saves.

    python benchmarks/bench.py boss --games 5000 --blocks 200

Players that the suite was not built from play whole games at mixed tables, and the blocks of a private suite.
It prints the rank correlation of the two, how many times fewer decisions the bench needs to tell two players
apart, the coverage of its intervals at each size, and the gap that each size resolves.
"""

import argparse
import pickle
from collections import defaultdict
from collections.abc import Mapping
from functools import partial
from itertools import combinations
from pathlib import Path
from random import Random
from statistics import fmean, median, variance

import exploits
import numpy as np
from grades import TRICKS, Policy, bot, field, play, rank_correlation, sometimes
from strength import count

from arena.agents.agent import Observation
from arena.agents.player import Ask
from arena.bench.episodes import Episode, block_episodes
from arena.bench.gains import Scorer
from arena.bench.scores import mean_of_games
from arena.bench.suite import SIZES, Suite
from arena.games.furnace.bots.situation import Table
from arena.record.recorded import RecordedGame
from arena.record.write import MemorySink
from engine.answer import Answer
from engine.furnace.moves import Plan

FIRST_SEED = 5_000_000
ROTATION_WORTH = {"boss": 1.22, "furnace": 1.56}  # what a tournament gains by rotating seats: rotation.py
Z_TO_RESOLVE = 1.96 + 0.84  # a gap is found 80% of the time

Rows = dict[str, list[tuple[float, int]]]  # by player: a result, and the decisions that it took


def furnace_habit(choose, observation: Observation) -> Answer:
    """Says nothing, and picks among its options in its own way."""
    table, decision = Table(observation), observation.view["decision"]
    if decision == "plan":
        return Answer(Plan(action=choose(table, table.options(table.rows[table.seat])).action))
    if decision == "execute":
        return Answer(choose(table, table.ways_to_execute()).move())
    return bot("furnace", "extractor")(observation)


def unless(shunned):
    return lambda table, options: next((each for each in options if not shunned(table, each)), options[0])


HABITS = {
    "never produces": unless(lambda table, option: option.action == "produce"),
    "never trades": unless(lambda table, option: option.action == "trade"),
    "never extracts": unless(lambda table, option: option.action == "extract"),
    "buys one at most": unless(lambda table, option: len(option.buildings) > 1),
    "saves until the last round": unless(lambda table, option: option.buildings and table.left),
    "stops buying at half time": unless(lambda table, option: option.buildings and table.left < 2),
    "buys whenever it can": unless(lambda table, option: not option.buildings),
    "takes its second best": lambda table, options: options[min(1, len(options) - 1)],
}


def strangers(suite: Suite, game_id: str) -> dict[str, Policy]:
    bench = suite.games[game_id]
    everyone = field(game_id, {**TRICKS, "boss": list(exploits.TRICKS)})
    players = {name: each for name, each in everyone.items() if name not in {bench.baseline, *bench.company}}
    if game_id == "furnace":
        players |= {name: partial(furnace_habit, choose) for name, choose in HABITS.items()}
        players["fair, 40% random"] = partial(sometimes, 0.4, players["random"], bot(game_id, "fair"))
    return players


def whole_games(suite: Suite, game_id: str, players: Mapping[str, Policy], seeds: range) -> Rows:
    bench, setup, rng = suite.games[game_id], suite.setup(game_id), Random(seeds.start)
    everyone = {**players, **{name: bot(game_id, name) for name in (bench.baseline, *bench.company)}}
    rows: Rows = defaultdict(list)
    for seed in seeds:
        table = rng.sample(list(everyone), setup.seats)
        made, placing = play(setup, table, everyone, seed)
        for name, own in zip(table, placing, strict=True):
            rows[name].append((own, sum(each.player == name for each in made)))
    return rows


def play_episode(suite: Suite, episode: Episode, start: RecordedGame, policy: Policy) -> tuple[float, int]:
    recorded, scorer, decisions = start.branch(MemorySink()), Scorer(suite, episode), 0
    while not episode.span.is_over(recorded):
        for ask in [Ask(recorded, seat) for seat in recorded.waiting()]:
            own = ask.seat == episode.seat
            answer = (policy if own else bot(episode.game, recorded.players[ask.seat]["spec"]))(
                ask.observation
            )
            if own:
                scorer.add(recorded, answer)
                decisions += 1
            ask.accept(answer)
        recorded.advance()
    return episode.weight * sum(scorer.gains.values()), decisions


def benched(suite: Suite, game_id: str, players: Mapping[str, Policy], blocks: int) -> Rows:
    rows: Rows = defaultdict(list)
    for block in range(blocks):
        episodes = [(each, each.start()) for each in block_episodes(suite, game_id, block)]
        for name, policy in players.items():
            gains, decisions = zip(*(play_episode(suite, *each, policy) for each in episodes), strict=True)
            rows[name].append((sum(gains), sum(decisions)))
    return rows


def values(rows: list[tuple[float, int]]) -> list[float]:
    return [value for value, _ in rows]


def decisions_to_tell_apart(games: Rows, blocks: Rows, first: str, second: str) -> tuple[float, float]:
    """For each player, by whole games and by the bench, up to a factor that the two share."""
    tiny = 1e-9
    gap = fmean(values(games[first])) - fmean(values(games[second]))
    spread = sum(variance(values(games[each])) * fmean(n for _, n in games[each]) for each in (first, second))
    gaps = np.subtract(values(blocks[first]), values(blocks[second]))
    asked = fmean(n for each in (first, second) for _, n in blocks[each])
    return spread / (gap**2 + tiny), (gaps.var(ddof=1) * asked + tiny) / (gaps.mean() ** 2 + tiny**2)


def coverage(blocks: Rows, size: int, draws: int = 300) -> float:
    """Blocks are independent, so draws from one long private suite stand for other private suites."""
    rng, hits = np.random.default_rng(0), []
    for rows in blocks.values():
        pool = np.array(values(rows))
        for _ in range(draws if pool.any() else 0):
            found = mean_of_games({"": rng.choice(pool, size)})
            if found.low is not None:
                hits.append(found.low <= pool.mean() <= found.high)
    return fmean(hits)


def report(suite: Suite, game_id: str, games: Rows, blocks: Rows) -> None:
    names = sorted(blocks, key=lambda name: -fmean(values(games[name])))
    baseline = fmean(values(games[suite.games[game_id].baseline]))
    for name in names:
        true, score = values(games[name]), mean_of_games({"": values(blocks[name])})
        margin = 1.96 * (variance(true) / len(true)) ** 0.5
        ends = "" if score.low is None else f" ({score.low:+.1f} to {score.high:+.1f})"
        whole = f"whole games {fmean(true) - baseline:+6.1f} ± {margin:.1f}"
        print(f"{name:30} {whole}, bench {score.score:+.1f}{ends}")
    means = [[fmean(values(rows[name])) for name in names] for rows in (games, blocks)]
    print(f"{len(names)} players: rank correlation {rank_correlation(*means):.3f}")
    needed = [decisions_to_tell_apart(games, blocks, *pair) for pair in combinations(names, 2)]
    savings = [whole / ROTATION_WORTH[game_id] / bench for whole, bench in needed]
    low, high = np.percentile(savings, [25, 75])
    print(
        f"Times fewer decisions, over pairs: median {median(savings):.1f}, quartiles {low:.1f} and {high:.1f}"
    )
    spread = median(
        np.subtract(values(blocks[a]), values(blocks[b])).std(ddof=1) for a, b in combinations(names, 2)
    )
    for size in SIZES:
        number = suite.games[game_id].blocks[size]
        gap = Z_TO_RESOLVE * spread / number**0.5
        covered = coverage(blocks, number)
        print(f"{size}: {number} blocks resolve a gap of {gap:.0f}; intervals cover {covered:.1%}")


def kept(folder: Path | None, name: str, measure) -> Rows:
    if folder is None:
        return measure()
    if not (path := folder / f"{name}.pickle").exists():
        path.write_bytes(pickle.dumps(measure()))
    return pickle.loads(path.read_bytes())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("game")
    parser.add_argument("--games", type=count, default=5000, help="whole games (default 5000)")
    parser.add_argument("--blocks", type=count, default=200, help="of the private suite (default 200)")
    parser.add_argument("--secret", default="validation", help="of the private suite")
    parser.add_argument(
        "--keep", type=Path, help="a folder in which each half's results are kept and found again"
    )
    given = parser.parse_args()
    suite, game_id = Suite(secret=given.secret), given.game
    players, seeds = strangers(suite, game_id), range(FIRST_SEED, FIRST_SEED + given.games)
    blocks = kept(
        given.keep,
        f"{game_id}-{given.secret}-{given.blocks}",
        lambda: benched(suite, game_id, players, given.blocks),
    )
    games = kept(
        given.keep, f"{game_id}-games-{given.games}", lambda: whole_games(suite, game_id, players, seeds)
    )
    report(suite, game_id, games, blocks)


if __name__ == "__main__":
    main()
