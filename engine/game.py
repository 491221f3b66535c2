"""A game's rules as a whole: how to set it up, and what can be done with a view alone."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from random import Random
from typing import Any, ClassVar, TypeVar, get_args

from pydantic import BaseModel, ValidationError

from arena.engine.answer import Answer, Move, Wait
from arena.engine.datafile import read_table
from arena.engine.errors import IllegalMove, InputError
from arena.engine.pledges import Pledge
from arena.engine.setup import Content, Options, Setup
from arena.engine.state import State, View
from arena.engine.validation import brief, explain, fold, unknown, validated

Typed = TypeVar("Typed", bound=BaseModel)


class Game(ABC):
    id: ClassVar[str]
    title: ClassVar[str]
    seat_counts: ClassVar[range]
    moves: ClassVar[tuple[type[Move], ...]]
    rules_version: ClassVar[int] = 1  # raise it whenever the same moves could give other events
    options_model: ClassVar[type[Options]] = Options
    content_model: ClassVar[type[Content]] = Content
    content_file: ClassVar[Path | None] = None
    rules: ClassVar[str] = ""  # the rules in words, for a game that has no prompt templates
    scores_are_shares: ClassVar[bool] = False  # games differ in length, so compare shares of the total
    pledges: ClassVar[tuple[type[Pledge], ...]] = ()
    conditions: ClassVar[Mapping[str, str]] = {}  # what a judged promise can hang on, and what each means
    pass_move: ClassVar[Move | None] = None  # what a standing order plays; without it there is no `wait`

    _recent_setups: tuple[Setup, ...] = ()

    @abstractmethod
    def new_state(self, setup: Setup, seed: int) -> State: ...

    @abstractmethod
    def default_move(self, view: View) -> Move:
        """The move made for a seat that gives no valid answer."""

    @abstractmethod
    def sample_move(self, view: View, rng: Random) -> Move:
        """A random legal move."""

    @abstractmethod
    def resample(self, view: View, rng: Random) -> State:
        """A full state that agrees with the view, with everything hidden from it invented."""

    def preview(self, view: View, move: Move) -> dict[str, Any] | None:
        """What a move would lead to, where that is certain and worth showing. May raise `IllegalMove`."""
        return None

    def ends_wait(self, seat: int, order: Wait, seen: Sequence[Mapping[str, Any]]) -> bool:
        """Whether the last event that a seat has seen ends its standing order. A whisper needs no rule."""
        return True

    def check_setup(self, setup: Setup) -> None:  # noqa: B027
        """Raise `InputError` if the options, components and seat count do not go together."""

    def start(self, seats: int, seed: int, options: Mapping[str, Any] | None = None) -> State:
        return self.new_state(self.setup(seats, options), seed)

    def setup(
        self, seats: int, options: Mapping[str, Any] | None = None, content: Mapping[str, Any] | None = None
    ) -> Setup:
        """Check a table. The option `content` names a file, which is not read if `content` is given."""
        if seats not in self.seat_counts:
            raise InputError(self.seats_needed(seats))
        given = dict(options or {})
        known = [*self.options_model.model_fields, "content"]
        path = None
        for name in list(given):
            if fold(name) not in known:
                raise InputError(unknown(f"{self.id} option", name, known))
            if fold(name) == "content":
                path = given.pop(name)
        checked = validated(self.options_model, given, f"{self.id} options")
        setup = Setup(self.id, seats, checked, self._components(content, path))
        self.check_setup(setup)
        return setup

    @property
    def usual_seats(self) -> int:
        """Four, or the nearest count that the game allows."""
        return min(self.seat_counts, key=lambda seats: abs(seats - 4))

    def seats_needed(self, given: int) -> str:
        low, high = self.seat_counts[0], self.seat_counts[-1]
        return f"{self.id} needs {f'{low} to {high}' if low < high else low} players, not {given}"

    def stored_setup(self, seats: int, options: Mapping[str, Any], content: Mapping[str, Any]) -> Setup:
        """The set-up that a view or a transcript spells out. The last few are kept, as they take turns."""
        for known in self._recent_setups:
            if (known.seats, known.plain_options, known.plain_content) == (seats, options, content):
                return known
        setup = self.setup(seats, self.options_model.ADDED_LATER | dict(options), content)
        self._recent_setups = (setup, *self._recent_setups[:3])
        return setup

    def setup_of(self, view: View) -> Setup:
        return self.stored_setup(view["seats"], view["options"], view["content"])

    def _components(self, content: Mapping[str, Any] | None, path: object) -> Content:
        if content is not None:
            return validated(self.content_model, content, f"{self.id} content")
        if path is None:
            return self._built_in_content
        if not isinstance(path, str | Path):
            raise InputError(f"{self.id} option content should be the path of a file, not {brief(path)}")
        file = Path(path)
        with suppress(RuntimeError):  # an unknown user; the path is then reported as unreadable
            file = file.expanduser()  # not every shell expands the ~ of `content=~/x`
        return validated(self.content_model, read_table(file), str(path))

    @cached_property
    def _built_in_content(self) -> Content:
        table = read_table(self.content_file) if self.content_file else {}
        return validated(self.content_model, table, f"{self.id} content")

    @cached_property
    def move_models(self) -> dict[str, type[Move]]:
        """Each move's model, by its `type`."""
        return _by_type(self.moves)

    @cached_property
    def pledge_models(self) -> dict[str, type[Pledge]]:
        return _by_type(self.pledges)

    @cached_property
    def beside_the_move(self) -> tuple[str, ...]:
        """The other fields of an answer in this game."""
        return ("say", "to", "note", *["pledge"] * bool(self.pledges), *["wait"] * bool(self.pass_move))

    def read_move(self, raw: object) -> Move:
        """A move from exact JSON data. Raises `IllegalMove` with the code `malformed`."""
        return raw if isinstance(raw, Move) else _read(raw, "move", self.move_models)

    def read_pledge(self, raw: object) -> Pledge | None:
        """Read a pledge, or None, from exact JSON data, as `read_move` does a move."""
        return raw if isinstance(raw, Pledge | None) else _read(raw, "pledge", self.pledge_models)

    def read_wait(self, raw: Any) -> Wait | None:
        if raw is None:
            return None
        if self.pass_move is None:
            raise IllegalMove("no_waiting", "This game has no standing orders. Leave `wait` out.")
        if raw not in get_args(Wait):
            raise IllegalMove("malformed", '`wait` must be "involved", "deal" or "never", or be left out.')
        order: Wait = raw
        return order

    def read_answer(self, raw: object) -> Answer:
        """An answer from an `Answer`, a `Move`, `{"move": …, "say": …}`, or the same written flat."""
        if isinstance(raw, Answer):
            if raw.pledge is None and raw.wait is None:
                return raw
            return replace(raw, pledge=self.read_pledge(raw.pledge), wait=self.read_wait(raw.wait))
        if not isinstance(raw, dict):
            return Answer(self.read_move(raw))
        beside = {key: raw.get(key) for key in self.beside_the_move}
        say, to, note = beside["say"], beside["to"], beside["note"]
        if not (isinstance(say, str | None) and isinstance(note, str | None)):
            raise IllegalMove("malformed", "`say` and `note` must be text.")
        if to is not None and not (isinstance(to, list | tuple) and all(type(seat) is int for seat in to)):
            raise IllegalMove("malformed", "`to` must be a list of seat numbers, or [] to speak to all.")
        move = self.read_move(raw["move"] if "move" in raw else {k: raw[k] for k in raw if k not in beside})
        pledge, wait = self.read_pledge(beside.get("pledge")), self.read_wait(beside.get("wait"))
        return Answer(move, say or "", to or (), note or "", pledge, wait)


def _by_type(models: Sequence[type[Typed]]) -> dict[str, type[Typed]]:
    return {model.model_fields["type"].default: model for model in models}


def _read(raw: object, what: str, models: Mapping[str, type[Typed]]) -> Typed:
    if not isinstance(raw, dict) or not isinstance(raw.get("type"), str):
        raise IllegalMove("malformed", f'A {what} is an object with a "type". Send one from the menu.')
    model = models.get(raw["type"])
    if model is None:
        raise IllegalMove("malformed", f"There is an {unknown(what, raw['type'], models)}")
    try:
        return model.model_validate(raw)
    except ValidationError as error:
        raise IllegalMove("malformed", f"In `{raw['type']}`, {explain(error)}.") from None
