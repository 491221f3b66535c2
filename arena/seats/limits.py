"""How much one client may ask of the server. docs/tables.md lists these."""

from time import monotonic

from arena.seats.refusal import Refusal

MAX_BODY_BYTES = 65_536
MAX_WAIT_SECONDS = 60
MAX_HELD_REQUESTS = 100  # for one token; all the spectators of a table share one
MAX_OPEN_TABLES = 500
MAX_NAME = 24
MAX_TALK_AFTER = 200  # messages at a table whose game is over

# Requests at once, then requests a second.
SEAT_RATE = (200, 20.0)
HOST_RATE = (600, 20.0)
STRANGER_RATE = (100, 10.0)  # for one address, with no valid token
PAGE_RATE = (5000, 200.0)  # for one address, which a whole class may share; a page is dozens of files
TALK_RATE = (20, 0.5)  # low, since every model at the table is paid to read it

REQUESTS_EARNED_BY_A_MOVE = 20  # so that a program that plays quickly is never slowed down


class RateLimit:
    """A token bucket."""

    def __init__(self, limit: tuple[int, float]) -> None:
        self._burst, self._rate = limit
        self._left = float(self._burst)
        self._at = monotonic()

    def take(self, requests: int = 1) -> None:
        now = monotonic()
        self.give((now - self._at) * self._rate)
        self._at = now
        if self._left < 1:
            raise Refusal(429, "too_many_requests", "Too many requests. Wait a second, then try again.")
        self._left -= requests

    def give(self, requests: float) -> None:
        self._left = min(self._burst, self._left + requests)
