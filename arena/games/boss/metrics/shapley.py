"""What each seat is worth to a deal: its mean addition to the pot, over all orders of joining."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import factorial

from arena.engine.boss.content import lineups, usable


def shapley_shares(needs: str, boss: int, supply: Sequence[Iterable[str]]) -> tuple[float, ...]:
    """Return each seat's share of the pot, which a team earns if it has the boss and can supply the space.

    All are 0 when even the whole table cannot.
    """
    bits, enough = _investor_sets(needs)
    held = [0]  # by team, which is a number with one bit for each seat
    for investors in supply:
        own = 0
        for investor in investors:
            own |= bits.get(investor, 0)
        held += [others | own for others in held]
    return _shares(boss, tuple([enough[investors] for investors in held]))


@lru_cache(maxsize=1024)
def _investor_sets(needs: str) -> tuple[dict[str, int], list[bool]]:
    """A bit for each investor that the space can use, and for each set of them whether it is enough."""
    bits = {investor: 1 << place for place, investor in enumerate(usable(needs))}
    wanted = [sum(bits[investor] for investor in lineup) for lineup in lineups(needs)]
    return bits, [any(held & each == each for each in wanted) for held in range(1 << len(bits))]


@lru_cache(maxsize=4096)
def _shares(boss: int, can_supply: tuple[bool, ...]) -> tuple[float, ...]:
    seats = len(can_supply).bit_length() - 1
    earns = [able and bool(team >> boss & 1) for team, able in enumerate(can_supply)]
    decisive = [0] * seats  # orders in which the seat's joining earns the pot
    for team, earning in enumerate(earns):
        if earning:
            orders = factorial(team.bit_count() - 1) * factorial(seats - team.bit_count())
            for seat in range(seats):
                if not earns[team & ~(1 << seat)]:
                    decisive[seat] += orders
    return tuple([orders / factorial(seats) for orders in decisive])
