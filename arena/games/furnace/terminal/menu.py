"""The moves of Furnace as a menu. Steps are added one by one, each shown with what it would lead to."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import cast

from arena.engine.errors import IllegalMove
from arena.engine.furnace.content import MOST_ASKED
from arena.engine.furnace.game import FURNACE
from arena.engine.furnace.stock import GOODS, goods_in_words
from arena.engine.furnace.view import FurnaceView
from arena.engine.menu import listed_values, move_types
from arena.engine.state import View
from arena.terminal.dialog import Dialog
from arena.terminal.screen import Choice, PlainMove

_ACTIONS = {
    "extract": "take iron and coal from your mines",
    "trade": "buy and sell iron and coal",
    "produce": "run your buildings",
    "buy": "buy buildings from the row",
}


def choices(view: FurnaceView, names: Sequence[str]) -> list[Choice]:
    if view["decision"] == "talk":
        return list(_talk(view, names))
    if view["decision"] == "plan":
        return [
            Choice(f"{name.title()}: {does}", {"type": "plan", "action": name})
            for name, does in _ACTIONS.items()
        ]
    action, workers = view["menu"][0]["type"], view["options"]["max_workers"]
    if action != "extract":
        return list(_next_steps(view, action, []))
    splits = [{"type": action, "iron": iron, "coal": workers - iron} for iron in range(workers + 1)]
    return [
        Choice(f"{move['iron']} on iron, {move['coal']} on coal {_result(view, move)}", move)
        for move in splits
    ]


def _talk(view: FurnaceView, names: Sequence[str]) -> Iterator[Choice]:
    legal = move_types(view["menu"])
    for terms in view["proposals"]:
        if terms["partner"] == view["seat"]:
            theirs, yours = goods_in_words(terms["give"]), goods_in_words(terms["take"])
            deal = f"{names[terms['seat']]}'s {theirs} for your {yours}"
            for kind in ("accept", "reject"):
                yield Choice(f"{kind.title()} {deal}", {"type": kind, "proposal": terms["proposal"]})
    if "announce" in legal:
        yield Choice("Announce a plan (it binds nobody)…", partial(_announce, view))
    if "propose_trade" in legal:
        yield Choice("Propose a trade…", partial(_propose, view, names))
    yield Choice(
        "Keep my word" if view["announcements"][view["seat"] or 0] else "Say nothing", {"type": "pass"}
    )


def _name(view: FurnaceView, step: str) -> str:
    building = view["content"]["buildings"].get(step)
    return str(building["name"]) if building else step.replace("_", " ").capitalize()


async def _announce(view: FurnaceView, dialog: Dialog) -> PlainMove:
    action = await dialog.choose("You will", [(name.title(), name) for name in _ACTIONS])
    row = [(_name(view, building), building) for building in view["row"]] if action == "buy" else []
    return {"type": "announce", "action": action, "buildings": await dialog.choose_some("Which?", row)}


async def _propose(view: FurnaceView, names: Sequence[str], dialog: Dialog) -> PlainMove:
    stock = view["factories"][view["seat"] or 0]["stock"]
    seat = await dialog.choose(
        "With", [(name, seat) for seat, name in enumerate(names) if seat != view["seat"]]
    )
    give = {good: await dialog.number(f"You give {good}", 0, stock[good], 0) for good in GOODS}
    take = {good: await dialog.number(f"You get {good}", 0, MOST_ASKED, 0) for good in GOODS}
    return {"type": "propose_trade", "seat": seat, "give": give, "take": take}


def _result(view: FurnaceView, move: PlainMove) -> str:
    """Raises `IllegalMove` if the move cannot be made."""
    after = FURNACE.preview(cast(View, view), FURNACE.read_move(move))
    assert after is not None
    return f"→ score {after['score']}, with {goods_in_words(after['stock'])}"


def _next_steps(view: FurnaceView, action: str, done: list[str]) -> Iterator[Choice]:
    field = "buildings" if action == "buy" else "steps"
    named = [step for item in view["menu"] for step in listed_values(item["fields"][field])]
    for step in dict.fromkeys(named):
        with suppress(IllegalMove):
            label = f"{_name(view, step)} {_result(view, {'type': action, field: [*done, step]})}"
            yield Choice(label, partial(_go_on, view, action, [*done, step]))
    move = {"type": action, field: done}
    yield Choice(f"{'Finish' if done else f'Do not {action}'} {_result(view, move)}", move)


async def _go_on(view: FurnaceView, action: str, done: list[str], dialog: Dialog) -> PlainMove:
    options = list(_next_steps(view, action, done))
    move = await dialog.choose(f"Worker {len(done) + 1} (b starts again)", options)
    return move if isinstance(move, dict) else await move(dialog)
