"""Furnace for a person at a terminal."""

from collections.abc import Sequence

from rich import box
from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.table import Column, Table
from rich.text import Text

from arena.engine.furnace.stock import goods_in_words
from arena.engine.furnace.view import FurnaceView
from arena.games.furnace.story import abilities_in_words, intent_in_words
from arena.games.furnace.terminal.menu import choices
from arena.support.text import one_line
from arena.terminal.screen import Screen

_GOAL = (
    "**The highest score wins:** building points, score tokens, and 1 for each $5, each 2 iron and each "
    "2 coal. Each round everyone secretly picks one action, and then carries it out in seat order."
)
_DECISIONS = {
    "talk": "Say what you mean to do, or bluff: an announcement binds nobody. An accepted trade is binding.",
    "plan": "Pick your action in secret. Earlier seats act first, and may buy the building that you want.",
    "execute": "Use your workers, one for each step. You may use fewer, or none.",
}


def _draw(view: FurnaceView, names: Sequence[str]) -> RenderableType:
    parts = [_buildings("For sale", view, view["row"]), _factories(view, names)]
    if mine := view["factories"][view["seat"] or 0]["buildings"]:
        parts.append(_buildings("Your buildings", view, mine))
    title = f"Round {view['round']} of {view['options']['rounds']}: {view['decision']}"
    return Panel(Group(*parts), title=Text(title), title_align="left", border_style="blue", expand=False)


def _buildings(heading: str, view: FurnaceView, ids: Sequence[str]) -> Table:
    table = Table(heading, "Cost", Column("Points", justify="right"), "Does", box=None, pad_edge=False)
    for building in (view["content"]["buildings"][each] for each in ids):
        does = "; ".join(abilities_in_words(building))
        cells = (building["name"], goods_in_words(building["cost"]), str(building["points"]), does)
        table.add_row(*(Text(one_line(cell)) for cell in cells))
    return table


def _factories(view: FurnaceView, names: Sequence[str]) -> Table:
    figures = [Column(heading, justify="right", no_wrap=True) for heading in ("Score", "Iron", "Coal", "$")]
    last = "Plan" if view["plans"] else "Announced"
    player, *words = (Column(heading, overflow="fold") for heading in ("Player", "Buildings", last))
    table = Table(player, *figures, *words, box=box.SIMPLE_HEAD, padding=(0, 0, 0, 1), pad_edge=False)
    for seat, factory in enumerate(view["factories"]):
        mine, stock, word = seat == view["seat"], factory["stock"], view["announcements"][seat]
        built = ", ".join(view["content"]["buildings"][each]["name"] for each in factory["buildings"])
        intent = view["plans"][seat] if view["plans"] else intent_in_words(word) if word else ""
        numbers = (factory["score"], stock["iron"], stock["coal"], stock["dollars"])
        cells = (names[seat] + " ← you" * mine, *map(str, numbers), built, intent)
        table.add_row(*(Text(one_line(cell)) for cell in cells), style="bold" if mine else "")
    return table


SCREEN = Screen(_draw, choices, lambda view: f"{_GOAL}\n\n{_DECISIONS[view['decision']]}")
