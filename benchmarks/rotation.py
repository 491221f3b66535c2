"""What rotating on one seed is worth against fresh seeds, and how many blocks tell two players apart.

python benchmarks/rotation.py [--blocks 240] [--game boss] [--bots fair greedy hardball conceder]

Matches on fresh seeds would be independent, so their block's variance is the measured one less the
covariance between its rotations. The gain is the ratio of the two, for the share of rivals beaten.
"""

import argparse
import asyncio
import math
from itertools import count, cycle, permutations
from statistics import NormalDist, median

import numpy as np

from arena.agents.services import Services
from arena.agents.settings import parse_player
from arena.analysis.ratings.jackknife import ratio
from arena.analysis.ratings.student import ALPHA, critical_t
from arena.analysis.standings import standings
from arena.analysis.summary import summarise
from arena.match.seating import new_match
from arena.record.transcript import Transcript
from arena.record.write import MemorySink
from arena.registry import find_game

GAPS = (200, 100, 50, 25)
POWER = 0.8


async def play_block(game, circle, block):
    """The transcripts of one seed in every rotation."""
    setup, players = find_game(game).setup(len(circle)), [parse_player(bot) for bot in circle]
    transcripts = []
    async with Services() as services:
        for turn in range(len(circle)):
            sink, seated = MemorySink(), players[turn:] + players[:turn]
            with new_match(setup, seated, services, sink, block, block=block, rotation=turn) as match:
                await match.run()
            transcripts.append(Transcript(sink.records))
    return transcripts


def play_blocks(game, bots, blocks):
    """The seating circles take turns, so block n has circle n modulo their number."""
    circles = cycle([(bots[0], *rest) for rest in permutations(bots[1:])])
    played = (asyncio.run(play_block(game, next(circles), block)) for block in range(blocks))
    return [summarise(transcript) for block in played for transcript in block]


def rivals_beaten(match, bots):
    rank = {who.name: rank for who, rank in zip(match.players, match.ranks, strict=True)}
    return [sum(np.sign(other - rank[bot]) for other in match.ranks) for bot in bots]


def rotation_gain(results, circles):
    """`results[block, rotation, player]`. Above 1, a shared seed is worth more matches than fresh ones."""
    by_circle = results.reshape(-1, circles, *results.shape[1:])
    luck = (by_circle - by_circle.mean(axis=0)).reshape(results.shape)
    unbiased = len(by_circle) / (len(by_circle) - 1)
    covariance = unbiased * (luck.sum(axis=1) ** 2 - (luck**2).sum(axis=1)).sum(axis=1)
    shared = ((results.sum(axis=1) - results.sum(axis=1).mean(axis=0)) ** 2).sum(axis=1)
    return ratio(zip(count(), shared - covariance, shared))


def blocks_needed(gap, deviation, pairs):
    """For a gap to pass the strictest of Holm's thresholds in 4 tournaments of 5."""
    spare = NormalDist().inv_cdf(POWER)
    return next(n for n in count(3) if (critical_t(n - 1, ALPHA / pairs) + spare) * deviation <= gap * n**0.5)


def report(game, bots, blocks):
    circles = math.factorial(len(bots) - 1)
    blocks = max(2, blocks // circles) * circles
    matches = play_blocks(game, bots, blocks)
    (table,) = standings(matches).tables
    print(
        f"{game}, {blocks} blocks: " + ", ".join(f"{row.name} {row.rating.value:.0f}" for row in table.rows)
    )
    results = np.array([rivals_beaten(match, bots) for match in matches]).reshape(blocks, len(bots), -1)
    gain = rotation_gain(results, circles)
    print(f"  one seed is worth {gain.value:.2f} times the matches ({gain.low:.2f} to {gain.high:.2f})")
    reach = median(gap.estimate.high - gap.estimate.value for gap in table.gaps if gap.estimate.high)
    deviation = reach / critical_t(blocks - 1) * blocks**0.5
    needed = ", ".join(f"{gap} points: {blocks_needed(gap, deviation, len(table.gaps))}" for gap in GAPS)
    print(f"  a gap's standard error is {deviation:.0f} / sqrt(blocks); blocks for {needed}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--blocks", type=int, default=240)
    parser.add_argument("--game", action="append")
    parser.add_argument("--bots", nargs="+", default=["fair", "greedy", "hardball", "conceder"])
    given = parser.parse_args()
    for game in given.game or ["boss", "furnace"]:
        report(game, given.bots, given.blocks)


if __name__ == "__main__":
    main()
