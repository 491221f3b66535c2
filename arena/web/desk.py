"""Which token opens which seats. It makes no matches: tables and tournaments both bring theirs here."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from arena.errors import Stopped
from arena.match.orchestrator import Match
from arena.web.limits import SEAT_RATE, TALK_RATE, Allowance
from arena.web.live import HouseRules, LiveMatch
from arena.web.news import News
from arena.web.outside import is_outside
from arena.web.tokens import digest, new_token

_WINDOW_FOR_PEOPLE = 2.0
_WINDOW_FOR_PROGRAMS = 0.05
_FINISHED_KEPT = 256  # for each token, so that a client can still read a result
_LAST_WORD_SECONDS = 3.0


@dataclass
class Place:
    """One seat of one match, or with no seat the spectators' place."""

    live: LiveMatch
    seat: int | None
    requests: Allowance = field(default_factory=lambda: Allowance(SEAT_RATE))
    talk: Allowance = field(default_factory=lambda: Allowance(TALK_RATE))


class Ticket:
    """What one token opens. A `lasting` one is a tournament player's, whose matches come and go."""

    def __init__(self, lasting: bool) -> None:
        self.lasting = lasting
        self.expects_more = lasting
        self.places: dict[str, Place] = {}
        self.requests = Allowance(SEAT_RATE)
        self.news = News()
        self.held = 0  # requests that are waiting
        self.heard_done = True  # until it first asks: nobody waits for a client that never came
        self._finished: deque[str] = deque()

    @property
    def done(self) -> bool:
        return not self.expects_more and all(place.live.ended for place in self.places.values())

    def has_decision(self) -> bool:
        return any(place.live.asks(place.seat) for place in self.places.values())

    def retire(self, key: str) -> None:
        if not self.places[key].live.finished:
            del self.places[key]
            return
        self._finished.append(key)
        if len(self._finished) > _FINISHED_KEPT:
            self.places.pop(self._finished.popleft(), None)


class Desk:
    def __init__(self) -> None:
        self.closing = False  # the server is going down, so no request is held
        self.news = News()
        self.on_unknown: Callable[[str], None] | None = None  # may admit a hash that is not yet known
        self._tickets: dict[str, Ticket] = {}
        self._invited: dict[str, Ticket] = {}
        self._running: set[LiveMatch] = set()
        self._stop: Stopped | None = None

    def ticket(self, token: str) -> Ticket | None:
        key = digest(token)
        if key not in self._tickets and self.on_unknown:
            self.on_unknown(key)
        return self._tickets.get(key)

    def admit(self, token_hash: str, live: LiveMatch, seat: int | None) -> None:
        """A token for one seat of one match."""
        ticket = self._tickets[token_hash] = Ticket(lasting=False)
        ticket.places[live.id] = Place(live, seat)
        ticket.news = live.news

    def revoke(self, token_hash: str) -> None:
        if ticket := self._tickets.pop(token_hash, None):
            _release(ticket)

    def invite(self, name: str, token: str | None = None) -> str:
        """One token for every match in which the player of this name sits."""
        token = token or new_token()
        self._invited[name] = self._tickets[digest(token)] = Ticket(lasting=True)
        return token

    @contextmanager
    def serve(
        self, match: Match, clock_seconds: float | None = None, window_seconds: float | None = None
    ) -> Iterator[None]:
        """Open the match's outside seats to their invited players, while the block runs it."""
        players = match.recorded.players
        tickets = {seat: self._invited[each["name"]] for seat, each in enumerate(players) if is_outside(each)}
        if not tickets:
            yield
            return
        if window_seconds is None:
            people = any(player["spec"] == "human" for player in players)
            window_seconds = _WINDOW_FOR_PEOPLE if people else _WINDOW_FOR_PROGRAMS
        # A tournament's own id for a match could tell which others are dealt the same cards.
        live = LiveMatch(new_token()[:12], match.recorded, HouseRules(window_seconds, clock_seconds))

        def announce() -> None:
            for ticket in tickets.values():
                ticket.news.announce()

        for seat, ticket in tickets.items():  # one player can hold two seats of a match
            ticket.places[f"{live.id}-{seat}"] = Place(live, seat)
        live.on_change = announce
        live.attach(match)
        if self._stop:
            live.halt(self._stop)
        self._running.add(live)
        try:
            yield
        finally:
            self._running.remove(live)
            for seat, ticket in tickets.items():
                ticket.retire(f"{live.id}-{seat}")
            live.close()

    def halt(self, reason: str, message: str) -> None:
        """Make every served match raise `Stopped`, rather than wait for its outside seats."""
        self._stop = Stopped(reason, message)
        for live in self._running:
            live.halt(self._stop)

    async def finish(self) -> None:
        """Tell the invited that no match is to come, and give them a moment to hear it."""
        tickets = self._invited.values()
        for ticket in tickets:
            ticket.expects_more = False
            ticket.news.announce()
        await self.news.wait_for(lambda: all(ticket.heard_done for ticket in tickets), _LAST_WORD_SECONDS)

    def close(self) -> None:
        self.closing = True
        for ticket in self._tickets.values():
            _release(ticket)


def _release(ticket: Ticket) -> None:
    ticket.news.release_all()
    for place in ticket.places.values():
        place.live.news.release_all()
