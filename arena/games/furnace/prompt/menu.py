"""Furnace's menu, made plainer for a reader and tighter for a grammar."""

from collections.abc import Iterator, Mapping
from itertools import chain, combinations, permutations
from typing import cast

from arena.agents.model.prompt.layout import spelled_out
from arena.engine.furnace.actions import lines_for, purchases
from arena.engine.furnace.content import COLUMNS, MOST_ASKED, Cards, Line
from arena.engine.furnace.stock import GOODS, Stock
from arena.engine.furnace.view import FurnaceView, factory_of
from arena.engine.menu import Menu, between, entry, list_of, object_of, one_of
from arena.engine.state import View
from arena.games.furnace.prompt.outcomes import Outcomes

MOST_PURCHASES = 40  # that a prompt spells out


def plainer(view: FurnaceView) -> Menu:
    """The rules say "at least one thing each way" better than a trade's three forms in the menu do."""
    if view["menu"][0]["type"] == "buy":
        exact = _affordable(Outcomes.seen_in(cast(View, view)), view["menu"])
        return exact if len(exact) <= MOST_PURCHASES else view["menu"]
    held = view["factories"][cast(int, view["seat"])]["stock"]
    return [
        entry(
            "propose_trade",
            seat=item["fields"]["seat"],
            give=object_of(**{good: between(0, held[good]) for good in GOODS}),
            take=object_of(**dict.fromkeys(GOODS, between(0, MOST_ASKED))),
        )
        if item["type"] == "propose_trade"
        else item
        for item in view["menu"]
    ]


def _affordable(outcomes: Outcomes, loose: Menu) -> Menu:
    """Only buildings that can be paid for together share an entry, where the rules' own menu is looser."""
    legal = dict.fromkeys(outcomes.purchases())
    menu = loose[:1]  # none, or any one
    for names in {tuple(sorted(names)): names for names in reversed(legal) if len(names) > 1}.values():
        if len(set(names)) == len(names) and all(order in legal for order in permutations(names)):
            allowed = {**list_of(one_of(names), len(names), len(names)), "uniqueItems": True}
        else:  # a discount has to come first, or a name comes twice
            allowed = {"enum": [list(names)]}
        menu.append(entry("buy", buildings=allowed))
    return menu


def tightened(cards: Cards, view: FurnaceView) -> Menu:
    """Lists of steps and of buildings are spelled out, as each item depends on those before it."""
    factory, row = factory_of(view["factories"][cast(int, view["seat"])]), view["row"]
    workers, menu = view["options"]["max_workers"], []
    for item in view["menu"]:
        if item["type"] in ("trade", "produce"):
            lines = lines_for(cards, factory.buildings, item["type"])
            item = spelled_out(item, "steps", _affordable_steps(lines, factory.stock, workers))
        elif item["type"] == "buy":
            bought = purchases(cards, factory, row, workers)
            if (exact := spelled_out(item, "buildings", chain([()], bought))) is not item:
                return [exact]
        elif item["type"] == "announce" and item["fields"]["buildings"]["maxItems"]:
            named = [(permutations if size < 3 else combinations)(row, size) for size in range(COLUMNS + 1)]
            item = spelled_out(item, "buildings", dict.fromkeys(chain(*named)))
        menu.append(item)
    return menu


def _affordable_steps(lines: Mapping[str, Line], stock: Stock, workers: int) -> Iterator[tuple[str, ...]]:
    yield ()
    for name, (needs, makes) in lines.items() if workers else ():
        if stock.covers(needs):
            for rest in _affordable_steps(lines, stock.minus(needs).plus(makes), workers - 1):
                yield (name, *rest)
