"""Whether one model is answering. Its calls share one clock, so that they all give up together."""

from time import monotonic

from arena.errors import Stopped
from arena.providers.limits.waiting import OpenCall


class Health:
    def __init__(self) -> None:
        self.down: Stopped | None = None
        self.has_answered = False
        self.faults_in_a_row = 0
        self._failing_since = 0.0
        self.calls: set[OpenCall] = set()
        self._trial: OpenCall | None = None

    def join(self, call: OpenCall) -> None:
        """Add a call. While the model is down, only one at a time may find out whether it is back."""
        if self.down:
            if self._trial:
                raise Stopped(self.down.reason, self.down.message)
            self._trial = call
        self.calls.add(call)

    def part(self, call: OpenCall) -> None:
        self.calls.discard(call)
        if call is self._trial:
            self._trial = None
        if not self.calls and not self.down:
            self.faults_in_a_row = 0  # time in which nobody asked is no evidence of an outage

    def answered(self) -> None:
        self.has_answered = True
        self.down = None
        self.faults_in_a_row = 0

    def failed(self) -> float:
        """Note a failed try, and return for how many seconds every try has failed."""
        now = monotonic()
        if not self.faults_in_a_row:
            self._failing_since = now
        self.faults_in_a_row += 1
        return now - self._failing_since

    def give_up(self, stop: Stopped) -> None:
        self.down = stop
        for call in self.calls:
            call.interrupt(stop)
