"""How long a hidden window lasts, so that its length does not tell who was asked in it.

Only seats with a useful card are asked, and they take time. So each seat that is not asked is given a decoy
time, drawn from the times that it took when it was asked and passed. The longest time, real or decoy, is
rounded up to a coarse scale, on which a drawn time cannot be told from a fresh one.
"""

import asyncio
import math
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from random import SystemRandom
from statistics import median, pstdev

from arena.engine.state import Decision
from arena.record.recorded import RecordedGame
from arena.record.seated import kind_of

_NEWS_SECONDS = 0.05
_HOLD_SECONDS = 5.0
_LONGEST_HOLD = 60.0
_ABSENT_SECONDS = 30.0  # a person who takes longer was away, which is not worth imitating
_SCALE_STEP = 1.25
_TIMES_KEPT = 20
_WIDEST_SPREAD = 0.7  # of the logarithms of a player's times
_PUBLIC = ""  # stands for every kind of decision that is not hidden


class AnswerTimes(defaultdict[str, dict[str, deque[float]]]):
    """The latest seconds that each player took, by kind of decision. Matches can share one."""

    def __init__(self) -> None:
        super().__init__(lambda: defaultdict(lambda: deque(maxlen=_TIMES_KEPT)))


class Windows:
    """Times a match's decisions. `is_watched` says whether anyone else could notice a seat's delay."""

    def __init__(
        self, least_seconds: float, is_watched: Callable[[int], bool], times: AnswerTimes | None = None
    ) -> None:
        self._rng = SystemRandom()
        self._opened = 0.0
        self._least = least_seconds
        self._is_watched = is_watched
        self._times = AnswerTimes() if times is None else times
        self._took: dict[int, float] = {}
        self._held = 0.0
        self._cut = asyncio.Event()

    @property
    def age(self) -> float:
        """The seconds since the open decision began."""
        return asyncio.get_running_loop().time() - self._opened

    async def open(self, decision: Decision) -> None:
        """Start timing a decision, before any seat is asked."""
        self._opened, self._took, self._held = asyncio.get_running_loop().time(), {}, 0.0
        self._cut.clear()
        if decision.hidden:
            # The news of the window goes out first. The work of asking a seat would delay it, and so show.
            await asyncio.sleep(min(_NEWS_SECONDS, self._least / 2))

    def note_answer(self, recorded: RecordedGame, seat: int) -> None:
        """A model that answers without a call takes no time, so it counts as not asked."""
        calls = ((paid["step"], paid["seat"]) for paid in reversed(recorded.paid))
        if kind_of(recorded.players[seat]["spec"]) != "model" or (recorded.state.step, seat) in calls:
            self._took[seat] = self.age

    def hold(self) -> None:
        """Keep the open window open for a few seconds more. Any seat may, so a long one proves nothing."""
        self._held = min(self.age + _HOLD_SECONDS, _LONGEST_HOLD)

    def cut(self) -> None:
        """Stop waiting, because the match is stopping."""
        self._cut.set()

    async def close(self, recorded: RecordedGame, decision: Decision) -> None:
        """Learn from the answers, which are all in, and wait until a hidden window has had its time."""
        seats = [seat for seat in range(len(recorded.players)) if seat != decision.opener]
        watched = [seat for seat in seats if decision.hidden and self._is_watched(seat)]
        longest = max((self._shown_time(recorded, seat, decision.kind) for seat in watched), default=0.0)
        for seat, seconds in self._took.items():
            # A card that is played is no secret, so only the time of a pass needs imitating.
            if not decision.hidden or recorded.answers[seat].move == recorded.game.pass_move:
                self._times_of(recorded, seat)[decision.kind if decision.hidden else _PUBLIC].append(seconds)
        while decision.hidden and not self._cut.is_set():
            if (left := self._rounded(max(longest, self._held)) - self.age) <= 1e-6:
                return
            with suppress(TimeoutError):
                await asyncio.wait_for(self._cut.wait(), left)

    def _times_of(self, recorded: RecordedGame, seat: int) -> dict[str, deque[float]]:
        player = recorded.players[seat]
        namesake = (
            seat if recorded.players.count(player) > 1 else ""
        )  # two `remote` seats may be two programs
        return self._times[f"{player['identity']} {player['name']} {namesake}"]

    def _shown_time(self, recorded: RecordedGame, seat: int, kind: str) -> float:
        times, is_person = self._times_of(recorded, seat), recorded.players[seat]["spec"] == "human"
        public = sorted(times[_PUBLIC])
        most = max(_ABSENT_SECONDS, 0 if is_person or len(public) < 3 else 3 * median(public))
        usable = {name: [each for each in took if each <= most] for name, took in times.items()}
        public = sorted(usable.pop(_PUBLIC))
        if passes := usable.get(kind) or [each for took in usable.values() for each in took]:
            return self._took.get(seat, min(most, self._drawn(passes, public)))
        # Until the seat has passed once, its public moves are the only guide. They may be a poor one, so
        # the guess also applies when it is asked. People react faster than they bargain.
        guess = self._drawn(public[: len(public) // 4 + 1] if is_person else public, public) if public else 0
        return max(self._took.get(seat, 0.0), min(most, guess))

    def _drawn(self, times: Sequence[float], others: Sequence[float]) -> float:
        """One of `times`, blurred by more the fewer they are."""
        spread = pstdev(math.log(each + 1e-3) for each in (times if len(times) > 2 else [*times, *others]))
        blur = min(spread, _WIDEST_SPREAD) / math.sqrt(len(times))
        return self._rng.choice(times) * self._rng.lognormvariate(0, blur)

    def _rounded(self, seconds: float) -> float:
        steps = math.ceil(math.log(max(1.0, seconds / self._least), _SCALE_STEP))
        return self._least * _SCALE_STEP**steps
