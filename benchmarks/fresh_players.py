"""Habits at I'm the Boss! that no mark was fitted or chosen on. Each is `fair` or `sharp` with one change."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from exploits import Trick, fair_but, never_open, never_partner, styled, without

from arena.engine.answer import Move
from arena.engine.boss import moves
from arena.engine.boss.view import BossView
from arena.engine.menu import move_types
from arena.games.boss.bots.style import CONCEDER, GREEDY, HARDBALL, SHARP, Style


def _like(style: Style, **changes: float) -> Trick:
    return partial(styled, style=replace(style, **changes))


def _when(holds: Callable[[BossView], object], trick: Trick) -> Trick:
    return lambda view: trick(view) if holds(view) else styled(view)


def _keeps(*cards: str) -> Trick:
    return _when(lambda view: view["deal"], lambda view: styled(without(view, *cards)))


def _makes(move: Move) -> Trick:
    return _when(lambda view: move.type in move_types(view["menu"]), lambda view: move)


def _leads(view: BossView) -> bool:
    return view["money"][view["seat"]] == max(view["money"]) > 0


def _is_late(view: BossView) -> bool:
    return len(view["covered"]) >= 7


HABITS: dict[str, Trick] = {
    "keeps its clan cards": _keeps("clan"),
    "keeps its boss and stop cards": _keeps("boss", "stop"),
    "plays no card once ahead": _when(_leads, _keeps("boss", "travel", "recruit", "stop")),
    "stops whatever it can": _makes(moves.PlayStop()),
    "takes over every late deal": _when(_is_late, _makes(moves.PlayBoss())),
    "never rolls when behind": _when(lambda view: not _leads(view), _makes(moves.OpenDeal())),
    "opens nothing once ahead": _when(_leads, never_open),
    "opens only every other tile": _when(lambda view: len(view["covered"]) % 2, never_open),
    "partners only late": _when(lambda view: not _is_late(view), never_partner),
    "soft when late": _when(_is_late, _like(CONCEDER)),
    "hard when late": _when(_is_late, _like(HARDBALL)),
    "never raises a bid": fair_but(first_bid=0.65, last_bid=0.65, ceiling=0.65),
    "never lowers an ask": fair_but(first_ask=1.6, last_ask=1.6),
    "sharp and generous": _like(SHARP, first_bid=1.2, last_bid=1.4, ceiling=1.8),
    "sharp and sparing": _like(SHARP, thrift=9, patience=6),
    "greedy and hasty": _like(GREEDY, patience=3),
}
