"""From episodes to scores, with intervals over blocks, and the paired gaps between players."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from arena.analysis.ratings.jackknife import MIN_BLOCKS
from arena.analysis.ratings.student import ALPHA, critical_t, two_sided_p
from arena.analysis.ratings.tiers import holm, tiers
from arena.benching.results import Entry, Played

Totals = Mapping[str, Sequence[float]]  # by game: each block's estimate of the gain in a whole game


class Score(NamedTuple):
    """The ends are None with too few blocks, or when no block differed from the baseline."""

    score: float | None = None
    low: float | None = None
    high: float | None = None
    p: float = 1.0  # of so large a score, if the true one were 0

    def as_json(self) -> dict[str, float | None]:
        return {"score": self.score, "low": self.low, "high": self.high}


def mean_of_games(totals: Totals) -> Score:
    """Each game counts alike.

    A few dear turns make most of a score, so the blocks are skewed, and a plain t interval would miss on the
    side of their long tail. Each end is Student's or Hall's (1992) skew-corrected one, whichever is further.
    """
    games = [np.asarray(blocks, float) for blocks in totals.values()]
    if not games or not all(map(len, games)):
        return Score()
    value = float(np.mean([blocks.mean() for blocks in games]))
    if min(map(len, games)) < MIN_BLOCKS:
        return Score(value)
    parts = [(blocks - blocks.mean()) / (len(blocks) * len(games)) for blocks in games]
    variances = [float(np.square(each).sum()) * len(each) / (len(each) - 1) for each in parts]
    if (error := math.sqrt(sum(variances))) < 1e-9:
        return Score(value)
    spreads = sum(variance**2 / (len(each) - 1) for variance, each in zip(variances, parts, strict=True))
    freedom = max(MIN_BLOCKS - 1, round(error**4 / spreads))
    t, skew = critical_t(freedom), sum(float((each**3).sum()) for each in parts) / error**3
    ends = [value - error * reach for side in (t, -t) for reach in (side, _with_skew(side, skew))]
    return Score(value, min(ends), max(ends), two_sided_p(value / error, freedom))


def _with_skew(t: float, skew: float) -> float:
    """Where a quantile of Student's statistic lies when the mean has this skew."""
    return t if abs(skew) < 1e-6 else 3 / skew * (math.cbrt(1 + skew * (t - skew / 6)) - 1)


def block_totals(
    entry: Entry, gain: Callable[[Played], float] = lambda each: sum(each.gains.values())
) -> Totals:
    totals = {game: [0.0] * entry.whole_blocks.get(game, 0) for game in entry.blocks}
    for each in entry.episodes:
        if not each.drill and each.block < len(totals.get(each.game, ())):
            totals[each.game][each.block] += each.weight * gain(each)
    return totals


def gap(first: Entry, second: Entry) -> Score:
    """Block by block, over those that both have played."""
    ours, theirs = block_totals(first), block_totals(second)
    return mean_of_games(
        {game: [a - b for a, b in zip(ours[game], theirs.get(game, ()), strict=False)] for game in ours}
    )


def parts_of(entry: Entry, names: Iterable[tuple[str, str]]) -> dict[str, Score]:
    """Each game, and as `GAME/PART` each part of it. A game's parts add up to its score."""
    found = {game: mean_of_games({game: blocks}) for game, blocks in block_totals(entry).items()}
    for game, part in names:
        blocks = block_totals(entry, lambda each, part=part: each.gains.get(part, 0.0))  # type: ignore[misc]
        found[f"{game}/{part}"] = mean_of_games({game: blocks.get(game, [])})
    return found


def drills_of(entry: Entry) -> dict[str, dict[str, int]]:
    """A pair is right only if both of its sides are."""
    sides: defaultdict[tuple[str, int], list[bool]] = defaultdict(list)
    for each in entry.episodes:
        if each.drill:
            sides[each.drill, each.block].append(bool(each.right))
    found: dict[str, dict[str, int]] = {}
    for (kind, _), answers in sides.items():
        if len(answers) == 2:
            tally = found.setdefault(kind, {"pairs": 0, "right": 0})
            tally["pairs"] += 1
            tally["right"] += all(answers)
    return found


def player_json(entry: Entry, part_names: Sequence[tuple[str, str]]) -> dict[str, Any]:
    """Nothing here depends on any other player."""
    episodes = entry.episodes
    decisions = sum(each.decisions for each in episodes)
    return {
        "name": entry.player["name"],
        "spec": entry.player["spec"],
        "identity": entry.player["identity"],
        **mean_of_games(block_totals(entry)).as_json(),
        "parts": {name: score.as_json() for name, score in parts_of(entry, part_names).items()},
        "drills": drills_of(entry),
        "size": entry.size,
        "finished": entry.finished,
        "blocks": entry.whole_blocks,
        "episodes": len(episodes),
        "decisions": decisions,
        "legal_rate": sum(each.first_try for each in episodes) / decisions if decisions else None,
        "default_moves": sum(each.defaults for each in episodes),
        "pledges": dict(sum((Counter(each.pledges) for each in episodes), Counter())),
        "served": dict(sum((Counter(each.served) for each in episodes), Counter())),
        "date": entry.ended[:10] or None,
        "calls": entry.calls,
        "cost": entry.cost,
    }


def ranking(suite: str, entries: Sequence[Entry], parts: Mapping[str, Sequence[str]]) -> dict[str, Any]:
    """What `bench --json` and `leaderboard --json` print. `parts` names each game's."""
    names = [(game, part) for game, each in parts.items() for part in each]
    rows = [(player_json(entry, names), entry) for entry in entries]
    rows.sort(key=lambda row: (row[0]["score"] is None, -(row[0]["score"] or 0), row[0]["name"]))
    scored = [row for row in rows if row[0]["score"] is not None]
    gaps = {(a, b): gap(scored[a][1], scored[b][1]) for a, b in combinations(range(len(scored)), 2)}
    corrected = dict(zip(gaps, holm([each.p for each in gaps.values()]), strict=True))
    apart = {pair: corrected[pair] < ALPHA and not _spans_zero(each) for pair, each in gaps.items()}
    label = [row[0]["name"] for row in scored]
    return {
        "suite": suite,
        "players": [row[0] for row in rows],
        "gaps": [
            {"first": label[a], "second": label[b], **each.as_json(), "told_apart": apart[a, b]}
            for (a, b), each in gaps.items()
        ],
        "tiers": [[label[place] for place in tier] for tier in tiers(len(scored), lambda a, b: apart[a, b])],
    }


def _spans_zero(score: Score) -> bool:
    return score.low is None or score.high is None or score.low <= 0 <= score.high
