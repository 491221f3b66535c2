"""What happens in a game and who may know of it: events, speech, and the pledges that events settle."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple

from arena.engine.answer import Answer
from arena.engine.errors import IllegalMove
from arena.engine.menu import Menu, allows, in_words, move_types, offers
from arena.engine.pledges import Condition, OpenPledge, Pledge
from arena.engine.setup import Setup


class Event(NamedTuple):
    """Something that happened: JSON data with a `type`, and the seats that may see it (None: all)."""

    data: dict[str, Any]
    audience: tuple[int, ...] | None = None


def speech_event(speech_id: str, seat: int, say: str, to: Sequence[int]) -> Event:
    data = {"type": "speech", "id": speech_id, "seat": seat, "say": say, "to": list(to)}
    return Event(data, _hearers(seat, to))


def _hearers(seat: int, to: Sequence[int]) -> tuple[int, ...] | None:
    return tuple(sorted({seat, *to})) if to else None


class EventLog:
    """The part of a `State` that tells what happens. Games with pledges override the first seven methods."""

    open_pledges: tuple[OpenPledge, ...] = ()
    on_speech: Callable[[str, int, Sequence[int]], None] | None = None  # gets the id, the seat and `to`

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.seats = setup.seats
        self.step = 0
        self._events: list[Event] = []

    def pledge_menu(self, seat: int) -> Menu:
        """The pledges that a seat could make now. It must not depend on any secret."""
        return []

    def as_heard(self, seat: int, pledge: Pledge) -> Pledge:
        """The pledge with whatever its meaning takes from this moment, such as its maker's role."""
        return pledge

    def pledge_outcome(self, made: OpenPledge, event: Mapping[str, Any]) -> str | OpenPledge | None:
        """The outcome if a public event settles the pledge, or the pledge as the event leaves it, or None.

        Hearers see the outcome, so use no secret.
        """
        return None

    def decides_pledge(self, made: OpenPledge, decision: str) -> bool:
        """Whether a default move at such a decision would leave the pledge untested."""
        return False

    def truth_of(self, seat: int, pledge: Pledge) -> bool | None:
        """For a claim about the seat's secrets, whether it is true. None for any other pledge."""
        return None

    def after_pledge(self, made: OpenPledge) -> None:
        """Called once a pledge that is no claim has been heard."""

    def chapters_ended(self) -> int:
        """The deals or rounds that are over, for pledges that last some number of them."""
        return 0

    def check_pledge(self, seat: int, pledge: Pledge) -> None:
        if not self.setup.pledges:
            raise IllegalMove("no_pledges", "This table has no pledges. Leave `pledge` out.")
        menu = self.pledge_menu(seat)
        if pledge.type not in move_types(menu):
            raise IllegalMove("bad_pledge", f"You cannot make a `{pledge.type}` pledge now. Leave it out.")
        if not offers(menu, given := pledge.model_dump()):
            fields = next(item["fields"] for item in menu if item["type"] == pledge.type)
            name = next(name for name in fields if not allows(fields[name], given[name]))
            mend = f"`{name}` must be {in_words(fields[name])}"
            raise IllegalMove("bad_pledge", f"In a `{pledge.type}` pledge, {mend}.")

    def note_defaults(self, decision: str, asked: Collection[int], defaulted: Collection[int]) -> None:
        self.open_pledges = tuple(
            made._replace(defaulted=made.seat in defaulted)
            if made.seat in asked and self.decides_pledge(made, decision)
            else made
            for made in self.open_pledges
        )

    def take_events(self) -> list[Event]:
        """The events not yet handed out. On a new state, those of the set-up."""
        events, self._events = self._events, []
        return events

    def emit(self, data: dict[str, Any], audience: tuple[int, ...] | None = None) -> None:
        self._events.append(Event(data, audience))
        if self.open_pledges and audience is None:
            for made in self.open_pledges:
                outcome = self.pledge_outcome(made, data)
                if isinstance(outcome, OpenPledge):
                    self.open_pledges = tuple(outcome if each is made else each for each in self.open_pledges)
                elif outcome:
                    self.settle_pledge(made, outcome)

    def speak(self, seat: int, answer: Answer, step: int | None = None) -> None:
        """Let an answer's speech and pledge be heard. Their id is the answer's step, and the seat."""
        if answer.say or answer.pledge:
            speech_id = f"{self.step if step is None else step}.{seat}"
            self.speak_freely(speech_id, seat, answer.say, answer.to, answer.pledge)

    def speak_freely(
        self, speech_id: str, seat: int, say: str, to: Sequence[int], pledge: Pledge | None
    ) -> None:
        """Let speech and a pledge be heard under this id. Free chat, which has no move, calls it too."""
        if say:
            self._events.append(speech_event(speech_id, seat, say, to))
            if self.on_speech:
                self.on_speech(speech_id, seat, to)
        if pledge:
            self.make_pledge(speech_id, seat, pledge, to)

    def make_pledge(
        self, pledge_id: str, seat: int, pledge: Pledge, to: Sequence[int], condition: Condition | None = None
    ) -> None:
        """Saying again what the same seats have heard is no new pledge, so that it counts only once."""
        pledge = self.as_heard(seat, pledge)
        made = OpenPledge(
            pledge_id, seat, pledge, _hearers(seat, to), self.chapters_ended(), False, condition
        )
        own = [each for each in self.open_pledges if each.seat == seat]
        for earlier in own:
            same = (earlier.pledge, earlier.since) == (pledge, made.since)
            if same and earlier.condition in (None, condition) and earlier.reaches_all_who_heard(made):
                return
        told = {"type": "pledged", **made.facts(), "to": list(to)}
        if (truth := self.truth_of(seat, pledge)) is not None:
            self._events.append(Event({**told, "unchecked": True}, made.audience))
            self.settle_pledge(made._replace(audience=()), "true" if truth else "false")
            return
        for earlier in own if pledge.one_at_a_time else ():
            if earlier.pledge.type == pledge.type and made.reaches_all_who_heard(earlier):
                self.settle_pledge(earlier, "void")
        self._events.append(Event(told, made.audience))
        self.open_pledges += (made,)
        self.after_pledge(made)

    def settle_pledge(self, made: OpenPledge, outcome: str) -> None:
        self.open_pledges = tuple(each for each in self.open_pledges if each is not made)
        settled = {"type": "pledge_settled", **made.facts(), "outcome": outcome}
        self._events.append(Event(settled, made.audience))
