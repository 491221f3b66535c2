"""Ways of playing that a seat in a play-out can have. Prices are in shares, as in `bots/style.py`."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from random import Random

import numpy as np

from arena.games.boss.bots import style
from arena.grading.reference import Floats


@dataclass(frozen=True, slots=True)
class Manner(style.Style):
    """A style, with more numbers that the scripted bots have fixed. Play-outs have no bluffs or grudges."""

    good_space: float = 2.5  # the shares that it must expect, to open a deal without rolling
    clan_worth: float = 0.7  # in late shares
    travel_worth: float = 0.4
    stop_worth: float = 2.5
    # What it has pledged, for one deal:
    spares: int = 0  # a bit for each seat that it will not attack
    demand: int = 0  # it attacks a deal that pays it less
    owes: tuple[tuple[int, int], ...] = ()  # as boss, each seat that it pays and the least amount
    least_taken: int = 0
    most_paid: tuple[int, ...] = ()  # as boss, by seat; 0 shuts the seat out


# What the learned value is told of a manner, and by how much each tends to differ.
TRAITS = {
    "patience": 2.5, "thrift": 2.5, "last_ask": 0.6, "last_bid": 0.4, "first_ask": 0.6, "first_bid": 0.4,
    "ceiling": 0.6, "loyal": 1, "ambushes": 1, "good_space": 1, "travel_worth": 0.5, "stop_worth": 1.5,
}  # fmt: skip


def traits_of(manners: Iterable[Manner]) -> Floats:
    return np.array([[getattr(manner, trait) for trait in TRAITS] for manner in manners], float)


def manner_of(bot: style.Style) -> Manner:
    """The manner that bargains and fights as a bot of this style does."""
    return Manner(**asdict(bot), travel_worth=0.08 * bot.thrift, stop_worth=0.5 * bot.thrift)


def random_manner(rng: Random) -> Manner:
    def between(low: float, high: float) -> float:
        return low + (high - low) * rng.random()

    first_ask, first_bid, loyal = between(0.8, 2.1), between(0.4, 1.1), rng.random() < 0.5
    last_bid = first_bid + between(0, 0.5)
    return Manner(
        first_ask=first_ask,
        last_ask=first_ask * between(0.5, 1),
        first_bid=first_bid,
        last_bid=last_bid,
        ceiling=max(last_bid, between(1, 2)),
        envy=between(0, 0.35),
        patience=between(1.5, 7),
        thrift=between(1, 6),
        loyal=loyal,
        ambushes=not loyal and rng.random() < 0.5,
        good_space=between(1.5, 3),
        clan_worth=between(0, 1),
        travel_worth=between(0.1, 1),
        stop_worth=between(0.5, 3),
    )


# How the reference itself goes on after the move in question. benchmarks/tune_manner.py found these.
OWN = Manner(
    first_ask=1.03,
    last_ask=1.15,
    last_bid=0.83,
    ceiling=1.55,
    envy=0.16,
    patience=6.05,
    thrift=2.26,
    loyal=False,
    ambushes=True,
    good_space=3.05,
    clan_worth=0.53,
    travel_worth=0.28,
    stop_worth=3.05,
)

_FAMILIAR = {style.FAIR: 4, style.GREEDY: 2, style.SHARP: 2, style.HARDBALL: 1, style.CONCEDER: 1}
_rng = Random(0)
# What a stranger may be like, each as likely as the next: three in four are like none of our bots.
RIVALS = (
    *(manner_of(bot) for bot, copies in _FAMILIAR.items() for _ in range(2 * copies)),
    *[OWN] * 4,
    *(random_manner(_rng) for _ in range(72)),
)
