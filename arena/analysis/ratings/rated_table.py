"""All that is known of the matches that may be rated together."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise
from typing import Any, NotRequired, TypedDict

from arena.analysis.pooling import identity_tells_who
from arena.analysis.ratings.jackknife import SHARE, Estimate, ratio
from arena.analysis.ratings.rate import MatchWins, Pair, RatedGroup, pair_wins, rate
from arena.analysis.ratings.rows import PlayerScores, Standing, has_shares, plain_rows
from arena.analysis.summary import Summary, TableKey, Who, rated_labels


class TableScores(TypedDict):
    """One table of `arena score --json`."""

    title: str
    game: str
    kind: str
    seats: int
    options: dict[str, Any]
    content_hash: str
    rules: int
    copies: bool
    condition: str | None
    matches: dict[str, int]
    blocks: int
    anchor: str | None
    incomplete_blocks: int
    rows: list[PlayerScores]
    gaps: list[dict[str, Any]]
    head_to_head: list[dict[str, Any]]
    failing_seat_last: list[dict[str, Any]] | None
    notes: NotRequired[list[str]]
    metrics: NotRequired[dict[str, Any]]
    grades: NotRequired[Mapping[str, Any]]


@dataclass(frozen=True)
class Refit:
    """The ratings again, with each match that a seat stopped counted as that seat's loss to all others."""

    failures: dict[str, int]
    ratings: dict[str, Estimate]


class RatedTable:
    """`anchor` is the player that the user pinned, and `pinned` the same if it is rated here."""

    def __init__(self, key: TableKey, title: str, matches: Sequence[Summary], anchor: str | None) -> None:
        self.key, self.title, self.anchor = key, title, anchor
        self.labels = labels = rated_labels(who for match in matches for who in match.players)
        self.has_shares = has_shares(key.game)
        finished = [match for match in matches if match.finished]
        self.finished, self.unfinished = len(finished), len(matches) - len(finished)
        self.unit = "block" if key.kind == "blocks" else "seed"  # what the intervals count
        self.blocks = len({match.seed for match in finished})
        self.incomplete_blocks = _incomplete_blocks(finished, key.seats)
        outcomes = [(match.seed, pair_wins(_rated(match, labels), match.ranks)) for match in finished]
        rated = rate(outcomes, anchor)
        self.rows = _ranked(plain_rows(matches, labels, self.has_shares), rated)  # best first, by group
        self.groups = [[row for row in self.rows if row.group == n] for n, _ in enumerate(rated, 1)]
        self.pinned = next((row.name for row in self.rows if row.pinned), None)
        self.gaps = [gap for group in rated for gap in group.gaps]
        adjacent = set(pairwise(row.name for row in self.rows))
        self.neighbours = [gap for gap in self.gaps if (gap.better, gap.worse) in adjacent]
        self.head_to_head = _head_to_head(outcomes)
        self.refit = _refit(matches, labels, outcomes, anchor)

    def as_json(self) -> TableScores:
        key = self.key
        return {
            "title": self.title,
            "game": key.game,
            "kind": key.kind,
            "seats": key.seats,
            "options": json.loads(key.options),
            "content_hash": key.content,
            "rules": key.rules,
            "copies": key.copies,
            "condition": key.condition or None,
            "matches": {"finished": self.finished, "unfinished": self.unfinished},
            "blocks": self.blocks,
            "anchor": self.pinned,
            "incomplete_blocks": self.incomplete_blocks,
            "rows": [row.as_json() for row in self.rows],
            "gaps": [gap.as_json() for gap in self.gaps],
            "head_to_head": [
                {"player": player, "other": other, **estimate.as_json()}
                for (player, other), estimate in self.head_to_head.items()
            ],
            "failing_seat_last": None
            if self.refit is None
            else [
                {"name": name, **estimate.as_json(), "failures": self.refit.failures.get(name, 0)}
                for name, estimate in self.refit.ratings.items()
            ],
        }

    def aliases(self) -> list[list[str]]:
        """Find identities with several labels, but for twins at one table, who were named so on purpose."""
        names: dict[object, list[str]] = defaultdict(list)
        for who, label in self.labels.items():
            if identity_tells_who(who):
                names[who.identity, who.variant].append(label)
        met = self.head_to_head.keys()
        return [each for each in names.values() if each[1:] and met.isdisjoint(combinations(each, 2))]


def _rated(match: Summary, labels: Mapping[Who, str]) -> list[str | None]:
    return [None if who.mixed else labels[who] for who in match.players]


def _ranked(rows: Sequence[Standing], groups: Sequence[RatedGroup]) -> list[Standing]:
    unrated = {row.name: row for row in rows}
    rated = []
    for number, group in enumerate(groups, 1):
        for each in group.ratings:
            rated.append(row := unrated.pop(each.name))
            row.group, row.rating, row.tiers = number, each.estimate, each.tiers
            row.extreme, row.pinned = each.extreme, each.pinned
    return [*rated, *unrated.values()]


def _head_to_head(outcomes: Iterable[MatchWins]) -> dict[Pair, Estimate]:
    """How often the first of each pair finished above the second. A tie is half."""
    meetings: dict[Pair, list[tuple[int, float, float]]] = defaultdict(list)
    for seed, wins in outcomes:
        for one, other in {(min(pair), max(pair)) for pair in wins}:
            won, lost = wins.get((one, other), 0.0), wins.get((other, one), 0.0)
            meetings[one, other].append((seed, won / (won + lost), 1))
            meetings[other, one].append((seed, lost / (won + lost), 1))
    return {pair: ratio(meetings[pair], SHARE) for pair in sorted(meetings)}


def _incomplete_blocks(finished: Iterable[Summary], seats: int) -> int:
    """Count the blocks whose seats are not balanced, as one rotation was played less than another."""
    played: dict[object, Counter[int | None]] = defaultdict(Counter)
    for match in finished:
        if match.block:
            played[match.block][match.rotation] += 1
    return sum(len(rotations) < seats or len(set(rotations.values())) > 1 for rotations in played.values())


def _refit(
    matches: Iterable[Summary], labels: Mapping[Who, str], outcomes: Sequence[MatchWins], anchor: str | None
) -> Refit | None:
    """Rate again with each stopped match as its failing seat's loss, since leaving those out flatters it."""
    failures: Counter[str] = Counter()
    forfeits: list[MatchWins] = []
    for match in matches:
        if not match.failing:
            continue
        players = _rated(match, labels)
        failing = {player for seat in match.failing if (player := players[seat])}
        wins = pair_wins(players, [1 + (player in failing) for player in players])
        # Nothing is known of how the other seats would have finished among themselves.
        lost = {
            pair: weight for pair, weight in wins.items() if pair[1] in failing and pair[0] not in failing
        }
        if lost:
            failures.update(failing)
            forfeits.append((match.seed, lost))
    if not (forfeits and outcomes):
        return None
    ratings = {
        each.name: each.estimate for group in rate([*outcomes, *forfeits], anchor) for each in group.ratings
    }
    return Refit(dict(sorted(failures.items())), ratings)
