"""Which gaps can be claimed, when every pair of players is compared."""

from collections.abc import Callable, Sequence


def holm(p_values: Sequence[float]) -> list[float]:
    """Each p-value raised so that the chance of any false claim among them all stays at the level tested."""
    adjusted = [1.0] * len(p_values)
    floor = 0.0
    for place, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        floor = adjusted[index] = min(1.0, max(floor, (len(p_values) - place) * p_values[index]))
    return adjusted


def tiers(players: int, told_apart: Callable[[int, int], bool]) -> list[range]:
    """Runs of places, best first, such that two players who share no run are told apart.

    Runs overlap, since the middle one of three may be too close to both of the others.
    """
    runs: list[range] = []
    for first in range(players):
        last = max(
            (other for other in range(first + 1, players) if not told_apart(first, other)), default=first
        )
        if not runs or last >= runs[-1].stop:
            runs.append(range(first, last + 1))
    return runs
