"""What a factory will score if it buys nothing more. All values here are in tenths of a point."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from arena.engine.furnace.content import Cards, Line
from arena.engine.furnace.factory import bonus, exchanges, income, mined, production_lines
from arena.engine.furnace.stock import Stock

POINT = 10
_HORIZON = 4  # rounds beyond these are taken to go like them


def unrounded(stock: Stock) -> int:
    return 5 * (stock[0] + stock[1]) + 2 * stock[2] + POINT * stock[3]


class Step(NamedTuple):
    gain: int
    name: str
    input: Stock
    change: Stock


class Economy(NamedTuple):
    """What follows from a set of buildings, whatever the stock."""

    income: Stock
    extracted: int  # the value of a round in the mines
    steps: Mapping[str, tuple[Step, ...]]  # for `produce` and `trade`: those that gain, best first
    worthwhile: tuple[tuple[Step, ...], ...]  # the same, for the cards that can beat extracting


def economy_of(cards: Cards, workers: int, buildings: tuple[str, ...]) -> Economy:
    iron = min(workers, bonus(cards, buildings, "iron_mine"))
    extracted = unrounded(mined(cards, buildings, iron, workers - iron))
    steps = {
        "produce": _gainful(tuple(production_lines(cards, buildings).items())),
        "trade": _gainful(tuple(exchanges(cards, buildings).items())),
    }
    worthwhile = tuple(each for each in steps.values() if each and each[0].gain * workers > extracted)
    return Economy(income(cards, buildings), extracted, steps, worthwhile)


@lru_cache(maxsize=1024)
def _gainful(lines: tuple[tuple[str, Line], ...]) -> tuple[Step, ...]:
    steps = [
        Step(unrounded(change := makes.minus(needs)), name, needs, change) for name, (needs, makes) in lines
    ]
    return tuple(sorted((step for step in steps if step.gain > 0), key=lambda step: -step.gain))


def outlook(economy: Economy, workers: int, stock: Stock, rounds: int) -> int:
    """The final score, less buildings' points, with `rounds` more cards and this round's income to come.

    Goods keep, so the best order is to extract for some rounds and then to work what was mined.
    """
    horizon = min(rounds, _HORIZON)
    best, (more_iron, more_coal, more_dollars, _) = horizon * economy.extracted, economy.income
    for mining in range(horizon if economy.worthwhile else 0):
        iron, coal = stock.iron + more_iron * mining, stock.coal + more_coal * mining
        dollars = stock.dollars + more_dollars * mining
        gain, unnamed = mining * economy.extracted, mining * workers
        for _ in range(horizon - mining):
            iron, coal, dollars = iron + more_iron, coal + more_coal, dollars + more_dollars
            gain, iron, coal, dollars, unnamed = max(
                [_work(steps, workers, gain, iron, coal, dollars, unnamed) for steps in economy.worthwhile]
            )
        best = max(best, gain)
    return unrounded(stock) + (rounds + 1) * unrounded(economy.income) + best * rounds // horizon


def _work(
    steps: tuple[Step, ...], workers: int, gain: int, iron: int, coal: int, dollars: int, unnamed: int
) -> tuple[int, int, int, int, int]:
    """One round, each worker on the best step that can be paid for. Plain numbers, as this is the hot loop.

    `unnamed` goods are yet to be mined, so they can be iron or coal, whichever is short.
    """
    for _ in range(workers):
        for value, _name, needs, change in steps:
            no_iron = needs[0] - iron if needs[0] > iron else 0
            no_coal = needs[1] - coal if needs[1] > coal else 0
            if no_iron + no_coal <= unnamed and needs[2] <= dollars:
                unnamed -= no_iron + no_coal
                iron += no_iron + change[0]
                coal += no_coal + change[1]
                dollars += change[2]
                gain += value
                break
        else:
            break
    return gain, iron, coal, dollars, unnamed
