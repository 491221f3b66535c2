"""What a seat's own moves would make of its factory, so that a model need not do the sums."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial, reduce
from typing import Any

from arena.engine.furnace.actions import lines_for, purchases, reachable
from arena.engine.furnace.content import Cards
from arena.engine.furnace.factory import Factory, income, mined, score, with_building
from arena.engine.furnace.game import FURNACE
from arena.engine.furnace.stock import Stock
from arena.engine.furnace.view import factory_of
from arena.engine.state import View

Fields = Mapping[str, Any]  # of a move


@dataclass(frozen=True)
class Outcomes:
    cards: Cards = field(hash=False)
    own: Factory
    row: tuple[str, ...]
    workers: int
    incomes_left: int

    @classmethod
    def seen_in(cls, view: View) -> "Outcomes":
        own, options = factory_of(view["factories"][view["seat"]]), view["options"]
        incomes_left = options["rounds"] - view["round"] + 1
        return cls(FURNACE.cards_of(view), own, tuple(view["row"]), options["max_workers"], incomes_left)

    def final_score(self, factory: Factory) -> int:
        """With the income that is still to come, if the seat did nothing more."""
        to_come = Stock(*[amount * self.incomes_left for amount in income(self.cards, factory.buildings)])
        return score(self.cards, Factory(factory.stock.plus(to_come), factory.buildings))

    def purchases(self) -> Iterator[tuple[str, ...]]:
        return purchases(self.cards, self.own, self.row, self.workers)

    def of(self, action: str) -> dict[Factory, Fields]:
        """Each different factory that the card can lead to, with a move that does so."""
        found: dict[Factory, Fields] = {}
        for factory, fields in self._moves(action):
            found.setdefault(factory._replace(buildings=tuple(sorted(factory.buildings))), fields)
        return found

    def _moves(self, action: str) -> Iterator[tuple[Factory, Fields]]:
        stock, buildings = self.own
        if action == "extract":
            for iron in range(self.workers + 1):
                gained = mined(self.cards, buildings, iron, self.workers - iron)
                yield Factory(stock.plus(gained), buildings), {"iron": iron, "coal": self.workers - iron}
        elif action == "buy":
            for names in [(), *self.purchases()]:
                yield reduce(partial(with_building, self.cards), names, self.own), {"buildings": names}
        else:
            lines = lines_for(self.cards, buildings, action)
            for held, steps in reachable(lines, stock, self.workers).items():
                yield Factory(held, buildings), {"steps": list(steps)}
