"""Moves made from a view alone: the rules' default, and a random legal one."""

from random import Random
from typing import Any

from arena.engine.chance import below, pick, shuffled
from arena.engine.furnace.actions import affordable, lines_for, without
from arena.engine.furnace.content import Cards
from arena.engine.furnace.factory import Factory, with_building
from arena.engine.furnace.moves import ACTIONS
from arena.engine.furnace.stock import Stock
from arena.engine.furnace.view import FurnaceView, factory_of
from arena.engine.menu import move_types

_ASKED_AT_RANDOM = Stock(3, 3, 6)


def default_move(view: FurnaceView) -> dict[str, Any]:
    if view["decision"] == "talk":
        return {"type": "pass"}
    if view["decision"] == "plan":
        return {"type": "plan", "action": "extract"}
    action, workers = view["menu"][0]["type"], view["options"]["max_workers"]
    if action == "extract":
        return {"type": action, "iron": workers - workers // 2, "coal": workers // 2}
    return {"type": action, "buildings" if action == "buy" else "steps": []}


def sample_move(cards: Cards, view: FurnaceView, rng: Random) -> dict[str, Any]:
    """Draw a legal move at random, with each legal type of move as likely as any other."""
    kind, seat = pick(rng, move_types(view["menu"])), view["seat"]
    assert seat is not None
    factory, workers = factory_of(view["factories"][seat]), view["options"]["max_workers"]
    fields: dict[str, Any] = {}
    match kind:
        case "plan":
            fields = {"action": pick(rng, ACTIONS)}
        case "announce":
            action = pick(rng, ACTIONS)
            named = shuffled(rng, view["row"])[: below(rng, 3)] if action == "buy" else []
            fields = {"action": action, "buildings": named}
        case "propose_trade":
            partner = pick(rng, [other for other in range(view["seats"]) if other != seat])
            fields = {
                "seat": partner,
                "give": _some(factory.stock, rng),
                "take": _some(_ASKED_AT_RANDOM, rng),
            }
        case "accept" | "reject":
            standing = [terms["proposal"] for terms in view["proposals"] if terms["partner"] == seat]
            fields = {"proposal": pick(rng, standing)}
        case "extract":
            iron = below(rng, workers + 1)
            fields = {"iron": iron, "coal": below(rng, workers - iron + 1)}
        case "trade" | "produce":
            fields = {"steps": _steps(cards, factory, kind, below(rng, workers + 1), rng)}
        case "buy":
            fields = {"buildings": _buildings(cards, factory, view["row"], below(rng, workers + 1), rng)}
    return {"type": kind, **fields}


def _some(stock: Stock, rng: Random) -> dict[str, int]:
    held = stock.goods()
    surely = pick(rng, [good for good in held if held[good]])
    chosen = [good for good in held if good == surely or (held[good] and rng.random() < 0.25)]
    return {good: 1 + below(rng, held[good]) if good in chosen else 0 for good in held}


def _steps(cards: Cards, factory: Factory, action: str, most: int, rng: Random) -> list[str]:
    lines, stock = lines_for(cards, factory.buildings, action), factory.stock
    steps: list[str] = []
    while len(steps) < most and (possible := [name for name in lines if stock.covers(lines[name].input)]):
        steps.append(name := pick(rng, possible))
        stock = stock.minus(lines[name].input).plus(lines[name].output)
    return steps


def _buildings(cards: Cards, factory: Factory, row: list[str], most: int, rng: Random) -> list[str]:
    bought: list[str] = []
    while len(bought) < most and (possible := affordable(cards, factory, without(row, bought))):
        bought.append(name := pick(rng, possible))
        factory = with_building(cards, factory, name)
    return bought
