"""Luck that is the same on every machine.

Python keeps only `Random.random()` stable between versions, so every draw here is built on it.
"""

from collections.abc import Iterable, Sequence
from hashlib import sha256
from random import Random
from typing import TypeVar

T = TypeVar("T")

SEED_LIMIT = 2**53  # the largest range of whole numbers that every JSON reader keeps exact


def derive_seed(*parts: int | str) -> int:
    """A seed made from `parts` by a one-way hash, so that it does not give them away."""
    digest = sha256("/".join(map(str, parts)).encode()).digest()
    return int.from_bytes(digest[:8], "big") % SEED_LIMIT


def below(rng: Random, limit: int) -> int:
    return int(rng.random() * limit)


def pick(rng: Random, items: Sequence[T]) -> T:
    return items[int(rng.random() * len(items))]


def shuffled(rng: Random, items: Iterable[T]) -> list[T]:
    return sorted(items, key=lambda _: rng.random())


class Chance:
    """One stream for each purpose, so that a roll of the die never shifts the deck.

    A stream is only a counter, which keeps copies cheap: its n-th use has a generator of its own.
    """

    __slots__ = ("_seed", "_uses")

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._uses: dict[str, int] = {}

    def next(self, purpose: str) -> Random:
        use = self._uses.get(purpose, 0)
        self._uses[purpose] = use + 1
        return Random(derive_seed(self._seed, purpose, use))

    def die(self, purpose: str) -> int:
        return 1 + below(self.next(purpose), 6)

    def copy(self) -> "Chance":
        twin = Chance(self._seed)
        twin._uses = self._uses.copy()
        return twin
