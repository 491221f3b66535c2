"""What a seat's own moves would make of its factory, so that a model need not do the sums."""

from collections.abc import Iterator, Mapping
from typing import Any

from engine.furnace.actions import lines_for, purchases
from engine.furnace.content import Cards
from engine.furnace.factory import Factory, income, mined, score
from engine.furnace.view import FurnaceView, factory_of

Fields = Mapping[str, Any]  # of a move


class Outcomes:
    def __init__(self, cards: Cards, view: FurnaceView) -> None:
        self.cards = cards
        self.own = factory_of(view["factories"][view["seat"] or 0])
        self._row = view["row"]
        self._workers: int = view["options"]["max_workers"]
        self._incomes_left: int = view["options"]["rounds"] - view["round"] + 1

    def final_score(self, factory: Factory) -> int:
        """With the income that is still to come, if the seat did nothing more."""
        stock, each_round = factory.stock, income(self.cards, factory.buildings)
        for _ in range(self._incomes_left if any(each_round) else 0):
            stock = stock.plus(each_round)
        return score(self.cards, Factory(stock, factory.buildings))

    def of(self, action: str) -> dict[Factory, Fields]:
        """Each different factory that the card can lead to, with a move that does so."""
        found: dict[Factory, Fields] = {}
        for factory, fields in self._moves(action):
            found.setdefault(factory._replace(buildings=tuple(sorted(factory.buildings))), fields)
        return found

    def _moves(self, action: str) -> Iterator[tuple[Factory, Fields]]:
        stock, buildings = self.own
        if action == "extract":
            for iron in range(self._workers + 1):
                gained = mined(self.cards, buildings, iron, self._workers - iron)
                yield Factory(stock.plus(gained), buildings), {"iron": iron, "coal": self._workers - iron}
        elif action == "buy":
            for larger in (self.own, *purchases(self.cards, self.own, self._row, self._workers)):
                yield larger, {"buildings": list(larger.buildings[len(buildings) :])}
        else:
            lines = lines_for(self.cards, buildings, action).items()
            reached: dict[Any, list[str]] = {stock: []}
            last = reached
            for _ in range(self._workers):
                last = {
                    after: [*steps, name]
                    for held, steps in last.items()
                    for name, (needs, makes) in lines
                    if held.covers(needs) and (after := held.minus(needs).plus(makes)) not in reached
                }
                reached |= last
            for held, steps in reached.items():
                yield Factory(held, buildings), {"steps": steps}
