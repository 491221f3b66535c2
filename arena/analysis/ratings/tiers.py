"""Which gaps can be claimed, when every pair of players is compared."""

from collections.abc import Callable, Sequence


def holm(p_values: Sequence[float]) -> list[float]:
    """Each p-value raised so that the chance of any false claim among them all stays at the level tested."""
    adjusted = [1.0] * len(p_values)
    floor = 0.0
    for place, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        floor = adjusted[index] = min(1.0, max(floor, (len(p_values) - place) * p_values[index]))
    return adjusted


def tiers(players: int, told_apart: Callable[[int, int], bool]) -> list[list[int]]:
    """Sets of places, best first, such that two players share a set exactly if they are not told apart.

    They overlap, since the middle one of three may be too close to both of the others.
    """
    close = [
        {other for other in range(players) if other == place or not told_apart(*sorted((place, other)))}
        for place in range(players)
    ]
    found: list[set[int]] = []
    for place in range(players):
        while apart := close[place].difference(*(tier for tier in found if place in tier)):
            tier = {place, min(apart)}
            for other in sorted(close[place]):
                if tier <= close[other]:
                    tier.add(other)
            found.append(tier)
    return sorted(map(sorted, found))
