"""What calls cost, from the `request`, `call` and `fault` records of a seat, a match or a folder."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass, fields
from typing import Any

from arena.record.format import PAID, Record

TOKENS = ("input", "cached", "cache_write", "output", "reasoning")


@dataclass(slots=True)
class Spend:
    """Add these with `+`. A count of tokens is None if no call reported it."""

    calls: int = 0  # replies that arrived
    faults: int = 0  # requests that failed
    unsettled: int = 0  # requests that may have been billed, but whose reply never came
    unpriced: int = 0  # replies and unsettled requests whose cost is not known
    unmetered: int = 0  # replies that came with no counts of tokens
    input: int | None = None
    cached: int | None = None
    cache_write: int | None = None
    output: int | None = None
    reasoning: int | None = None
    charged: float = 0.0  # dollars that count against a budget: known costs, or else the reservation
    assumed: float = 0.0  # the part of `charged` that is reservations, and so at least the true cost

    @property
    def cost(self) -> float | None:
        """Dollars, or None if any part is unknown."""
        return None if self.unpriced else self.charged

    def __add__(self, other: "Spend") -> "Spend":
        sums: list[Any] = [
            _plus(getattr(self, item.name), getattr(other, item.name)) for item in fields(self)
        ]
        return Spend(*sums)

    def as_dict(self) -> dict[str, Any]:
        return {**asdict(self), "cost": self.cost}

    def add_outcome(self, outcome: Record | None, reserved: float | None) -> None:
        """Count one request, by its `call` or `fault`, or by None if it has neither."""
        answered = outcome is not None and outcome["record"] == "call"
        self.calls += answered
        self.faults += outcome is not None and not answered
        if outcome is not None and outcome.get("refused"):
            return
        usage, cost = (outcome.get("usage"), outcome.get("cost")) if outcome else (None, None)
        if usage:
            self.unmetered += usage["input"] is None or usage["output"] is None
            for kind in TOKENS:
                setattr(self, kind, _plus(getattr(self, kind), usage[kind]))
        if cost is not None:
            self.charged += cost
            return
        self.unsettled += not answered
        self.unpriced += answered or reserved is None
        self.charged += reserved or 0.0
        self.assumed += reserved or 0.0


def _plus(first: Any, second: Any) -> Any:
    return second if first is None else first if second is None else first + second


def spend(records: Iterable[Record]) -> Spend:
    """The total of any records, of one match or of several in a row. Other kinds are passed over."""
    total = Spend()
    reserved: dict[int, float | None] = {}
    for record in records:
        kind = record["record"]
        if kind == "request":
            if record["id"] in reserved:  # left open by an earlier match
                total.add_outcome(None, reserved[record["id"]])
            reserved[record["id"]] = record["reserved"]
        elif kind in PAID:
            total.add_outcome(record, reserved.pop(record["request"], None))
    for dollars in reserved.values():
        total.add_outcome(None, dollars)
    return total


def spend_by_seat(records: Iterable[Record], seats: int) -> list[Spend]:
    paid: defaultdict[int, list[Record]] = defaultdict(list)
    for record in records:
        if record["record"] in PAID:
            paid[record["seat"]].append(record)
    return [spend(paid[seat]) for seat in range(seats)]


def dollars(amount: float | None) -> str:
    """An amount for people. Unknown is never shown as zero, and neither is a small amount."""
    if amount is None:
        return "unknown"
    if amount == 0 or amount >= 0.995:
        return f"${amount:,.2f}"
    return f"${amount:.4f}" if amount >= 0.00005 else "<$0.0001"
