"""Which piece of work starts next, and whose work must wait."""

from collections import Counter, deque
from collections.abc import Awaitable, Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from time import monotonic

from arena.agents.settings import PlayerSettings
from arena.errors import Stopped

FAULTS_TO_FAIL = 2
SECONDS_TO_FAIL = 2.0
COOLDOWN_SECONDS = 300.0
MAX_STOPS = 3
_FOREVER = float("inf")
_SURE_TO_RECUR = ("outage", "key", "billing")


@dataclass(eq=False, slots=True)
class Work:
    """A match, or a question with whatever follows from its reply.

    `do` raises `Stopped` if it cannot finish now, and may then be called again. It must go on from what is
    stored. The work waits while any of its `players` cannot play. `begun` says that an earlier run began it.
    """

    name: str
    players: Sequence[PlayerSettings]
    do: Callable[[], Awaitable[object]]
    begun: bool = False
    names: tuple[str, ...] = field(init=False)  # of the players

    def __post_init__(self) -> None:
        self.names = tuple(player.name for player in self.players)


class PlayerCooldowns:
    """Who cannot play just now. Their work waits, and the rest goes ahead."""

    def __init__(self, clock: Callable[[], float] = monotonic) -> None:
        self._clock = clock
        self._faults: dict[str, tuple[int, float]] = {}  # how many in a row, and since when
        self._out_until: dict[str, float] = {}
        self._stops: Counter[str] = Counter()

    def faulted(self, player: str) -> None:
        faults, since = self._faults.get(player, (0, self._clock()))
        self._faults[player] = (faults + 1, since)

    def answered(self, player: str) -> None:
        self._faults.pop(player, None)
        if self._out_until.get(player, _FOREVER) != _FOREVER:
            del self._out_until[player]

    def finished(self, players: Collection[str]) -> None:
        for player in players:
            self._stops.pop(player, None)

    def stopped(self, player: str, stop: Stopped, was_new: bool) -> None:
        """A refused request may be the trouble of one piece. One that was stuck before proves nothing new."""
        self._stops[player] += was_new
        if stop.reason in _SURE_TO_RECUR or self._stops[player] >= MAX_STOPS:
            self.suspend([player], COOLDOWN_SECONDS if stop.reason == "outage" else _FOREVER)

    def suspend(self, players: Collection[str], seconds: float = _FOREVER) -> None:
        for player in players:
            self._out_until[player] = max(self._out_until.get(player, 0), self._clock() + seconds)

    def failing(self) -> set[str]:
        """Those whose calls are being retried, with no answer for a while."""
        before = self._clock() - SECONDS_TO_FAIL
        return {who for who, (n, since) in self._faults.items() if n >= FAULTS_TO_FAIL and since <= before}

    def out(self) -> set[str]:
        now = self._clock()
        return {player for player, until in self._out_until.items() if until > now}


class Lane:
    """Work of one kind, of which `capacity` pieces run at once. A person does one piece at a time."""

    def __init__(self, works: Iterable[Work], capacity: int) -> None:
        self.capacity = capacity
        self.pending = deque(works)
        self.running: dict[Work, float] = {}  # with the time at which each began
        players = {id(player): player for work in self.pending for player in work.players}.values()
        self.models = {player.name for player in players if player.kind == "model"}
        self._people = {player.name for player in players if player.kind == "human"}
        self._seated: Counter[str] = Counter()
        self._held_back: list[Work] = []
        self._kept_out: set[str] = set()
        self._timed = 0
        self._seconds = 0.0

    def starts(self, cooldowns: PlayerCooldowns, affordable: Callable[[Work], bool] = bool) -> Iterator[Work]:
        """The work to start now.

        Work that only waits for a failing player gives up its place, or an outage would soon hold them all.
        """
        seated = set(+self._seated)
        failing = cooldowns.failing() & seated
        kept_out = cooldowns.out() | failing | (self._people & seated)
        if self._kept_out - kept_out:
            self.pending.extendleft(reversed(self._held_back))
            self._held_back.clear()
        self._kept_out = kept_out
        stalled = sum(not failing.isdisjoint(work.names) for work in self.running) if failing else 0
        while self.pending and len(self.running) < self.capacity + min(stalled, self.capacity):
            work = self.pending.popleft()
            if not kept_out.isdisjoint(work.names):
                self._held_back.append(work)
            elif affordable(work):
                kept_out |= self._people.intersection(work.names)
                self.running[work] = monotonic()
                self._seated.update(work.names)
                yield work
            else:
                self.pending.appendleft(work)
                return

    def end(self, work: Work, whole: bool) -> None:
        """`whole`: it was done from start to finish, so its time says how long the others will take."""
        began = self.running.pop(work)
        self._seated.subtract(work.names)
        if whole:
            self._timed += 1
            self._seconds += monotonic() - began

    def seconds_left(self) -> float | None:
        waiting = len(self.pending) + len(self._held_back)
        if not (waiting or self.running):
            return 0.0
        if not self._timed:
            return None
        ages = [monotonic() - began for began in self.running.values()]
        # Short pieces end first, so those that have already outlasted them count too.
        overdue = [age for age in ages if age > self._seconds / self._timed]
        usual = (self._seconds + sum(overdue)) / (self._timed + len(overdue))
        rest = [max(0.0, usual - age) for age in ages]
        return max((sum(rest) + waiting * usual) / self.capacity, *rest, usual if waiting else 0.0)
