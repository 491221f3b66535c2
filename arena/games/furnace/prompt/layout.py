"""Furnace as a model sees it in the newest edition: what it adds to the first."""

import json
from collections.abc import Sequence
from functools import lru_cache
from itertools import permutations
from typing import cast

from arena.agents.model.prompt.layout import Render
from arena.agents.model.prompt.menu_text import menu_in_words
from arena.engine.furnace.actions import purchases
from arena.engine.furnace.content import COLUMNS
from arena.engine.furnace.factory import Factory, price, score, with_building
from arena.engine.furnace.moves import ACTIONS
from arena.engine.furnace.stock import Stock
from arena.engine.furnace.view import FurnaceView, factory_of
from arena.engine.game import Game
from arena.engine.menu import Menu, entry, list_of, one_of
from arena.engine.state import View
from arena.games.furnace.prompt.edition1 import FirstEdition, factory_in_words
from arena.games.furnace.prompt.outcomes import Fields, Outcomes
from arena.games.furnace.story import building_in_words, goods_in_words
from arena.story.tell import Happened

_MOST_PURCHASES = 40
_MOST_OUTCOMES = 8  # of any other card
_PARTS = {"buildings": "buildings", "tokens": "tokens", "dollars": "cash", "iron": "iron", "coal": "coal"}


class FurnaceLayout(FirstEdition):
    version = 3

    def pledges(self, game: Game, render: Render) -> str:
        return render("furnace/pledges")

    def waiting(self, render: Render) -> str:
        return render("furnace/waiting")

    def can_wait(self, game: Game, view: View) -> bool:
        return bool(0 < view["talk"] < view["options"]["talk_rounds"])

    def label(self, events: Sequence[Happened]) -> str:
        return next((f"round {event['round']}" for event in events if event["type"] == "round_started"), "")

    def position_facts(self, seen: FurnaceView) -> dict[str, object]:
        outcomes, buildings = Outcomes.seen_in(cast(View, seen)), seen["content"]["buildings"]
        factories = []
        for seat, factory in enumerate(seen["factories"]):
            parts = [f"{_PARTS[part]} {points}" for part, points in factory["parts"].items() if points]
            final = outcomes.final_score(factory_of(factory))
            about = f" ({' + '.join(parts)})" * bool(parts) + _with_income(factory["score"], final)
            factories.append(factory_in_words(seen, seat, factory, about))
        row = [
            f"- {name}: {building_in_words(buildings[name])}. {_to_buy(outcomes, name)}"
            for name in seen["row"]
        ]
        plan = seen["plans"][cast(int, seen["seat"])] if seen["plans"] else None
        return super().position_facts(seen) | {
            "factories": "\n".join(factories),
            "row": "\n".join(row) or "Nothing.",
            "outcomes": _of_the_card(outcomes, plan) if plan else _of_each_card(outcomes),
        }

    def moves(self, game: Game, view: View) -> str:
        if view["menu"][0]["type"] != "buy":
            return super().moves(game, view)
        menu = _affordable(Outcomes.seen_in(view), view["menu"])
        return menu_in_words(game, menu if len(menu) <= _MOST_PURCHASES else view["menu"])


def _with_income(now: int, final: int) -> str:
    return f", or {final} with the income to come" if final != now else ""


def _scores(outcomes: Outcomes, factory: Factory) -> str:
    now = score(outcomes.cards, factory)
    return f"{now}{_with_income(now, outcomes.final_score(factory))}"


def _to_buy(outcomes: Outcomes, name: str) -> str:
    own = outcomes.own
    if len(own.buildings) >= COLUMNS:
        return "You have no room for it."
    lacking = price(outcomes.cards, own.buildings, name).minus(own.stock)
    short = Stock(*(max(0, amount) for amount in lacking))
    if any(short):
        return f"You are {goods_in_words(short.as_dict())} short."
    return f"You can pay: your score would be {_scores(outcomes, with_building(outcomes.cards, own, name))}."


def _best_first(outcomes: Outcomes, action: str) -> list[tuple[Factory, Fields]]:
    found = outcomes.of(action).items()
    return sorted(found, key=lambda pair: (outcomes.final_score(pair[0]), sum(pair[0].stock)), reverse=True)


@lru_cache(maxsize=1024)  # a factory stays the same through a round's talks and its plan
def _of_each_card(outcomes: Outcomes) -> str:
    best = [f"{action} {max(map(outcomes.final_score, outcomes.of(action)))}" for action in ACTIONS]
    return (
        "The highest score that one card could bring you to, with the income to come and nothing from "
        f"later rounds: {', '.join(best)}."
    )


def _of_the_card(outcomes: Outcomes, action: str) -> str:
    """Every purchase; and of other moves those that score most, unless another gives as much of all."""
    shown: list[tuple[Factory, Fields]] = []
    for factory, fields in _best_first(outcomes, action):
        if action == "buy" or not any(min(other.stock.minus(factory.stock)) >= 0 for other, _ in shown):
            shown.append((factory, fields))
        if len(shown) == (_MOST_PURCHASES if action == "buy" else _MOST_OUTCOMES):
            break
    lines = [
        f"- {json.dumps(fields)[1:-1]}: you hold {goods_in_words(factory.stock.as_dict())}; "
        f"score {_scores(outcomes, factory)}"
        for factory, fields in shown
    ]
    return "\n".join([f"Where some of your `{action}` moves lead, not counting later rounds' moves:", *lines])


def _affordable(outcomes: Outcomes, loose: Menu) -> Menu:
    """Only buildings that can be paid for together share an entry, where the rules' own menu is looser."""
    held = len(outcomes.own.buildings)
    bought = purchases(outcomes.cards, outcomes.own, outcomes.row, outcomes.workers)
    legal = dict.fromkeys(larger.buildings[held:] for larger in bought)
    menu = loose[:1]  # none, or any one
    for names in {tuple(sorted(names)): names for names in reversed(legal) if len(names) > 1}.values():
        if len(set(names)) == len(names) and all(order in legal for order in permutations(names)):
            allowed = {**list_of(one_of(names), len(names), len(names)), "uniqueItems": True}
        else:  # a discount has to come first, or a name comes twice
            allowed = {"enum": [list(names)]}
        menu.append(entry("buy", buildings=allowed))
    return menu


PROMPT = FurnaceLayout()
