"""How far a scripted player believes each seat, from the pledges that it has seen settled."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from arena.engine.pledges import Pledge, PledgeRecord, pledge_records
from arena.engine.state import View
from arena.story.tell import pledge_in_words, seat_names

_STRANGERS_KEEP_PROMISES = 0.6
_STRANGERS_CARRY_OUT_THREATS = 0.15
_BREACH_WEIGHT = 6  # a promise is cheap to keep when nothing is at stake, so a broken one says more


class Trust:
    def __init__(self, events: Sequence[Mapping[str, Any]], seats: int) -> None:
        self._events, self._seats = events, seats

    @cached_property
    def records(self) -> list[PledgeRecord]:
        return pledge_records(self._events, self._seats)

    def keeps_promises(self, seat: int) -> float:
        """The chance that the seat's next promise holds."""
        outcomes = self.records[seat].outcomes
        tested = outcomes["kept"] + _BREACH_WEIGHT * outcomes["broken"]
        return (outcomes["kept"] + _STRANGERS_KEEP_PROMISES) / (tested + 1)

    def standing(self, seat: int) -> float:
        """From -1.5 for a seat that breaks its promises to 1 for one that keeps them. A stranger has 0."""
        return (self.keeps_promises(seat) - _STRANGERS_KEEP_PROMISES) / (1 - _STRANGERS_KEEP_PROMISES)

    def carries_out_threats(self, seat: int) -> float:
        """The chance that the seat attacks if it is refused. A threat that was met tells nothing."""
        outcomes = self.records[seat].outcomes
        tested = outcomes["carried_out"] + outcomes["empty"]
        return (outcomes["carried_out"] + _STRANGERS_CARRY_OUT_THREATS) / (tested + 1)

    def has_broken_a_promise(self, seat: int) -> bool:
        return self.records[seat].outcomes["broken"] > 0

    def open_pledges(self, seat: int, kind: str) -> list[Mapping[str, Any]]:
        return [event["pledge"] for event in self.records[seat].open if event["pledge"]["type"] == kind]


def saying(pledge: Pledge, view: View, before: str = "") -> str:
    """A bot's line, followed by what its pledge means, so that the words alone tell it."""
    meaning = pledge_in_words(view["game"], pledge.model_dump(), seat_names(view["seats"]))
    return f"{before} {meaning}".strip()
