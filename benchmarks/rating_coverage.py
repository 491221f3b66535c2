"""How often the 95% intervals hold the truth, in a seeded world whose true ratings are known.

python benchmarks/rating_coverage.py [--tournaments 1000]

A score is a player's skill, a seat's advantage and noise of variance 1. Of the noise, 0.4 belongs to the
seed and seat, 0.1 to the seed and player, and 0.5 is fresh. A block plays one line-up in all 4 rotations.
"""

import argparse
import math
from itertools import combinations
from typing import NamedTuple

import numpy as np

from arena.analysis.ratings.fit import POINTS, fit
from arena.analysis.ratings.rate import CENTRE, pair_wins, rate

SEAT_ADVANTAGE = np.array([0.15, 0.05, -0.05, -0.15])
SEATS = len(SEAT_ADVANTAGE)
SEAT_LUCK, PLAYER_LUCK, FRESH_LUCK = 0.4, 0.1, 0.5


class Coverage(NamedTuple):
    gaps: float
    ratings: float
    half_width: float  # of a gap's interval, the median
    withheld: float  # gaps that got no interval
    any_claim: float  # tournaments in which some pair was told apart


def true_ratings(skills):
    """The fit to endless matches, in which all pairs meet equally often and in every pair of seats."""
    seat_gaps = [one - other for one in SEAT_ADVANTAGE for other in SEAT_ADVANTAGE if one != other]
    above = np.vectorize(lambda lead: np.mean([(1 + math.erf((lead + gap) / 2)) / 2 for gap in seat_gaps]))
    wins = above(skills[:, None] - skills) * (1 - np.eye(len(skills)))
    return CENTRE + POINTS * fit(1e4 * wins)


def tournament(skills, blocks, rng):
    """Each match's seed and pairs. Players are named by their numbers."""
    line_ups = rng.permutation(list(combinations(range(len(skills)), SEATS)))
    for block in range(blocks):
        circle = rng.permutation(line_ups[block % len(line_ups)])
        seats = SEAT_ADVANTAGE + rng.normal(0, SEAT_LUCK**0.5, SEATS)
        form = skills + rng.normal(0, PLAYER_LUCK**0.5, len(skills))
        for rotation in range(SEATS):
            players = np.roll(circle, rotation)
            scores = form[players] + seats + rng.normal(0, FRESH_LUCK**0.5, SEATS)
            yield (
                block,
                pair_wins([str(player) for player in players], (-scores).argsort().argsort().tolist()),
            )


def coverage(skills, blocks, tournaments, seed=1):
    rng = np.random.default_rng(seed)
    truth = {str(player): rating for player, rating in enumerate(true_ratings(skills))}
    gaps, ratings, widths, withheld, claims = [], [], [], [], []
    for _ in range(tournaments):
        groups = rate(tournament(skills, blocks, rng))
        claims.append(any(gap.told_apart for group in groups for gap in group.gaps))
        for group in groups:
            for gap in group.gaps:
                found = gap.estimate
                withheld.append(found.low is None)
                if found.low is not None:
                    gaps.append(found.low <= truth[gap.better] - truth[gap.worse] <= found.high)
                    widths.append(found.high - found.value)
            rated = [each for each in group.ratings if each.estimate.low is not None]
            ratings += [each.estimate.low <= truth[each.name] <= each.estimate.high for each in rated]
    return Coverage(np.mean(gaps), np.mean(ratings), np.median(widths), np.mean(withheld), np.mean(claims))


def spread(players):
    return np.linspace(0.5, -0.5, players)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--tournaments", type=int, default=1000)
    tournaments = parser.parse_args().tournaments
    print("players  blocks  gaps covered  ratings covered  half-width  no interval")
    for players, blocks in [(4, 3), (4, 5), (6, 10), (6, 30), (6, 100), (16, 30)]:
        found = coverage(spread(players), blocks, tournaments)
        print(
            f"{players:7}  {blocks:6}  {found.gaps:12.1%}  {found.ratings:15.1%}  "
            f"{found.half_width:10.0f}  {found.withheld:11.1%}",
            flush=True,
        )
    claimed = coverage(np.zeros(4), 30, tournaments).any_claim
    print(f"Four equal players, 30 blocks: some pair was told apart in {claimed:.1%} of tournaments.")


if __name__ == "__main__":
    main()
