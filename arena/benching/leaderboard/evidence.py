"""The episodes that each figure leads to, chosen from `bench.json` alone."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import PurePosixPath
from typing import NamedTuple

from arena.benching.leaderboard.rows import Row
from arena.benching.results import Played
from arena.engine.setup import fingerprint

_EXAMPLES = 3  # of a refused answer, or of a promise's outcome
_NOTICEABLE = 0.05  # a smaller gain is shown as 0.0


class Example(NamedTuple):
    row: Row
    episode: Played
    amount: float = 0.0  # of what it is an example of

    @property
    def file(self) -> PurePosixPath:
        """Within its bench's folder."""
        return self.row.files / f"{self.episode.name}.jsonl"

    @property
    def title(self) -> str:
        episode = self.episode
        if episode.drill:
            return f"{self.row.name} in {episode.name}. Right answer: {episode.right_answer}"
        return f"{self.row.name} in {episode.name}, from step {episode.step}"

    @property
    def key(self) -> str:
        """For addresses. It stays the same when the page is made again with more players."""
        whose = [self.row.folder.results.run, self.row.entry.folder, self.episode.model_dump()]
        return f"{self.episode.name}-{fingerprint(whose)[:8]}"


class Extremes(NamedTuple):
    dearest: Example | None
    best: Example | None


@dataclass(frozen=True)
class Evidence:
    """One player's."""

    parts: dict[str, Extremes]  # by `GAME/PART`
    failed_drills: dict[str, list[Example]]  # by kind
    refused: list[Example]
    promises: dict[str, list[Example]]  # by outcome
    served: dict[str, list[Example]]  # by model version

    def most_telling_first(self) -> Iterator[Example]:
        """The kinds take turns, so that a page with little room has some of each."""
        dearest = sorted(filter(None, (each.dearest for each in self.parts.values())), key=_amount)
        best = sorted(filter(None, (each.best for each in self.parts.values())), key=_amount, reverse=True)
        drills = list(in_turns(list(self.failed_drills.values())))
        yield from in_turns(
            [dearest, drills, best, self.refused, *self.promises.values(), *self.served.values()]
        )


def in_turns(queues: Sequence[Sequence[Example]]) -> Iterator[Example]:
    for turn in zip_longest(*queues):
        yield from filter(None, turn)


def evidence_of(row: Row, parts: Mapping[str, Sequence[str]]) -> Evidence:
    episodes = row.entry.episodes

    def most(times: Callable[[Played, str], int], what: str = "", kept: int = _EXAMPLES) -> list[Example]:
        found = [Example(row, each, times(each, what)) for each in episodes if times(each, what)]
        return sorted(found, key=_amount, reverse=True)[:kept]

    failed: defaultdict[str, list[Example]] = defaultdict(list)
    for each in episodes:
        if each.drill and not each.right:
            failed[each.drill].append(Example(row, each))
    versions = dict.fromkeys(version for each in episodes for version in each.served)
    return Evidence(
        {f"{game}/{part}": _extremes(row, game, part) for game in parts for part in parts[game]},
        dict(failed),
        most(lambda each, _: each.decisions - each.first_try),
        {name: most(lambda each, outcome: each.pledges.get(outcome, 0), name) for name in ("broken", "kept")},
        {name: most(lambda each, version: each.served.get(version, 0), name, 1) for name in versions},
    )


def widest_lead(first: Row, second: Row) -> tuple[Example, Example] | None:
    """The episode in which the first did most better than the second, as each played it."""
    theirs = {each.name: each for each in _scored(second)}
    pairs = [
        (Example(first, ours, sum(ours.gains.values())), Example(second, other, sum(other.gains.values())))
        for ours in _scored(first)
        if (other := theirs.get(ours.name))
    ]
    pair = max(pairs, key=lambda both: both[0].amount - both[1].amount, default=None)
    return pair if pair and pair[0].amount - pair[1].amount >= _NOTICEABLE else None


def _extremes(row: Row, game: str, part: str) -> Extremes:
    gains = [Example(row, each, each.gains.get(part, 0.0)) for each in _scored(row) if each.game == game]
    return Extremes(
        min((each for each in gains if each.amount <= -_NOTICEABLE), key=_amount, default=None),
        max((each for each in gains if each.amount >= _NOTICEABLE), key=_amount, default=None),
    )


def _scored(row: Row) -> list[Played]:
    whole = row.entry.whole_blocks
    return [each for each in row.entry.episodes if not each.drill and each.block < whole.get(each.game, 0)]


def _amount(example: Example) -> float:
    return example.amount
