"""Rounds of Furnace with no talk, events or checks. Tests hold it to the engine."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from arena.games.furnace.bots.value.works import Catalogue, Holding, Play, idle, paid, plays
from engine.furnace.actions import without
from engine.furnace.position import Position

_CLOSE = 25  # tenths of a point; a play this near the best outlook may turn out better
_MOST_WEIGHED = 5
_NEXT_ROUND_SURE = 0.8  # how far a seat counts on the buildings that it leaves being there next round


class Manner(NamedTuple):
    """How a seat chooses in a play-out."""

    saves: bool = False  # allows for what it could buy next round
    miner: bool = False  # always extracts
    slips: float = 0.0  # how often it plays its second best card


OWN = Manner(saves=True)


class Intent(NamedTuple):
    """What is settled about a seat's play in this round."""

    action: str | None = None
    wanted: Sequence[str] = ()  # buildings that it buys if it can
    spared: Sequence[str] = ()  # and that it will not


FREE = Intent()


def _without(row: tuple[str, ...], bought: Sequence[str]) -> tuple[str, ...]:
    return tuple(without(row, bought))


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
            self.row, self.sold = _without(self.row, play[2]), self.sold + len(play[2])

    def next_round(self) -> None:
        """Refill the row and pay income, or end the game. Only while `left` is above 0."""
        first, second = self.decks
        row = list(self.row)
        for number in range(self.sold):
            if self.round == 1 and number % 2 == 1 and first:
                row.append(first[-1])
                first = first[:-1]
                continue
            row += second[-1:]
            second = second[:-1]
            if not second:
                self.over = True
                return
        self.row, self.sold, self.decks = tuple(row[-len(self.holdings) - 1 :]), 0, [first, second]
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

    def choices(self, seat: int, intent: Intent = FREE) -> list[Play]:
        """Best outlook first."""
        holding = self.holdings[seat]
        if intent is FREE:
            return plays(holding, self.row, self.left)
        row = (
            [name for name in self.row if name not in intent.spared] if intent.action in (None, "buy") else []
        )
        found = [play for play in plays(holding, tuple(row), self.left) if intent.action in (None, play[1])]
        if intent.wanted and found:
            kept = [sum([name in intent.wanted for name in play[2]]) for play in found]
            most = max(kept)
            found = [play for play, number in zip(found, kept, strict=True) if number == most]
        return found or [idle(holding, "buy", self.left)]

    def choose(self, seat: int, manner: Manner, intent: Intent = FREE, luck: float = 1) -> Play:
        found = self.choices(seat, Intent("extract") if manner.miner and not intent.action else intent)
        best = found[0]
        if luck < manner.slips:
            return next((play for play in found if play[1] != best[1] and play[2]), best)
        if manner.saves and self.left:
            close = [play for play in found[:_MOST_WEIGHED] if play[0] >= best[0] - _CLOSE]
            return max(close, key=self.merit) if len(close) > 1 else best
        return best

    def merit(self, play: Play) -> float:
        row = _without(self.row, play[2]) if play[1] == "buy" else self.row
        return play[0] + _NEXT_ROUND_SURE * (self.next_outlook(play[3], row) - play[0])

    def next_outlook(self, holding: Holding, row: tuple[str, ...]) -> int:
        """After the best play of the next round, with this row to buy from."""
        return plays(paid(holding, holding[0].income), row, self.left - 1)[0][0]

    def play_round(self, manners: Sequence[Manner], luck: Sequence[float]) -> None:
        for seat, manner in enumerate(manners):
            self.act(seat, self.choose(seat, manner, FREE, luck[seat]))
