"""What is on the table. The rules that change it are in the modules beside this one."""

from collections.abc import Mapping
from typing import Any, NamedTuple, TypedDict, cast

from arena.engine.furnace.content import STARTING_STOCK, FurnaceContent, FurnaceOptions
from arena.engine.furnace.factory import Factory, score
from arena.engine.furnace.stock import Stock
from arena.engine.setup import Setup
from arena.engine.state import Decision, Result, State


class Announcement(TypedDict):
    action: str
    buildings: list[str]
    outcome: str | None  # kept, broken or void, once the plans are revealed


class Proposal(NamedTuple):
    number: int
    seat: int
    partner: int
    give: Stock  # from `seat` to `partner`
    take: Stock

    def terms(self) -> dict[str, Any]:
        sides = {"give": self.give.goods(), "take": self.take.goods()}
        return {"proposal": self.number, "seat": self.seat, "partner": self.partner, **sides}


class Sale(TypedDict):
    seat: int
    building: str


class Position(State):
    def __init__(self, setup: Setup, seed: int) -> None:
        super().__init__(setup, seed)
        self.options = cast(FurnaceOptions, setup.options)
        self.content = cast(FurnaceContent, setup.content)
        self.cards = self.content.cards
        self.factories = [Factory(STARTING_STOCK[self.seats])] * self.seats
        self.decks: list[list[str]] = [[], []]  # Era I and Era II, drawn from the end
        self.row: list[str] = []  # oldest first
        self.discards: list[str] = []
        self.round = 0
        self.talk = 0  # which of the round's talks is open, from 1; 0 once they are over
        self.announcements: list[Announcement | None] = [None] * self.seats
        self.proposals: dict[int, Proposal] = {}
        self.proposals_made = 0
        self.plans: tuple[str, ...] = ()  # once revealed
        self.sold: list[Sale] = []  # in this round
        self.pending: Decision | None = None
        self.outcome: Result | None = None

    def decision(self) -> Decision | None:
        return self.pending

    def result(self) -> Result | None:
        return self.outcome

    def detach(self) -> None:
        self.factories = self.factories.copy()
        self.decks = [deck.copy() for deck in self.decks]
        self.row = self.row.copy()
        self.discards = self.discards.copy()
        self.announcements = self.announcements.copy()
        self.proposals = self.proposals.copy()
        self.sold = self.sold.copy()

    def ask_everyone(self, kind: str) -> None:
        self.pending = Decision(kind, tuple(range(self.seats)))

    def can_propose(self) -> bool:
        return self.options.trading and self.talk < self.options.talk_rounds

    def proposals_to(self, seat: int) -> list[int]:
        return [number for number, proposal in self.proposals.items() if proposal.partner == seat]

    def pay(self, seat: int, amounts: Stock) -> None:
        stock, buildings = self.factories[seat]
        self.factories[seat] = Factory(stock.plus(amounts), buildings)

    def rebuild(self, seat: int, factory: Factory) -> tuple[str, ...]:
        """Give a seat the factory that its card made. The new buildings leave the row, and are returned."""
        bought = factory.buildings[len(self.factories[seat].buildings) :]
        self.factories[seat] = factory
        for name in bought:
            self.row.remove(name)
            self.sold.append(Sale(seat=seat, building=name))
        return bought

    def stocks(self) -> list[dict[str, int]]:
        return [factory.stock.as_dict() for factory in self.factories]

    def scores(self) -> list[int]:
        return [score(self.cards, factory) for factory in self.factories]

    def tell(self, kind: str, facts: Mapping[str, Any], audience: tuple[int, ...] | None = None) -> None:
        self.emit({"type": kind, "round": self.round, **facts}, audience)
