"""What the open `limit` and `exclude` pledges say that each seat will take and pay."""

from arena.agents.trust import Trust

_UNBOUNDED = 10**6  # millions


class Bounds(Trust):
    def least_taken(self, seat: int) -> int:
        """The least that the seat has pledged to take in this deal, or 0."""
        limits = self.open_pledges(seat, "limit")
        return max((limit["amount"] for limit in limits if "as_boss" not in limit), default=0)

    def most_paid(self, boss: int) -> tuple[int, ...]:
        """By seat, the most that `boss` has pledged to pay it. Empty if it has set no bound."""
        bounds = [
            (each["seat"], each["amount"]) for each in self.open_pledges(boss, "limit") if "as_boss" in each
        ]
        bounds += [(each["seat"], 0) for each in self.open_pledges(boss, "exclude")]
        return tuple(
            min((most for named, most in bounds if named in (None, seat)), default=_UNBOUNDED)
            for seat in range(len(self.records) if bounds else 0)
        )
