"""Rounds of Furnace with no talk, events or checks. Tests hold it to the engine."""

from collections.abc import Sequence
from typing import Self

from arena.engine.furnace.position import Position
from arena.engine.furnace.rounds import refill
from arena.games.furnace.bots.value.choosing import FREE, Intent, Manner, choose, row_without
from arena.games.furnace.bots.works import Catalogue, Play, paid


class Simulator:
    """Seats act in turn, each knowing what earlier ones bought, as talk would mostly have told it."""

    __slots__ = ("decks", "holdings", "left", "over", "round", "row", "sold")

    def __init__(self, catalogue: Catalogue, state: Position) -> None:
        self.holdings = [catalogue.holding(factory) for factory in state.factories]
        self.row, self.sold = tuple(state.row), len(state.sold)
        self.decks = [deck[:] for deck in state.decks]  # never changed in place
        self.round, self.left, self.over = state.round, state.options.rounds - state.round, False

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin.holdings, twin.row, twin.sold, twin.decks = self.holdings[:], self.row, self.sold, self.decks
        twin.round, twin.left, twin.over = self.round, self.left, self.over
        return twin

    def act(self, seat: int, play: Play) -> None:
        self.holdings[seat] = play[3]
        if play[1] == "buy":
            self.row, self.sold = row_without(self.row, play[2]), self.sold + len(play[2])

    def next_round(self) -> None:
        """Refill the row and pay income, or end the game. Only while `left` is above 0."""
        added, self.decks, self.over = refill(self.decks, self.round, self.sold)
        if self.over:
            return
        self.row, self.sold = (*self.row, *added)[-len(self.holdings) - 1 :], 0
        self.holdings = [paid(holding, holding[0].income) for holding in self.holdings]
        self.round, self.left = self.round + 1, self.left - 1

    def outlooks(self) -> list[float]:
        """In points, once every seat has acted. At the end of the game they are the scores."""
        holdings = self.holdings
        if self.over:  # with no income
            holdings = [paid(holding, [-each for each in holding[0].income]) for holding in holdings]
        left = 0 if self.over else self.left
        return [
            works.value(iron, coal, dollars, tokens, left) / 10
            for works, iron, coal, dollars, tokens in holdings
        ]

    def choose(self, seat: int, manner: Manner, intent: Intent = FREE, luck: float = 1) -> Play:
        return choose(self.holdings[seat], self.row, self.left, manner, intent, luck)

    def play_round(self, manners: Sequence[Manner], luck: Sequence[float]) -> None:
        for seat, manner in enumerate(manners):
            self.act(seat, self.choose(seat, manner, FREE, luck[seat]))
