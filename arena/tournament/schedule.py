"""Who sits with whom. Each new table evens out the counts so far, so a schedule can grow at any time."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import combinations, pairwise, permutations
from math import factorial
from random import Random

from arena.engine.chance import shuffled

Circle = tuple[str, ...]

_LINE_UPS_TRIED = 8
_CIRCLES_TRIED = 24


class TableMaker:
    """Counts the tables so far, and makes the next one."""

    def __init__(self, players: Sequence[str], seats: int, earlier: Iterable[Circle] = ()) -> None:
        self.players = sorted(players)  # so that their order in the file does not matter
        self.seats = seats
        self.blocks_played: Counter[str] = Counter()
        self._seats_held: Counter[str] = Counter()
        self._met: Counter[tuple[str, str]] = Counter()
        self._followed: Counter[tuple[str, str]] = Counter()
        self._circles: Counter[Circle] = Counter()
        for table in earlier:
            self._count(table)

    def next_table(self, rng: Random) -> Circle:
        tries = _LINE_UPS_TRIED if len(self.players) % self.seats or len(self.players) > self.seats else 1
        line_up = min((self._line_up(rng) for _ in range(tries)), key=self._meetings)
        table = min(self._circles_of(line_up, rng), key=self._repeats)
        self._count(table)
        return table

    def table_among(self, player: str, rivals: Sequence[str], rng: Random) -> Circle:
        """The rivals depend on `rng` alone, so that all newcomers meet the same ones on a seed."""
        table = (player, *shuffled(rng, list(rivals))[: self.seats - 1])
        self._count(table)
        return table

    def _line_up(self, rng: Random) -> list[str]:
        """Everyone once before anyone twice; then whoever has sat least; then whoever has met these least."""
        waiting = shuffled(rng, self.players)
        chosen: list[str] = []
        times_met = dict.fromkeys(waiting, 0)
        for _ in range(self.seats):
            _, _, _, place = min(
                (chosen.count(name), self._seats_held[name], times_met[name], place)
                for place, name in enumerate(waiting)
            )
            chosen.append(waiting[place])
            for name in waiting:
                times_met[name] += self._met[name, waiting[place]]
        return chosen

    def _meetings(self, line_up: Sequence[str]) -> int:
        return sum(self._met[pair] ** 2 for pair in combinations(line_up, 2))

    def _circles_of(self, line_up: Sequence[str], rng: Random) -> list[Circle]:
        if factorial(self.seats - 1) > _CIRCLES_TRIED:
            return [tuple(shuffled(rng, line_up)) for _ in range(_CIRCLES_TRIED)]
        return shuffled(rng, [(line_up[0], *rest) for rest in permutations(line_up[1:])])

    def _repeats(self, table: Circle) -> tuple[int, int]:
        """Rotation keeps neighbours, so blocks must vary them."""
        return self._circles[_any_rotation(table)], sum(self._followed[pair] for pair in _neighbours(table))

    def _count(self, table: Circle) -> None:
        self.blocks_played.update(set(table))
        self._seats_held.update(table)
        self._met.update(pair for pair in permutations(table, 2) if pair[0] != pair[1])
        self._followed.update(_neighbours(table))
        self._circles[_any_rotation(table)] += 1


def _neighbours(table: Circle) -> Iterable[tuple[str, str]]:
    return pairwise((*table, table[0]))


def _any_rotation(table: Circle) -> Circle:
    """Return a key that is the same for every rotation of a circle."""
    return min(table[turn:] + table[:turn] for turn in range(len(table)))


def groups(players: Iterable[str], tables: Iterable[Circle]) -> list[set[str]]:
    """The sets of players that are linked by shared tables. Only within one can they be compared."""
    group_of = {name: {name} for name in players}
    for table in set(map(frozenset, tables)):
        joined = set().union(*(group_of[name] for name in table))
        group_of.update(dict.fromkeys(joined, joined))
    return list({id(group): group for group in group_of.values()}.values())
