"""The few sensible ways to play each card, ranked by the outlook that they leave."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from arena.engine.furnace import moves
from arena.engine.furnace.actions import lines_for, reachable
from arena.engine.furnace.content import FurnaceContent
from arena.engine.furnace.factory import Factory
from arena.engine.furnace.stock import Stock
from arena.games.furnace.bots.works import Catalogue, Play, idle, plays

Row = tuple[str, ...]

_REMEMBERED = 512


class Option(NamedTuple):
    value: int  # the outlook after it
    action: str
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


def _option(play: Play) -> Option:
    value, action, names, (works, iron, coal, dollars, tokens) = play
    return Option(value, action, names, Factory(Stock(iron, coal, dollars, tokens), works.buildings))


def ranked(options: Iterable[Option]) -> tuple[Option, ...]:
    return tuple(sorted(options, key=lambda option: -option.value))


class Planner(Catalogue):
    """The bots' catalogue, which speaks of the engine's factories. `left` is the rounds after this one."""

    most_works = 2_000

    def __init__(self, content: FurnaceContent, workers: int) -> None:
        super().__init__(content, workers)
        self.options = lru_cache(maxsize=_REMEMBERED)(self._options)
        self._without_row = lru_cache(maxsize=_REMEMBERED)(self._work)

    def arranged(self, buildings: Sequence[str]) -> tuple[str, ...]:
        """Of two production lines that gain as much, a bot runs the one that it bought first."""
        return tuple(buildings)

    def value(self, factory: Factory, left: int) -> int:
        return self.works(factory.buildings).value(*factory.stock, left)

    def _options(self, factory: Factory, row: Row, left: int) -> tuple[Option, ...]:
        """Best first, with at least one for each card."""
        purchases = [play for play in plays(self.holding(factory), row, left) if play[1] == "buy"]
        return ranked([*self._without_row(factory, left), *map(_option, purchases)])

    def _work(self, factory: Factory, left: int) -> list[Option]:
        holding = self.holding(factory)
        return list(map(_option, [*holding[0].work(*factory.stock, left), idle(holding, "buy", left)]))

    def every_way(self, factory: Factory, action: str, left: int) -> tuple[Option, ...]:
        """Each stock that `produce` or `trade` can leave. Worth it when rounding decides the score."""
        paths = reachable(lines_for(self.cards, factory.buildings, action), factory.stock, self.workers)
        ends = {path: Factory(stock, factory.buildings) for stock, path in paths.items()}
        return ranked(Option(self.value(after, left), action, path, after) for path, after in ends.items())
