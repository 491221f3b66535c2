"""The move that a style makes from a view."""

from collections.abc import Collection

from arena.engine.boss.view import BossView
from arena.games.boss.bots.cards import react
from arena.games.boss.bots.leading import lead
from arena.games.boss.bots.open_deal import Choice, SeenDeal
from arena.games.boss.bots.partner import at_last_call, at_table
from arena.games.boss.bots.style import Style
from arena.games.boss.bots.turns import take_turn, trim_hand

_IN_A_DEAL = {"table": at_table, "boss": lead, "last_call": at_last_call}


def choose(view: BossView, style: Style, foes: Collection[int] = ()) -> Choice:
    deal = view["deal"]
    table = SeenDeal(view, deal, style, foes) if deal else None
    if view["attack"]:
        return react(view, view["attack"], table)
    if table:
        return _IN_A_DEAL[view["decision"] or ""](table)
    return trim_hand(view) if view["decision"] == "hand_limit" else take_turn(view, style)
