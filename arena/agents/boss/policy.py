"""The move that a style makes from a view."""

from collections.abc import Collection

from arena.agents.boss.cards import react
from arena.agents.boss.leading import lead
from arena.agents.boss.partner import at_last_call, at_table
from arena.agents.boss.style import Style
from arena.agents.boss.table import Choice, Table
from arena.agents.boss.turns import take_turn, trim_hand
from engine.boss.view import BossView

_IN_A_DEAL = {"table": at_table, "boss": lead, "last_call": at_last_call}


def choose(view: BossView, style: Style, foes: Collection[int] = ()) -> Choice:
    deal = view["deal"]
    table = Table(view, deal, style, foes) if deal else None
    if view["attack"]:
        return react(view, view["attack"], table)
    if table:
        return _IN_A_DEAL[view["decision"] or ""](table)
    return trim_hand(view) if view["decision"] == "hand_limit" else take_turn(view, style)
