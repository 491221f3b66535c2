"""What the models of a tournament have used so far, which is the best guide to what they will use."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from arena.program import PROGRAM
from arena.record.format import PAID, Record
from arena.record.plan import PlannedMatch
from arena.record.spend import Spend
from arena.support.text import count


class Entrant(NamedTuple):
    game: str
    condition: str
    name: str


def entrants_of(match: PlannedMatch) -> list[Entrant]:
    """Return the entrant in each seat of a match."""
    return [Entrant(match.game, match.condition, name) for name in match.players]


@dataclass
class Used:
    spend: Spend = field(default_factory=Spend)
    seconds: float = 0.0  # spent waiting for replies
    games: int = 0  # finished ones; a player with two seats of a match has two
    blocks: set[int] = field(default_factory=set)


class UsageSoFar:
    def __init__(self) -> None:
        self.finished: defaultdict[Entrant, Used] = defaultdict(Used)
        self.open: dict[str, defaultdict[int, Used]] = {}  # by the match's name, then by seat
        self._served: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)  # by condition and name
        self.largest_reservation = 0.0
        self._reserved: dict[tuple[str, int], float | None] = {}

    def add(self, match: PlannedMatch, records: Iterable[Record]) -> list[str]:
        """Returns a notice for each reply that came from another version of a model than those before it."""
        notices = []
        for record in records:
            if record["record"] == "request":
                self._reserved[match.name, record["id"]] = record["reserved"]
                self.largest_reservation = max(self.largest_reservation, record["reserved"] or 0.0)
            elif record["record"] in PAID:
                used = self.open.setdefault(match.name, defaultdict(Used))[record["seat"]]
                used.spend.add_outcome(record, self._reserved.pop((match.name, record["request"]), None))
                used.seconds += record.get("latency", 0.0)
                if version := record.get("model"):
                    notices += self._count_version(match.condition, match.players[record["seat"]], version)
        return notices

    def _count_version(self, condition: str, name: str, version: str) -> list[str]:
        served = self._served[condition, name]
        before = served.most_common(1) if version not in served else []
        served[version] += 1
        return [
            f"{name} is now answered by {version}, after {count(calls, 'call')} answered by {old}. "
            f"Both are rated as one player, unless `{PROGRAM} score` is given --split-versions."
            for old, calls in before
        ]

    def finish(self, match: PlannedMatch) -> None:
        for seat, used in self.open.pop(match.name, {}).items():
            total = self.finished[entrants_of(match)[seat]]
            total.spend += used.spend
            total.seconds += used.seconds
            total.games += 1
            total.blocks.add(match.block)

    def so_far(self, match: PlannedMatch, seat: int) -> Used:
        """Return what has been used in a match that is not finished."""
        return self.open[match.name][seat] if seat in self.open.get(match.name, ()) else Used()
