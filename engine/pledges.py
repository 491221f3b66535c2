"""Pledges: promises, threats and claims in a form that the rules can check. They bind nobody."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, NamedTuple

from pydantic import BaseModel, ConfigDict


class Pledge(BaseModel):
    """The base of every pledge. A subclass narrows `type`; its docstring is shown to players."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    outcomes: ClassVar[tuple[str, ...]] = ("kept", "broken", "void")
    one_at_a_time: ClassVar[bool] = False  # a seat's next one of this type takes its place
    own_conditions: ClassVar[tuple[str, ...]] = ()  # those that its meaning already holds

    type: str


class Condition(NamedTuple):
    """What a promise made in free speech hangs on. `type` is one of the game's `conditions`."""

    type: str
    amount: int = 1


class OpenPledge(NamedTuple):
    """A pledge that has been heard and is not yet settled."""

    id: str  # that of the speech that it came with
    seat: int
    pledge: Pledge
    audience: tuple[int, ...] | None
    since: int  # the deals or rounds that had ended when it was made
    defaulted: bool = False  # the seat's last answer that bears on it was a default move
    condition: Condition | None = None  # until it is known to be met
    times_held: int = 0  # the occasions on which it has held so far, if it covers several

    def facts(self) -> dict[str, Any]:
        return {"id": self.id, "seat": self.seat, "pledge": self.pledge.model_dump()}

    def reaches_all_who_heard(self, other: "OpenPledge") -> bool:
        if self.audience is None or other.audience is None:
            return self.audience is None
        return set(self.audience) >= set(other.audience)


class PledgeRecord(NamedTuple):
    """One seat's pledges, as far as some reader has heard them."""

    outcomes: Counter[str]
    open: list[Mapping[str, Any]]  # `pledged` events; a claim, which nobody sees settled, is not among them


def pledge_records(events: Iterable[Mapping[str, Any]], seats: int) -> list[PledgeRecord]:
    """Sum up each seat's pledges, from the events that one reader has seen."""
    records = [PledgeRecord(Counter(), []) for _ in range(seats)]
    still_open: dict[str, Mapping[str, Any]] = {}
    for event in [event for event in events if event["type"] in {"pledged", "pledge_settled"}]:
        if event["type"] == "pledge_settled":
            still_open.pop(event["id"], None)
            records[event["seat"]].outcomes[event["outcome"]] += 1
        elif not event.get("unchecked"):
            still_open[event["id"]] = event
    for event in still_open.values():
        records[event["seat"]].open.append(event)
    return records
