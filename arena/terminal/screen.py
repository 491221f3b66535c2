"""How a game looks to a person in a terminal, and the plain look that any game gets from its menu."""

import json
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from arena.engine.menu import Allowed, MenuEntry
from arena.engine.state import CommonView, View
from arena.registry import find_game, game_part
from arena.support.text import one_line
from arena.terminal.dialog import Dialog

PlainMove = dict[str, Any]


class Choice(NamedTuple):
    """A line of the menu: a finished move, or the questions that lead to one."""

    label: str
    move: PlainMove | Callable[[Dialog], Awaitable[PlainMove]]


class Screen(NamedTuple):
    draw: Callable[[Any, Sequence[str]], RenderableType]  # from a view and the seats' names
    choices: Callable[[Any, Sequence[str]], list[Choice]]  # only legal moves
    help: Callable[[Any], str]  # what this decision is about, for someone who has not read the rules


def screen_of(game_id: str) -> Screen:
    return game_part(game_id, "terminal") or Screen(_draw, _choices, lambda view: find_game(game_id).rules)


def _draw(view: View, _names: Sequence[str]) -> RenderableType:
    table = Table.grid(padding=(0, 2))
    for key, value in view.items():
        if key not in CommonView.__annotations__:
            table.add_row(Text(key, "bold"), Text(one_line(json.dumps(value, ensure_ascii=False))))
    return table


def _choices(view: View, _names: Sequence[str]) -> list[Choice]:
    models = find_game(view["game"]).move_models
    return [
        Choice(models[item["type"]].__doc__ or item["type"], partial(fill_in, item)) for item in view["menu"]
    ]


async def fill_in(item: MenuEntry, dialog: Dialog) -> PlainMove:
    """Ask for each field of a menu entry in turn."""
    return {"type": item["type"], **await _ask_for(dialog, "", {"properties": item["fields"]})}


async def _ask_for(dialog: Dialog, name: str, allowed: Allowed) -> Any:
    if "anyOf" in allowed:
        chosen = await dialog.choose(name, [(json.dumps(choice), choice) for choice in allowed["anyOf"]])
        return await _ask_for(dialog, name, chosen)
    if "enum" in allowed:
        return await dialog.choose(name, [(str(value), value) for value in allowed["enum"]])
    if "properties" in allowed:
        return {key: await _ask_for(dialog, key, inner) for key, inner in allowed["properties"].items()}
    if allowed["type"] == "integer":
        return await dialog.number(name, allowed["minimum"], allowed["maximum"])
    length = await dialog.number(f"How many {name}?", allowed.get("minItems", 0), allowed["maxItems"])
    return [await _ask_for(dialog, f"{name} {index + 1}", allowed["items"]) for index in range(length)]
