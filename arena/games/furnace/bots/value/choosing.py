"""How a seat in a play-out chooses. Play-outs meet the same choices again and again, so they are kept."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from arena.engine.furnace.actions import without
from arena.games.furnace.bots.planner import Row
from arena.games.furnace.bots.works import Holding, Play, best_value, idle, paid, plays

_CLOSE = 25  # tenths of a point; a play this near the best outlook may turn out better
_MOST_WEIGHED = 5
_NEXT_ROUND_SURE = 0.8  # how far a seat counts on the buildings that it leaves being there next round


class Manner(NamedTuple):
    saves: bool = False  # allows for what it could buy next round
    miner: bool = False  # always extracts
    slips: float = 0.0  # how often it plays its second best card
    blunders: float = 0.0  # how often it makes any play at all
    idles: float = 0.0  # how often it does nothing with its card


class Intent(NamedTuple):
    """What is settled about a seat's play in this round."""

    action: str | None = None
    wanted: Row = ()  # buildings that it buys if it can
    spared: Row = ()  # and that it will not


OWN = Manner(saves=True)
FREE, _MINING = Intent(), Intent("extract")


def choose(holding: Holding, row: Row, left: int, manner: Manner, intent: Intent, luck: float) -> Play:
    intent = _MINING if manner.miner and not intent.action else intent
    if manner.saves and left:
        return _with_next_round_in_mind(holding, row, left, intent)
    found = choices(holding, row, left, intent)
    if luck < manner.idles:
        return idle(holding, found[0][1], left)
    if luck < manner.blunders:
        return found[int(len(found) * luck / manner.blunders)]
    if luck < manner.slips:
        return next((play for play in found if play[1] != found[0][1] and play[2]), found[0])
    return found[0]


@lru_cache(maxsize=4096)
def choices(holding: Holding, row: Row, left: int, intent: Intent) -> list[Play]:
    """Best outlook first."""
    if intent is FREE:
        return plays(holding, row, left)
    row = tuple([name for name in row if name not in intent.spared]) if intent.action in (None, "buy") else ()
    found = [play for play in choices(holding, row, left, FREE) if intent.action in (None, play[1])]
    if intent.wanted and found:
        kept = [sum([name in intent.wanted for name in play[2]]) for play in found]
        most = max(kept)
        found = [play for play, number in zip(found, kept, strict=True) if number == most]
    return found or [idle(holding, "buy", left)]


@lru_cache(maxsize=4096)
def _with_next_round_in_mind(holding: Holding, row: Row, left: int, intent: Intent) -> Play:
    found = choices(holding, row, left, intent)
    close = [play for play in found[:_MOST_WEIGHED] if play[0] >= found[0][0] - _CLOSE]
    return max(close, key=lambda play: merit(play, row, left)) if len(close) > 1 else found[0]


def merit(play: Play, row: Row, left: int) -> float:
    """Its outlook, raised by the best play of the next round with what it leaves of the row."""
    value, action, names, after = play
    row = row_without(row, names) if action == "buy" else row
    return value + _NEXT_ROUND_SURE * (best_value(paid(after, after[0].income), row, left - 1) - value)


@lru_cache(maxsize=1024)
def row_without(row: Row, bought: Sequence[str]) -> Row:
    return tuple(without(row, bought))
