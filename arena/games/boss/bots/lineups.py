"""Which investors a seat would bring to a space, and which it would have to buy."""

from collections.abc import Iterable
from functools import lru_cache

from arena.engine.boss.content import CLAN, lineups

_CLAN_OF = {card: investor for investor, card in CLAN.items()}

Lineup = tuple[tuple[str, ...], tuple[str, ...]]  # the investors that a seat brings, and those that it lacks


def with_clans(investors: frozenset[str], hand: Iterable[str]) -> frozenset[str]:
    return investors.union([_CLAN_OF[card] for card in hand if card in _CLAN_OF])


def investors_needed(needs: str) -> int:
    return len(lineups(needs)[0])


@lru_cache(maxsize=8192)
def best_lineups(needs: str, able: frozenset[str], boards: frozenset[str]) -> tuple[Lineup, ...]:
    """Each way to buy as few investors as possible, using `boards` before the rest of `able`."""
    fewest = min(len(lineup - able) for lineup in lineups(needs))
    by_missing: dict[frozenset[str], Lineup] = {}
    for lineup in sorted(lineups(needs), key=lambda lineup: -len(lineup & boards)):
        missing = lineup - able
        if len(missing) == fewest and missing not in by_missing:
            by_missing[missing] = tuple(sorted(lineup & able)), tuple(sorted(missing))
    return tuple(by_missing.values())


@lru_cache(maxsize=4096)
def shortfall(needs: str, investors: frozenset[str]) -> int:
    """How many more investors it takes to meet the space."""
    return min(len(lineup - investors) for lineup in lineups(needs))


@lru_cache(maxsize=8192)
def wanted_from(
    needs: str, boss: frozenset[str], able: frozenset[str], first: frozenset[str]
) -> tuple[str, ...]:
    """The most of `able` that a boss could use beside its own, taking those in `first` where it can."""
    useful = [
        (lineup - boss) & able for lineup in lineups(needs) if len(lineup - boss) == shortfall(needs, boss)
    ]
    return tuple(sorted(max(useful, key=lambda investors: (len(investors), len(investors & first)))))
