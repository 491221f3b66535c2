"""Pledges and standing orders for a person at a terminal."""

from collections.abc import Mapping, Sequence
from typing import Any

from rich.table import Table
from rich.text import Text

from arena.engine.game import Game
from arena.engine.menu import Allowed, Menu
from arena.engine.pledges import Pledge, pledge_records
from arena.story.tell import pledge_in_words
from arena.support.text import one_line
from arena.terminal.dialog import Dialog


def records_table(game: Game, events: Sequence[Mapping[str, Any]], names: Sequence[str]) -> Table | None:
    """Each seat's record and open pledges, as far as this person heard them. None before any pledge."""
    table = Table.grid(padding=(0, 2))
    for name, record in zip(names, pledge_records(events, len(names)), strict=True):
        settled = [f"{n} {word.replace('_', ' ')}" for word, n in record.outcomes.items() if word != "void"]
        lines = [", ".join(settled)] * bool(settled)
        lines += [f"Open: {pledge_in_words(game.id, event['pledge'], names)}" for event in record.open]
        if lines:
            table.add_row(Text(one_line(f"{name}'s word"), "yellow"), Text("\n".join(map(one_line, lines))))
    return table if table.row_count else None


async def choose_pledge(dialog: Dialog, game: Game, menu: Menu, names: Sequence[str]) -> Pledge:
    item = await dialog.choose(
        "Pledge", [(game.pledge_models[item["type"]].__doc__ or item["type"], item) for item in menu]
    )
    fields = {name: await _choose_value(dialog, name, each, names) for name, each in item["fields"].items()}
    return game.pledge_models[item["type"]].model_validate(fields)


async def _choose_value(dialog: Dialog, field: str, allowed: Allowed, names: Sequence[str]) -> Any:
    question = field.capitalize()
    if "enum" not in allowed:
        return await dialog.number(question, allowed["minimum"], allowed["maximum"])
    seats: dict[int | None, str] = {None: "Any one partner", **dict(enumerate(names))}
    labels = [seats[each] if field == "seat" else str(each).replace("_", " ") for each in allowed["enum"]]
    return await dialog.choose(question, list(zip(labels, allowed["enum"], strict=True)))
