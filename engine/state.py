"""A game in progress. The base class holds what all games share: steps, views, notes and luck."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from random import Random
from typing import Any, NamedTuple, NotRequired, Self, TypedDict

from arena.engine.answer import Answer, Move, check_listeners, tidy
from arena.engine.chance import Chance
from arena.engine.errors import IllegalMove
from arena.engine.events import Event, EventLog
from arena.engine.menu import Menu
from arena.engine.setup import Setup

View = dict[str, Any]


class CommonView(TypedDict):
    """The keys that every view has. Views share their inner values: read them, never change them."""

    game: str
    seat: int | None
    seats: int
    step: int
    decision: str | None
    asked: list[int] | None  # None while it is a secret who is asked
    menu: Menu
    pledge_menu: NotRequired[Menu]  # for a seat, at a table with pledges
    options: dict[str, Any]
    content: dict[str, Any]


class Decision(NamedTuple):
    """The seats that must answer at once, which may be none. `hidden`: it is a secret who they are."""

    kind: str
    seats: tuple[int, ...]
    hidden: bool = False
    opener: int | None = None  # the seat whose move opened a hidden window, which all know is not asked


class Result(NamedTuple):
    """By seat. The best rank is 1, and equal scores share a rank."""

    scores: list[int]
    ranks: list[int]
    reason: str

    @classmethod
    def highest_wins(cls, scores: Sequence[int], reason: str) -> "Result":
        return cls(list(scores), [1 + sum(other > own for other in scores) for own in scores], reason)


class State(EventLog, ABC):
    """A game implements the abstract methods; everything else calls the public ones."""

    def __init__(self, setup: Setup, seed: int) -> None:
        super().__init__(setup)
        self.chance = Chance(seed)
        self.notes = [""] * setup.seats

    @abstractmethod
    def decision(self) -> Decision | None:
        """What must be answered next, or None when the game is over."""

    @abstractmethod
    def result(self) -> Result | None:
        """Scores and ranks, once the game is over."""

    @abstractmethod
    def menu(self, seat: int) -> Menu:
        """The legal moves of a seat that is being asked."""

    @abstractmethod
    def visible(self, seat: int | None) -> Mapping[str, Any]:
        """The game's own part of a view. Build it from what is allowed; never delete from a copy."""

    @abstractmethod
    def check_move(self, seat: int, move: Move) -> None:
        """Raise `IllegalMove` unless this seat, which is being asked, may make the move."""

    @abstractmethod
    def advance(self, answers: Mapping[int, Answer], defaulted: Collection[int]) -> None:
        """Carry out checked answers, calling `emit` and `speak` for what happens."""

    @abstractmethod
    def detach(self) -> None:
        """On a shallow copy, replace each container that play changes with a copy of its own."""

    def check_invariants(self) -> None:
        """Assert what must hold after every step. The conformance suite calls it."""

    def vary_secrets(self, seat: int, rng: Random) -> None:
        """Change what only `seat` knows, and nothing that the next step reveals. For the same suite."""

    def view(self, seat: int | None = None) -> View:
        """All that this seat, or with None a spectator, may know."""
        decision = self.decision()
        asked = decision.seats if decision else ()
        view = {
            "game": self.setup.game,
            "seat": seat,
            "seats": self.seats,
            "step": self.step,
            "decision": decision.kind if decision else None,
            "asked": None if decision and decision.hidden else list(asked),
            "menu": self.menu(seat) if seat is not None and seat in asked else [],
            "options": self.setup.plain_options,
            "content": self.setup.plain_content,
            **self.visible(seat),
        }
        if seat is not None and self.setup.pledges:
            view["pledge_menu"] = self.pledge_menu(seat) if decision else []
        return view

    def check(self, seat: int, answer: Answer) -> None:
        decision = self.decision()
        if decision is None or seat not in decision.seats:
            raise IllegalMove("not_asked", "You have no decision to make now. Wait until you are asked.")
        if answer.to:
            check_listeners(answer.to, self.seats, self.setup.options.talk)
        self.check_move(seat, answer.move)
        if answer.pledge and self.setup.options.talk != "none":
            self.check_pledge(seat, answer.pledge)

    def apply(self, answers: Mapping[int, Answer], defaulted: Collection[int] = ()) -> list[Event]:
        """Take one step. `defaulted` names the seats whose answer is the default move, made for them."""
        decision = self.decision()
        if decision is None:
            raise IllegalMove("game_over", "The game is over.")
        if len(answers) != len(decision.seats):
            raise IllegalMove("wrong_seats", f"Seats {list(decision.seats)} must answer together.")
        for seat, answer in answers.items():
            self.check(seat, answer)
        talk = self.setup.options.talk
        counted = {}
        for seat in decision.seats:
            counted[seat] = answer = tidy(answers[seat], talk)
            if answer.note:
                self.notes[seat] = answer.note
        if self.open_pledges:
            self.note_defaults(decision.kind, decision.seats, defaulted)
        self.advance(counted, defaulted)
        self.step += 1
        return self.take_events()

    def clone(self) -> Self:
        twin = object.__new__(type(self))
        twin.__dict__.update(self.__dict__)
        twin.chance = self.chance.copy()
        twin.notes = self.notes.copy()
        twin._events = self._events.copy()
        twin.detach()
        return twin

    def reseed(self, seed: int) -> None:
        """Fresh luck from here on. A game with a face-down deck extends this to shuffle it."""
        self.chance = Chance(seed)
