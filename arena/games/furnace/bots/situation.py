"""What a bot reads from its view and from the events that it has seen."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple, cast

from arena.agents.agent import Observation
from arena.engine.answer import Move
from arena.engine.furnace.actions import without
from arena.engine.furnace.game import FURNACE
from arena.engine.furnace.position import Announcement
from arena.engine.furnace.view import FurnaceView, factory_of
from arena.games.furnace.bots.planner import Option, Planner, Row


class Choice(NamedTuple):
    """A move, and what to talk about while making it."""

    move: Move
    topic: str = ""


def with_card(options: Sequence[Option], action: str) -> list[Option]:
    return [option for option in options if option.action == action]


def keeping(options: Sequence[Option], action: str, named: Sequence[str]) -> list[Option]:
    """The ways to play a card that buy as many as can be of the buildings named."""
    own = with_card(options, action) or list(options)  # whoever held the seat may have planned another
    if not named:
        return own
    bought = [(Counter(named) & Counter(option.names)).total() for option in own]
    most = max(bought, default=0)
    return [option for option, number in zip(own, bought, strict=True) if number == most]


class Situation:
    """One decision as its seat reads it. It is made afresh each time, and works things out on first use."""

    def __init__(self, observation: Observation) -> None:
        self.view = view = cast(FurnaceView, observation.view)
        self.events = observation.events
        self.seed = observation.seed
        self.seat = view["seat"] or 0
        self.others = [seat for seat in range(view["seats"]) if seat != self.seat]
        self.left: int = view["options"]["rounds"] - view["round"]
        self.last_talk: bool = view["talk"] == view["options"]["talk_rounds"]
        self.word = view["announcements"][self.seat]
        self.planner = Planner.of(FURNACE.setup_of(observation.view))
        self.factories = [factory_of(seen) for seen in view["factories"]]
        self.factory = self.factories[self.seat]
        self.row: Row = tuple(view["row"])

    @cached_property
    def word_breakers(self) -> frozenset[int]:
        """The seats that have broken an announcement in this game."""
        return frozenset(
            event["seat"]
            for event in self.events
            if event["type"] == "announcement_settled" and event["outcome"] == "broken"
        )

    @cached_property
    def miners(self) -> frozenset[int]:
        """Other seats that seem only ever to extract: twice so far, or once and with no word of more."""
        plans = [event["plans"] for event in self.events if event["type"] == "plans_revealed"]
        spoke = {event["seat"] for event in self.events if event["type"] == "announced"}
        could_speak = self.view["options"]["talk"] != "none" and self.view["options"]["talk_rounds"] > 0
        if len(plans) + could_speak < 2:
            return frozenset()
        return frozenset(
            seat
            for seat in self.others
            if seat not in spoke and all(each[seat] == "extract" for each in plans)
        )

    def believed(self, seat: int) -> Announcement | None:
        if seat in self.miners:
            return {"action": "extract", "buildings": [], "outcome": None}
        return None if seat in self.word_breakers else self.view["announcements"][seat]

    def open_to(self, seat: int, options: Sequence[Option]) -> Sequence[Option]:
        """Those of a seat's options that it is expected to choose among."""
        return options

    def named_by(self, seats: Sequence[int] | frozenset[int]) -> set[str]:
        words = [self.view["announcements"][seat] for seat in seats]
        return {name for word in words if word for name in word["buildings"]}

    @cached_property
    def rows(self) -> list[Row]:
        """The row that each seat should find, if earlier ones keep their word or else play their best."""
        rows = [self.row]
        for seat, factory in enumerate(self.factories[:-1]):
            options = self.open_to(seat, self.planner.options(factory, rows[-1], self.left))
            if word := self.believed(seat):
                options = keeping(options, word["action"], word["buildings"])
            rows.append(tuple(without(rows[-1], options[0].buildings)))
        return rows

    def options(self, row: Row) -> tuple[Option, ...]:
        return self.planner.options(self.factory, row, self.left)

    def ways_to_execute(self) -> Sequence[Option]:
        options = with_card(self.options(self.row), (self.view["plans"] or [])[self.seat])
        if not self.left and options[0].action in ("produce", "trade"):
            return self.planner.every_way(self.factory, options[0].action, self.left)
        return options
