"""How often the 95% intervals hold the truth in real games of bots, at 3, 5 and 10 blocks.

python -m benchmarks.real_coverage [--pool runs/coverage] [--draws 200] [--no-metrics]

Four pools of games are played once, which takes about four CPU minutes. Each small tournament is drawn from
a pool's blocks with replacement, so the figure for the whole pool is exactly its truth.
"""

import argparse
import random
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import repeat
from pathlib import Path

import arena
from arena.analysis.loading import Matches
from arena.analysis.metrics.measure import measure
from arena.analysis.metrics.paired import paired_measures
from arena.analysis.metrics.totals import Pool
from arena.analysis.standings import standings

SIX = ("fair", "greedy", "hardball", "conceder", "grudge", "bluffer")
TRADING = {"plain": {}, "trading": {"options": {"trading": True}}}
POOLS = {
    "boss6": ("boss", SIX, 255, 11, {}),
    "furn6": ("furnace", SIX, 255, 12, {}),
    "boss4": ("boss", ("fair", "greedy", "conceder", "random"), 150, 13, {}),
    "furn2x4": ("furnace", SIX[:4], 120, 14, TRADING),
}
BLOCKS = (3, 5, 10)
METRICS_EVERY = 8  # draws: a draw has hundreds of metrics, and they take the most time
LEAST = 0.93


def blocks_of(folder, metrics, game, bots, blocks, seed, conditions):
    """Each block as its matches' summaries and measures."""
    if not folder.exists():
        players = {bot: bot for bot in bots}
        keys = {"games": [game], "seats": 4, "blocks": blocks, "seed": seed, "players": players}
        arena.run_tournament(keys | ({"conditions": conditions} if conditions else {}), folder)
    found = defaultdict(list)
    matches = Matches([folder])
    for summary, measures in matches.read(measure) if metrics else zip(matches.summaries(), repeat(None)):
        found[summary.block].append((summary, measures))
    return list(found.values())


def renumbered(blocks):
    """A block that was drawn twice must count as two."""
    return [
        (replace(match, seed=n, block=match.block._replace(number=n), match_id=f"{n}{match.match_id}"), more)
        for n, block in enumerate(blocks)
        for match, more in block
    ]


def estimates(matches, metrics):
    """Every estimate that `score` gives, by its kind and a key."""
    found, metrics = standings(match for match, _ in matches), metrics and matches[0][1] is not None
    for table in found.tables:
        where = table.key.condition
        yield from of_table(table, where)
        if metrics:
            pool = Pool()
            for match, measures in matches:
                if match.table == table.key:
                    pool.add(measures, match.players, match.seed)
            yield from by_player("metrics", where, pool.findings(table.labels).measures)
    for experiment in found.experiments:
        for shift in experiment.shifts:
            yield "paired differences", (shift.player, shift.measure), shift.difference
        if metrics:
            sums = {match.match_id: measures.sums for match, measures in matches}
            yield from by_player("paired metrics", "", paired_measures(experiment, sums))


def of_table(table, where):
    rated = tuple(sorted(row.name for row in table.groups[0] if not row.extreme))
    for row in table.rows:
        yield "ratings", (where, rated, row.name), row.rating
        for name in ("win_share", "score", "share"):
            if estimate := getattr(row, name):
                yield "wins, score, share", (where, row.name, name), estimate
    for gap in table.gaps:
        if not gap.one_sided:
            yield "gaps", (where, *sorted((gap.better, gap.worse))), signed(gap)
    for pair, estimate in table.head_to_head.items():
        yield "head to head", (where, pair), estimate


def signed(gap):
    found = gap.estimate
    if gap.better < gap.worse or found.low is None:
        return found
    return replace(found, value=-found.value, low=-found.high, high=-found.low)


def by_player(kind, where, measures):
    return (
        (kind, (where, each.key, name), found) for each in measures for name, found in each.players.items()
    )


def true_values(blocks):
    return {(kind, key): found.value for kind, key, found in estimates(renumbered(blocks), True)}


def true_value(truth, kind, key):
    """Ratings centre on the players that were rated, so their truth does too."""
    if kind != "ratings":
        return truth.get((kind, key))
    where, rated, name = key
    everyone = {key[2]: value for (of, key), value in truth.items() if of == kind and key[0] == where}
    return (
        everyone[name] - sum(everyone[each] for each in rated) / len(rated) + 1000 if name in rated else None
    )


def coverage(blocks, truth, size, draws, rng):
    """By kind, the share of intervals that held the truth. A rate that is always 0 or 1 is left out."""
    given, held = Counter(), Counter()
    for draw in range(draws):
        for kind, key, found in estimates(renumbered(rng.choices(blocks, k=size)), draw % METRICS_EVERY == 0):
            true = None if found.low is None else true_value(truth, kind, key)
            if true is not None and not (true == found.value and true in (0, 1)):
                given[kind] += 1
                held[kind] += found.low - 1e-9 <= true <= found.high + 1e-9
    return {kind: held[kind] / given[kind] for kind in given}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--pool", type=Path, default=Path("runs/coverage"), help="where the games are kept")
    parser.add_argument("--draws", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--no-metrics", action="store_true", help="they take most of the time")
    given = parser.parse_args()
    rng, worst = random.Random(given.seed), 1.0
    print(f"{'':30}" + "".join(f"{size:>3} blocks " for size in BLOCKS))
    for name, terms in POOLS.items():
        blocks = blocks_of(given.pool / name, not given.no_metrics, *terms)
        truth = true_values(blocks)
        found = [coverage(blocks, truth, size, given.draws, rng) for size in BLOCKS]
        for kind in found[-1]:
            print(f"{name:9}{kind:21}" + "".join(f"{each[kind]:10.1%} " for each in found), flush=True)
        worst = min(worst, *(share for each in found for share in each.values()))
    return int(worst < LEAST)


if __name__ == "__main__":
    raise SystemExit(main())
