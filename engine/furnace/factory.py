"""One seat's factory: what its buildings do, and what it scores."""

from collections.abc import Mapping
from functools import lru_cache, reduce
from typing import NamedTuple

from arena.engine.furnace.content import Cards, Line
from arena.engine.furnace.stock import NOTHING, Stock

SUPPLY_RATES = {"sell_iron": 1, "sell_coal": 2, "buy_iron": 3, "buy_coal": 2}
DOLLARS_A_POINT = 5
GOODS_A_POINT = 2


class Factory(NamedTuple):
    stock: Stock
    buildings: tuple[str, ...] = ()  # by column, from the left


def bonus(cards: Cards, buildings: tuple[str, ...], effect: str) -> int:
    """Add up the amounts of one kind of effect over a factory's buildings."""
    return sum([cards[name].amount for name in buildings if cards[name].effect == effect])


def mined(cards: Cards, buildings: tuple[str, ...], iron: int, coal: int) -> Stock:
    """What so many workers take. In a richer mine the first few take 2 each."""
    return Stock(
        iron + min(iron, bonus(cards, buildings, "iron_mine")),
        coal + min(coal, bonus(cards, buildings, "coal_mine")),
    )


def rates(cards: Cards, buildings: tuple[str, ...]) -> dict[str, int]:
    """The dollars of each exchange with the supply. Buying never costs less than $1."""
    own = SUPPLY_RATES.copy()
    for name in buildings:
        effect, amount = cards[name].effect, cards[name].amount
        if effect in own:
            own[effect] = own[effect] + amount if effect.startswith("sell") else max(1, own[effect] - amount)
    return own


def exchanges(cards: Cards, buildings: tuple[str, ...]) -> Mapping[str, Line]:
    return _exchanges_at(**rates(cards, buildings))


@lru_cache(maxsize=256)
def _exchanges_at(sell_iron: int, sell_coal: int, buy_iron: int, buy_coal: int) -> Mapping[str, Line]:
    return {
        "sell_iron": Line(Stock(iron=1), Stock(dollars=sell_iron)),
        "sell_coal": Line(Stock(coal=1), Stock(dollars=sell_coal)),
        "buy_iron": Line(Stock(dollars=buy_iron), Stock(iron=1)),
        "buy_coal": Line(Stock(dollars=buy_coal), Stock(coal=1)),
    }


def production_lines(cards: Cards, buildings: tuple[str, ...]) -> dict[str, Line]:
    return {name: line for name in buildings if (line := cards[name].line)}


def price(cards: Cards, buildings: tuple[str, ...], wanted: str) -> Stock:
    """A discount lowers only the dollars of a cost, and not below nothing."""
    cost = cards[wanted].cost
    discount = bonus(cards, buildings, "discount")
    return Stock(cost.iron, cost.coal, max(0, cost.dollars - discount)) if discount else cost


def with_building(cards: Cards, factory: Factory, wanted: str) -> Factory:
    """The factory after paying for a building, which the caller knows that it can."""
    stock = factory.stock.minus(price(cards, factory.buildings, wanted))
    if cards[wanted].effect == "tokens":
        stock = stock.plus(Stock(tokens=cards[wanted].amount))
    return Factory(stock, (*factory.buildings, wanted))


def income(cards: Cards, buildings: tuple[str, ...]) -> Stock:
    return reduce(Stock.plus, [cards[name].income for name in buildings], NOTHING)


def building_points(cards: Cards, buildings: tuple[str, ...]) -> int:
    """Printed points, and the points for what else the factory holds."""
    total = 0
    for name in buildings:
        card = cards[name]
        total += card.points
        if card.effect == "points_per_building":
            total += card.amount * (len(buildings) - 1)
        elif card.effect == "points_per_line":
            total += card.amount * (sum(bool(cards[each].line) for each in buildings) - bool(card.line))
    return total


def score_parts(cards: Cards, factory: Factory) -> dict[str, int]:
    iron, coal, dollars, tokens = factory.stock
    return {
        "buildings": building_points(cards, factory.buildings),
        "tokens": tokens,
        "dollars": dollars // DOLLARS_A_POINT,
        "iron": iron // GOODS_A_POINT,
        "coal": coal // GOODS_A_POINT,
    }


def score(cards: Cards, factory: Factory) -> int:
    return sum(score_parts(cards, factory).values())
