"""Factories in the form that planning needs: all that follows from a set of buildings is worked out once.

Values are outlooks, in tenths of a point, and `left` is the number of rounds after the one in question.
"""

from collections.abc import Sequence
from functools import cached_property
from operator import itemgetter
from typing import Self, cast

from arena.engine.furnace.content import COLUMNS, FurnaceContent, FurnaceOptions
from arena.engine.furnace.factory import (
    DOLLARS_A_POINT,
    GOODS_A_POINT,
    Factory,
    bonus,
    building_points,
    income,
    price,
)
from arena.engine.furnace.stock import Stock
from arena.engine.setup import Setup
from arena.games.furnace.bots.projected_score import POINT, Economy, economy_of, outlook

Holding = tuple["Works", int, int, int, int]  # with iron, coal, dollars and tokens
# Its value, its card, a name for each worker, and what it leaves.
Play = tuple[int, str, tuple[str, ...], Holding]

_VALUE = itemgetter(0)
_MOST_CATALOGUES = 4
_MOST_STOCKS = 2_000  # remembered for one set of buildings


class Catalogue:
    """Every set of buildings met so far, for one deck and number of workers. It only saves time."""

    most_works = 20_000

    def __init__(self, content: FurnaceContent, workers: int) -> None:
        self.cards, self.workers, self.first_era = content.cards, workers, frozenset(content.decks[0])
        self.discounts = frozenset(name for name, card in self.cards.items() if card.effect == "discount")
        self._known: dict[tuple[str, ...], Works] = {}

    @classmethod
    def of(cls, setup: Setup) -> Self:
        """The one that all tables with this deck and so many workers share. A full one starts afresh."""
        workers = cast(FurnaceOptions, setup.options).max_workers
        catalogue = _catalogues.get(key := (cls, setup.content_hash, workers))
        if not isinstance(catalogue, cls) or len(catalogue._known) > cls.most_works:
            if len(_catalogues) > _MOST_CATALOGUES:
                _catalogues.clear()
            catalogue = _catalogues[key] = cls(cast(FurnaceContent, setup.content), workers)
        return catalogue

    def arranged(self, buildings: Sequence[str]) -> tuple[str, ...]:
        """Play-outs ignore the order of columns, and so meet far fewer sets of buildings."""
        return tuple(sorted(buildings))

    def works(self, buildings: Sequence[str]) -> "Works":
        key = self.arranged(buildings)
        return self._known.get(key) or self._known.setdefault(key, Works(self, key))

    def holding(self, factory: Factory) -> Holding:
        return self.works(factory.buildings), *factory.stock


_catalogues: dict[tuple[type, str, int], Catalogue] = {}


class Works:
    def __init__(self, catalogue: Catalogue, buildings: tuple[str, ...]) -> None:
        self.catalogue, self.buildings, self.workers = catalogue, buildings, catalogue.workers
        self.points = POINT * building_points(catalogue.cards, buildings)
        self.income = tuple(income(catalogue.cards, buildings))
        self.room = COLUMNS - len(buildings)
        self.offers: dict[str, tuple[int, int, int, int]] = {}
        self.larger: dict[str, Works] = {}
        self._values: dict[tuple[int, int, int, int], int] = {}
        self._work: dict[tuple[int, int, int, int, int], list[Play]] = {}

    # Most sets of buildings are met only as a purchase in the last round, which needs neither of these.
    @cached_property
    def economy(self) -> Economy:
        return economy_of(self.catalogue.cards, self.workers, self.buildings)

    @cached_property
    def mines(self) -> tuple[int, ...]:
        return tuple(bonus(self.catalogue.cards, self.buildings, mine) for mine in ("iron_mine", "coal_mine"))

    def value(self, iron: int, coal: int, dollars: int, tokens: int, left: int) -> int:
        """With this round's income still to come."""
        if not left:
            more_iron, more_coal, more_dollars, more_tokens = self.income
            goods = (iron + more_iron) // GOODS_A_POINT + (coal + more_coal) // GOODS_A_POINT
            points = goods + (dollars + more_dollars) // DOLLARS_A_POINT + tokens + more_tokens
            return self.points + POINT * points
        value = self._values.get(key := (iron, coal, dollars, left))
        if value is None:
            if len(self._values) > _MOST_STOCKS:
                self._values = {}
            value = self._values[key] = outlook(self.economy, self.workers, Stock(iron, coal, dollars), left)
        return self.points + value + POINT * tokens

    def work(self, iron: int, coal: int, dollars: int, tokens: int, left: int) -> list[Play]:
        """A few ways to extract, and the plain way to produce and to trade; best first."""
        plays = self._work.get(key := (iron, coal, dollars, tokens, left))
        if plays is None:
            if len(self._work) > _MOST_STOCKS:
                self._work = {}
            half = self.workers // 2
            splits = dict.fromkeys((half, half + 1, self.workers, 0))
            plays = [self.extract(in_iron, *key) for in_iron in splits]
            plays += [self._run("produce", *key), self._run("trade", *key)]
            plays.sort(key=_VALUE, reverse=True)
            self._work[key] = plays
        return plays

    def extract(self, in_iron: int, iron: int, coal: int, dollars: int, tokens: int, left: int) -> Play:
        in_coal = self.workers - in_iron
        iron += in_iron + min(in_iron, self.mines[0])
        coal += in_coal + min(in_coal, self.mines[1])
        names, after = ("iron",) * in_iron + ("coal",) * in_coal, (self, iron, coal, dollars, tokens)
        return self.value(iron, coal, dollars, tokens, left), "extract", names, after

    def _run(self, action: str, iron: int, coal: int, dollars: int, tokens: int, left: int) -> Play:
        """Each worker takes the best step that can be paid for."""
        names: list[str] = []
        steps = self.economy.steps[action]
        for _ in range(self.workers):
            for _, name, needs, change in steps:
                if iron >= needs[0] and coal >= needs[1] and dollars >= needs[2]:
                    iron, coal, dollars = iron + change[0], coal + change[1], dollars + change[2]
                    tokens += change[3]
                    names.append(name)
                    break
            else:
                break
        after = self, iron, coal, dollars, tokens
        return self.value(iron, coal, dollars, tokens, left), action, tuple(names), after

    def offer(self, name: str) -> tuple[int, int, int, int]:
        """What a building costs here, and the tokens that it brings."""
        cards = self.catalogue.cards
        card, plain = cards[name], self.catalogue.discounts.isdisjoint(self.buildings)
        cost = card.cost if plain else price(cards, self.buildings, name)
        gift = card.amount if card.effect == "tokens" else 0
        self.offers[name] = offer = cost[0], cost[1], cost[2], gift
        return offer

    def enlarge(self, name: str) -> "Works":
        self.larger[name] = works = self.catalogue.works((*self.buildings, name))
        return works


def _add_purchases(
    found: list[Play], holding: Holding, row: Sequence[str], left: int, bought: tuple[str, ...]
) -> None:
    """Each way to buy at least one more building, in the order of `row`."""
    works, iron, coal, dollars, tokens = holding
    offers, may_go_on = works.offers, works.room > 1 and len(bought) + 1 < works.workers
    for place, name in enumerate(row, 1):
        in_iron, in_coal, in_dollars, gift = offers.get(name) or works.offer(name)
        if iron >= in_iron and coal >= in_coal and dollars >= in_dollars:
            larger = works.larger.get(name) or works.enlarge(name)
            after = larger, iron - in_iron, coal - in_coal, dollars - in_dollars, tokens + gift
            names = (*bought, name)
            found.append((larger.value(after[1], after[2], after[3], after[4], left), "buy", names, after))
            if may_go_on and place < len(row):
                _add_purchases(found, after, row[place:], left, names)


def plays(holding: Holding, row: tuple[str, ...], left: int) -> list[Play]:
    """The sensible ways to play each card, best first. Buying nothing is not among them."""
    works, iron, coal, dollars, tokens = holding
    found = works.work(iron, coal, dollars, tokens, left)
    if works.room and row:
        found = found[:]
        _add_purchases(found, holding, _discounts_first(works, row), left, ())
        found.sort(key=_VALUE, reverse=True)
    return found


def best_value(holding: Holding, row: tuple[str, ...], left: int) -> int:
    """That of the first of `plays`, without listing the others."""
    works, iron, coal, dollars, tokens = holding
    best = works.work(iron, coal, dollars, tokens, left)[0][0]
    if not works.room:
        return best
    return _best_purchase(holding, _discounts_first(works, row), left, works.workers, best)


def _best_purchase(holding: Holding, row: Sequence[str], left: int, workers: int, best: int) -> int:
    works, iron, coal, dollars, tokens = holding
    offers, may_go_on = works.offers, works.room > 1 and workers > 1
    for place, name in enumerate(row, 1):
        in_iron, in_coal, in_dollars, gift = offers.get(name) or works.offer(name)
        if dollars >= in_dollars and iron >= in_iron and coal >= in_coal:
            larger = works.larger.get(name) or works.enlarge(name)
            after = larger, iron - in_iron, coal - in_coal, dollars - in_dollars, tokens + gift
            if (value := larger.value(after[1], after[2], after[3], after[4], left)) > best:
                best = value
            if may_go_on and place < len(row):
                best = _best_purchase(after, row[place:], left, workers - 1, best)
    return best


def _discounts_first(works: Works, row: Sequence[str]) -> Sequence[str]:
    discounts = works.catalogue.discounts
    return row if discounts.isdisjoint(row) else sorted(row, key=lambda name: name not in discounts)


def idle(holding: Holding, action: str, left: int) -> Play:
    return holding[0].value(*holding[1:], left), action, (), holding


def paid(holding: Holding, amounts: Sequence[int]) -> Holding:
    works, iron, coal, dollars, tokens = holding
    return works, iron + amounts[0], coal + amounts[1], dollars + amounts[2], tokens + amounts[3]
