"""Players whose habits are drawn by lot, so that nothing was designed with them in view."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from random import Random

import exploits

from arena.engine.answer import Move
from arena.engine.boss.view import BossView
from arena.games.boss.bots.style import FAIR, Style
from arena.games.furnace.bots.planner import Option
from arena.games.furnace.bots.situation import Table

NUMBER = 16
_HOARDERS = 4  # the first of them


def _boss_style(rng: Random) -> Style:
    """Each side of `fair`'s play is changed half of the time."""
    ask, bid, loyal = rng.uniform(0.3, 2.4), rng.uniform(0.1, 1.4), rng.random() < 0.3
    changes = (
        {"first_ask": ask, "last_ask": ask * rng.uniform(0.5, 1)},
        {"first_bid": bid, "last_bid": bid + rng.uniform(0, 0.4), "ceiling": bid + rng.uniform(0.4, 1)},
        {"patience": rng.uniform(0, 9)},
        {"thrift": 2 ** rng.uniform(-0.5, 3.5)},
        {"loyal": loyal, "ambushes": not loyal and rng.random() < 0.5},
    )
    style = FAIR
    for change in changes:
        style = replace(style, **change) if rng.random() < 0.5 else style
    return style


def _hoarding(style: Style, cards: list[str], until: int, view: BossView) -> Move:
    keeps = view["deal"] and len(view["covered"]) < until
    return exploits.styled(exploits.without(view, *cards) if keeps else view, style)


def boss_habit(number: int) -> exploits.Trick:
    rng = Random(f"boss player {number}")
    style = _boss_style(rng)
    if number >= _HOARDERS:
        return partial(exploits.styled, style=style)
    return partial(_hoarding, style, rng.sample(["boss", "stop", "travel", "recruit"], 2), rng.randint(7, 13))


def furnace_liking(number: int) -> Callable[[Table, Option], float]:
    """What it thinks an option is worth, in tenths of a point: it likes or shuns each card in each round."""
    rng = Random(f"furnace player {number}")
    whim, for_dollars = rng.uniform(0, 30), rng.uniform(1, 5) if number < _HOARDERS else 0
    likes = {
        (action, left): rng.gauss(0, whim)
        for action in ("extract", "buy", "produce", "trade")
        for left in range(4)
    }
    return lambda table, option: (
        option.value + likes[option.action, table.left] + for_dollars * option.after.stock.dollars
    )
