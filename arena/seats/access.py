"""Which token opens which seats. It makes no matches: tables and tournaments both bring theirs here."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from arena.errors import Stopped
from arena.match.orchestrator import Match
from arena.match.windows import AnswerTimes
from arena.seats.limits import SEAT_RATE, TALK_RATE, RateLimit
from arena.seats.live_match import LiveMatch
from arena.seats.long_poll import LongPoll
from arena.seats.remote_player import is_remote
from arena.seats.schemas import TableSettings
from arena.seats.tokens import digest, new_token

_WINDOW_FOR_PEOPLE = 2.0
_WINDOW_FOR_PROGRAMS = 0.05
_FINISHED_KEPT = 256  # for each token, so that a client can still read a result
_LAST_WORD_SECONDS = 3.0

Seat = TypeVar("Seat", bound=int | None)


@dataclass
class Place(Generic[Seat]):
    """One seat of one match, or with no seat the spectators' place."""

    live: LiveMatch
    seat: Seat
    requests: RateLimit = field(default_factory=lambda: RateLimit(SEAT_RATE))
    talk: RateLimit = field(default_factory=lambda: RateLimit(TALK_RATE))


class Grant:
    """What one token opens. A `lasting` one is a tournament player's, whose matches come and go."""

    def __init__(self, lasting: bool) -> None:
        self.lasting = lasting
        self.expects_more = lasting
        self.places: dict[str, Place[int | None]] = {}
        self.requests = RateLimit(SEAT_RATE)
        self.poll = LongPoll()
        self.used = False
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


class SeatAccess:
    def __init__(self) -> None:
        self.closing = False  # the server is going down, so no request is held
        self.poll = LongPoll()
        self.times = AnswerTimes()  # of the whole server, so that a new match knows how long its players take
        self.locate: Callable[[str], Place[int | None] | None] = lambda _: None  # a table's token, by hash
        self._grants: dict[str, Grant] = {}
        self._invited: dict[str, Grant] = {}
        self._running: set[LiveMatch] = set()
        self._stop: Stopped | None = None

    def grant(self, token: str) -> Grant | None:
        key = digest(token)
        if key not in self._grants and (place := self.locate(key)):
            located = self._grants[key] = Grant(lasting=False)
            located.places[place.live.id], located.poll = place, place.live.poll
        if grant := self._grants.get(key):
            grant.used = True
        return grant

    def has_joined(self, name: str) -> bool:
        """Whether an invited player has used its token."""
        return self._invited[name].used

    def forget(self, token_hash: str) -> None:
        """End a token's waits. At its next request, `locate` says what it opens by then."""
        if grant := self._grants.pop(token_hash, None):
            _release(grant)

    def invite(self, name: str, token: str | None = None) -> str:
        """One token for every match in which the player of this name sits."""
        token = token or new_token()
        self._invited[name] = self._grants[digest(token)] = Grant(lasting=True)
        return token

    @contextmanager
    def serve(self, match: Match, clocks: Mapping[int, float] | None = None) -> Iterator[None]:
        """Open the match's outside seats to their invited players, while the block runs it."""
        players = match.recorded.players
        grants = {seat: self._invited[each["name"]] for seat, each in enumerate(players) if is_remote(each)}
        if not grants:
            yield
            return
        people = any(player["spec"] == "human" for player in players)
        window = _WINDOW_FOR_PEOPLE if people else _WINDOW_FOR_PROGRAMS
        # Other matches are dealt the same cards, which a replay, or the tournament's own id, could give away.
        settings = TableSettings(window_seconds=window, hints=False, reveal=False)
        live = LiveMatch(new_token()[:12], match.recorded, settings, self.times)
        live.names_at_end, live.seat_clocks = True, clocks or {}

        def announce() -> None:
            for grant in grants.values():
                grant.poll.announce()

        for seat, grant in grants.items():  # one player can hold two seats of a match
            grant.places[f"{live.id}-{seat}"] = Place(live, seat)
        live.on_change = announce
        live.attach(match)
        if self._stop:
            live.halt(self._stop)
        self._running.add(live)
        try:
            yield
        finally:
            self._running.remove(live)
            for seat, grant in grants.items():
                grant.retire(f"{live.id}-{seat}")
            live.close()

    def halt(self, reason: str, message: str) -> None:
        """Make every served match raise `Stopped`, rather than wait for its outside seats."""
        self._stop = Stopped(reason, message)
        for live in self._running:
            live.halt(self._stop)

    async def finish(self) -> None:
        """Tell the invited that no match is to come, and give them a moment to hear it."""
        grants = self._invited.values()
        for grant in grants:
            grant.expects_more = False
            grant.poll.announce()
        await self.poll.wait_for(lambda: all(grant.heard_done for grant in grants), _LAST_WORD_SECONDS)

    def close(self) -> None:
        self.closing = True
        for grant in self._grants.values():
            _release(grant)


def _release(grant: Grant) -> None:
    grant.poll.announce(to_all=True)
    for place in grant.places.values():
        place.live.poll.announce(to_all=True)
