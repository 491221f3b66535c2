"""Giving each participant a condition and a seat, so that all stay as even as they can be."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from random import Random


def assign(
    seats: Mapping[str, Sequence[int]], earlier: Iterable[tuple[str, int]], rng: Random
) -> tuple[str, int]:
    """The condition with the fewest places held, and its least used seat. Chance breaks ties."""
    cells = Counter(earlier)
    by_condition = Counter(condition for condition, _ in cells.elements())
    by_seat = Counter(seat for _, seat in cells.elements())
    condition = min(seats, key=lambda name: (by_condition[name], rng.random()))
    seat = min(seats[condition], key=lambda seat: (cells[condition, seat], by_seat[seat], rng.random()))
    return condition, seat
