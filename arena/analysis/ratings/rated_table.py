"""All that is known of the matches that may be rated together."""

import json
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, pairwise
from typing import Any, NotRequired, TypedDict

from arena.analysis.pooling import identity_tells_who
from arena.analysis.ratings.jackknife import SHARE, Estimate, ratio
from arena.analysis.ratings.rate import MatchWins, Pair, RatedGroup, RatingGap, pair_wins, rate
from arena.analysis.ratings.rows import PlayerScores, Standing, plain_rows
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


@dataclass(frozen=True)
class RatedTable:
    key: TableKey
    title: str
    labels: dict[Who, str]
    rows: list[Standing]  # best first, group by group
    gaps: list[RatingGap]
    head_to_head: dict[Pair, Estimate]  # how often the first finished above the second; a tie is half
    finished: int
    unfinished: int
    blocks: int  # seeds, which is what the intervals count
    incomplete_blocks: int
    refit: Refit | None
    anchor: str | None  # the player that the user pinned, whether or not it plays here
    aliases: list[list[str]]  # each set of labels under which one identity played, and never met itself

    @property
    def groups(self) -> list[list[Standing]]:
        numbers = sorted({row.group for row in self.rows if row.group})
        return [[row for row in self.rows if row.group == number] for number in numbers]

    @property
    def neighbours(self) -> list[RatingGap]:
        """Each player's gap to the next one down."""
        adjacent = set(pairwise(row.name for row in self.rows))
        return [gap for gap in self.gaps if (gap.better, gap.worse) in adjacent]

    @property
    def pinned(self) -> str | None:
        return next((row.name for row in self.rows if row.pinned), None)

    @property
    def has_shares(self) -> bool:
        return any(row.share for row in self.rows)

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


def build_table(
    key: TableKey, title: str, matches: Sequence[Summary], shares: bool, anchor: str | None
) -> RatedTable:
    labels = rated_labels(who for match in matches for who in match.players)
    finished = [match for match in matches if match.finished]
    outcomes = [(match.seed, pair_wins(_rated(match, labels), match.ranks)) for match in finished]
    groups = rate(outcomes, anchor)
    head_to_head = _head_to_head(outcomes)
    return RatedTable(
        key=key,
        title=title,
        labels=labels,
        rows=_ranked(plain_rows(matches, labels, shares), groups),
        gaps=[gap for group in groups for gap in group.gaps],
        head_to_head=head_to_head,
        finished=len(finished),
        unfinished=len(matches) - len(finished),
        blocks=len({match.seed for match in finished}),
        incomplete_blocks=_incomplete_blocks(finished, key.seats),
        refit=_refit(matches, labels, outcomes, anchor),
        anchor=anchor,
        aliases=_under_several_names(labels, head_to_head),
    )


def _under_several_names(labels: Mapping[Who, str], met: Container[Pair]) -> list[list[str]]:
    """Find identities with several names, but for twins at one table, who were named so on purpose."""
    names: dict[object, list[str]] = defaultdict(list)
    for who, label in labels.items():
        if identity_tells_who(who):
            names[who.identity, who.variant].append(label)
    return [
        each for each in names.values() if each[1:] and not any(pair in met for pair in combinations(each, 2))
    ]


def _rated(match: Summary, labels: Mapping[Who, str]) -> list[str | None]:
    return [None if who.mixed else labels[who] for who in match.players]


def _ranked(rows: Sequence[Standing], groups: Sequence[RatedGroup]) -> list[Standing]:
    unrated = {row.name: row for row in rows}
    rated = []
    for number, group in enumerate(groups, 1):
        for each in group.ratings:
            row = replace(unrated.pop(each.name), group=number, rating=each.estimate)
            rated.append(replace(row, tiers=each.tiers, extreme=each.extreme, pinned=each.pinned))
    return [*rated, *unrated.values()]


def _head_to_head(outcomes: Iterable[MatchWins]) -> dict[Pair, Estimate]:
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
