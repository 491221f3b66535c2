"""Amounts of iron, coal, dollars and score tokens."""

from collections.abc import Mapping
from typing import NamedTuple

from arena.engine.words import listed


class Stock(NamedTuple):
    iron: int = 0
    coal: int = 0
    dollars: int = 0
    tokens: int = 0

    def plus(self, other: "Stock") -> "Stock":
        return Stock(self[0] + other[0], self[1] + other[1], self[2] + other[2], self[3] + other[3])

    def minus(self, other: "Stock") -> "Stock":
        return Stock(self[0] - other[0], self[1] - other[1], self[2] - other[2], self[3] - other[3])

    def covers(self, price: "Stock") -> bool:
        """Whether this stock can pay a price. No price is ever in tokens."""
        return self[0] >= price[0] and self[1] >= price[1] and self[2] >= price[2]

    def as_dict(self) -> dict[str, int]:
        return {"iron": self[0], "coal": self[1], "dollars": self[2], "tokens": self[3]}

    def goods(self) -> dict[str, int]:
        """The part that seats can trade."""
        return {"iron": self[0], "coal": self[1], "dollars": self[2]}


NOTHING = Stock()
GOODS = ("iron", "coal", "dollars")  # what seats can trade


def goods_in_words(amounts: Mapping[str, int]) -> str:
    """Put amounts in words, such as `2 iron, $3 and 1 score token`."""
    iron, coal, dollars, tokens = Stock(**amounts)
    named = (
        (iron, f"{iron} iron"),
        (coal, f"{coal} coal"),
        (dollars, f"${dollars}"),
        (tokens, f"{tokens} score token{'s' * (tokens != 1)}"),
    )
    return listed([words for number, words in named if number]) or "nothing"
