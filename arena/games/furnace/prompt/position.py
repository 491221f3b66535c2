"""The factories and the row of Furnace as a model reads them, with the sums worked out."""

from functools import lru_cache
from itertools import groupby
from typing import cast

from arena.agents.model.prompt.layout import Render
from arena.engine.furnace.content import COLUMNS
from arena.engine.furnace.factory import SUPPLY_RATES, Factory, price, score, with_building
from arena.engine.furnace.moves import ACTIONS
from arena.engine.furnace.stock import Stock, goods_in_words
from arena.engine.furnace.view import FurnaceView, factory_of
from arena.engine.state import View
from arena.games.furnace.prompt.menu import MOST_PURCHASES
from arena.games.furnace.prompt.outcomes import Fields, Outcomes
from arena.games.furnace.story import abilities_in_words, building_in_words
from arena.support.text import count

_MOST_OUTCOMES = 7  # of a card other than `buy`


def position(view: FurnaceView, render: Render) -> str:
    outcomes, seat = Outcomes.seen_in(cast(View, view)), cast(int, view["seat"])
    buildings, rates = view["content"]["buildings"], view["factories"][seat]["rates"]
    in_words = ", ".join(f"{step} ${dollars}" for step, dollars in rates.items())
    row = [
        f"- {name}: {building_in_words(buildings[name])}. {_to_buy(outcomes, name)}" for name in view["row"]
    ]
    return render(
        "furnace/position",
        round=view["round"],
        rounds=view["options"]["rounds"],
        incomes_left=count(outcomes.incomes_left, "more time"),
        factories="\n".join(_factory(view, each, outcomes) for each in range(view["seats"])),
        rates=in_words,
        own_rates=f"\nYour rates: {in_words}." * (rates != SUPPLY_RATES),
        row="\n".join(row) or "Nothing.",
        outcomes=_of_the_card(outcomes, view["plans"][seat]) if view["plans"] else _of_each_card(outcomes),
        pending="",  # the round's story has the announcements and proposals, but users' templates name this
    )


def _factory(view: FurnaceView, seat: int, outcomes: Outcomes) -> str:
    factory, you = view["factories"][seat], " (you)" * (seat == view["seat"])
    score = _scores(outcomes, factory_of(factory))
    lines = [f"Seat {seat}{you}: score {score}; holds {goods_in_words(factory['stock'])}"]
    for name in factory["buildings"]:
        building = view["content"]["buildings"][name]
        lines.append(
            f"- {name}: {'; '.join([count(building['points'], 'point'), *abilities_in_words(building)])}"
        )
    return "\n".join(lines)


def _scores(outcomes: Outcomes, factory: Factory) -> str:
    now, final = score(outcomes.cards, factory), outcomes.final_score(factory)
    return f"{now} ({final} with income)" if final != now else str(now)


def _to_buy(outcomes: Outcomes, name: str) -> str:
    own = outcomes.own
    if len(own.buildings) >= COLUMNS:
        return "No room."
    lacking = price(outcomes.cards, own.buildings, name).minus(own.stock)
    short = Stock(*(max(0, amount) for amount in lacking))
    if any(short):
        return f"You lack {goods_in_words(short.as_dict())}."
    return f"Buying it: score {_scores(outcomes, with_building(outcomes.cards, own, name))}."


@lru_cache(maxsize=1024)  # a factory stays the same through a round's talks and its plan
def _of_each_card(outcomes: Outcomes) -> str:
    best = [f"{action} {max(map(outcomes.final_score, outcomes.of(action)))}" for action in ACTIONS]
    return f"Best final score by card, if you did nothing later: {', '.join(best)}."


def _of_the_card(outcomes: Outcomes, action: str) -> str:
    """Every purchase; and of other moves those that score most, unless another gives as much of all."""
    found = outcomes.of(action)
    best_first = sorted(found, key=lambda each: (outcomes.final_score(each), sum(each.stock)), reverse=True)
    shown: list[Factory] = []
    for factory in best_first:
        if action == "buy" or not any(min(other.stock.minus(factory.stock)) >= 0 for other in shown):
            shown.append(factory)
        if len(shown) == (MOST_PURCHASES if action == "buy" else _MOST_OUTCOMES):
            break
    lines = [
        f"- {_steps(found[after])}: you hold {goods_in_words(after.stock.as_dict())}; "
        f"score {_scores(outcomes, after)}"
        for after in shown
    ]
    return "\n".join([f"Where some `{action}` moves lead:", *lines])


def _steps(fields: Fields) -> str:
    """Such as `4 x sell_iron, buy_coal`."""
    if "iron" in fields:
        return f"iron {fields['iron']}, coal {fields['coal']}"
    runs = [(name, len(list(run))) for name, run in groupby(fields.get("steps", fields.get("buildings", ())))]
    return ", ".join(f"{times} x " * (times > 1) + name for name, times in runs) or "nothing"
