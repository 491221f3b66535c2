"""What has passed through one gate."""

from dataclasses import dataclass


@dataclass(slots=True)
class Tally:
    calls: int = 0  # replies that arrived
    retries: int = 0  # requests sent again after a fault
    faults: int = 0
    spent: float = 0.0  # dollars, with what was spent before; a request never answered counts as reserved
    unpriced: int = 0  # replies whose cost is not known

    @property
    def cost(self) -> float | None:
        return None if self.unpriced else self.spent
