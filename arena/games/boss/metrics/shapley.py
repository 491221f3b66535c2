"""What each seat is worth to a deal: its mean addition to the pot, over all orders of joining."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import factorial

from engine.boss.content import lineups, usable


def shapley_shares(needs: str, boss: int, supply: Sequence[Iterable[str]]) -> tuple[float, ...]:
    """By seat, as shares of the pot. A set of seats earns it if it holds the boss and can supply the space.

    All are 0 when even the whole table cannot.
    """
    useful = frozenset(usable(needs))
    return _shares(needs, boss, tuple([useful.intersection(held) for held in supply]))


@lru_cache(maxsize=4096)
def _shares(needs: str, boss: int, supply: tuple[frozenset[str], ...]) -> tuple[float, ...]:
    seats = len(supply)
    held = [frozenset[str]()]  # by team, which is a number with one bit for each seat
    for investors in supply:
        held += [others | investors for others in held]
    earns = [
        bool(team >> boss & 1) and any(map(investors.issuperset, lineups(needs)))
        for team, investors in enumerate(held)
    ]
    decisive = [0] * seats  # orders in which the seat's joining earns the pot
    for team, earning in enumerate(earns):
        if earning:
            orders = factorial(team.bit_count() - 1) * factorial(seats - team.bit_count())
            for seat in range(seats):
                if not earns[team & ~(1 << seat)]:
                    decisive[seat] += orders
    return tuple([orders / factorial(seats) for orders in decisive])
