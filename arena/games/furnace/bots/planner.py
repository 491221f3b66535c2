"""The few sensible ways to play each card, ranked by the outlook that they leave."""

from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from typing import NamedTuple, cast

from arena.engine.furnace import moves
from arena.engine.furnace.actions import lines_for, reachable
from arena.engine.furnace.content import COLUMNS, Cards, FurnaceContent, FurnaceOptions
from arena.engine.furnace.factory import Factory, income, mined, price, score, with_building
from arena.engine.setup import Setup
from arena.games.furnace.bots.projected_score import POINT, economy_of, outlook

Row = tuple[str, ...]

_REMEMBERED = 4096
_MOST_PLANNERS = 4


class Option(NamedTuple):
    value: int  # the outlook after it
    action: moves.Action
    names: tuple[str, ...]  # a step or a building for each worker; for `extract`, its mine
    after: Factory

    @property
    def buildings(self) -> tuple[str, ...]:
        return self.names if self.action == "buy" else ()

    def move(self) -> moves.Execution:
        if self.action == "extract":
            return moves.Extract(iron=self.names.count("iron"), coal=self.names.count("coal"))
        if self.action == "buy":
            return moves.Buy(buildings=list(self.names))
        return (moves.Produce if self.action == "produce" else moves.Trade).model_validate(
            {"steps": self.names}
        )


def ranked(options: Iterable[Option]) -> tuple[Option, ...]:
    return tuple(sorted(options, key=lambda option: -option.value))


class Planner:
    """For one deck and number of workers. Its caches only save time: every method is pure.

    `left` is the number of rounds after this one.
    """

    def __init__(self, cards: Cards, workers: int) -> None:
        self.cards = cards
        self.workers = workers
        remember = lru_cache(maxsize=_REMEMBERED)
        self.economy = lru_cache(maxsize=_REMEMBERED // 4)(partial(economy_of, cards, workers))
        self.value = remember(self._value)
        self.options = lru_cache(maxsize=_REMEMBERED // 8)(self._options)
        self._work_options = lru_cache(maxsize=_REMEMBERED // 8)(self._work)

    def _value(self, factory: Factory, left: int) -> int:
        stock, buildings = factory
        if left:
            return outlook(self.economy(buildings), self.workers, stock, left)
        return POINT * score(self.cards, Factory(stock.plus(income(self.cards, buildings)), buildings))

    def _options(self, factory: Factory, row: Row, left: int) -> tuple[Option, ...]:
        """Best first, with at least one for each card."""
        discounts_first = sorted(row, key=lambda name: self.cards[name].effect != "discount")
        held = len(factory.buildings)
        bought = [
            Option(self.value(after, left), "buy", after.buildings[held:], after)
            for after in self._purchases(factory, discounts_first, min(self.workers, COLUMNS - held))
        ]
        return ranked([*self._work_options(factory, left), *bought])

    def _purchases(self, factory: Factory, row: list[str], most: int) -> Iterator[Factory]:
        yield factory
        for place, name in enumerate(row if most else ()):
            if factory.stock.covers(price(self.cards, factory.buildings, name)):
                yield from self._purchases(
                    with_building(self.cards, factory, name), row[place + 1 :], most - 1
                )

    def _work(self, factory: Factory, left: int) -> list[Option]:
        stock, buildings = factory
        options = []
        half = self.workers // 2
        for iron in dict.fromkeys((half, half + 1, self.workers, 0)):
            coal = self.workers - iron
            after = Factory(stock.plus(mined(self.cards, buildings, iron, coal)), buildings)
            options.append(
                Option(self.value(after, left), "extract", ("iron",) * iron + ("coal",) * coal, after)
            )
        return [
            *options,
            self._best_steps(factory, "produce", left),
            self._best_steps(factory, "trade", left),
        ]

    def _best_steps(self, factory: Factory, action: moves.Action, left: int) -> Option:
        stock, names = factory.stock, []
        steps = self.economy(factory.buildings).steps[action]
        for _ in range(self.workers):
            step = next((step for step in steps if stock.covers(step.input)), None)
            if step is None:
                break
            stock = stock.plus(step.change)
            names.append(step.name)
        after = Factory(stock, factory.buildings)
        return Option(self.value(after, left), action, tuple(names), after)

    def every_way(self, factory: Factory, action: moves.Action, left: int) -> tuple[Option, ...]:
        """Each stock that `produce` or `trade` can leave. Worth it when rounding decides the score."""
        paths = reachable(lines_for(self.cards, factory.buildings, action), factory.stock, self.workers)
        ends = {path: Factory(stock, factory.buildings) for stock, path in paths.items()}
        return ranked(Option(self._value(after, left), action, path, after) for path, after in ends.items())


_planners: dict[tuple[str, int], Planner] = {}


def planner_for(setup: Setup) -> Planner:
    workers = cast(FurnaceOptions, setup.options).max_workers
    planner = _planners.get((setup.content_hash, workers))
    if planner is None:
        if len(_planners) >= _MOST_PLANNERS:
            _planners.clear()
        planner = _planners[setup.content_hash, workers] = Planner(
            cast(FurnaceContent, setup.content).cards, workers
        )
    return planner
