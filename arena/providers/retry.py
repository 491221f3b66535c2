"""One call, from its admission to its reply, through as many tries as that takes."""

import random
from dataclasses import dataclass
from time import monotonic

from arena.errors import Stopped
from arena.providers.habits import Request, ServerHabits
from arena.providers.limits.admission import Admission
from arena.providers.limits.health import Health
from arena.providers.limits.waiting import OpenCall, duration
from arena.providers.model import Model
from arena.providers.transport.connections import Connections
from arena.providers.transport.send import send
from arena.providers.types import Fault, Journal, Question, Reply
from arena.support.text import count

_TRANSIENT = ("outage", "rate_limit")
PATIENCE = 120.0
_PATIENCE_OF_FLEX = 1800.0  # the tier serves only when the provider has capacity to spare
_PATIENCE_IF_NEVER_REACHED = 10.0  # more likely a wrong address than an outage
_FAULTS_OF_AN_OUTAGE = 4  # one time-out can outlast the patience by itself
_FAULTS_OF_ITS_OWN = 8  # so many, while other calls are answered, point to this very request


@dataclass
class Call:
    question: Question
    request: Request
    opened: OpenCall
    health: Health
    habits: ServerHabits
    admission: Admission
    connections: Connections
    journal: Journal

    _outages: int = 0
    _first_outage: float = 0.0

    @property
    def model(self) -> Model:
        return self.request.model

    async def until_answered(self) -> Reply:
        while True:
            try:
                return await self._try_once()
            except Fault as fault:
                await self.opened.back_off(self._pause_after(fault))

    def _pause_after(self, fault: Fault) -> float:
        """Exponential backoff, capped at an eighth of `patience` and at 15 seconds."""
        patience = PATIENCE if self.model.patience is None else min(self.model.patience, PATIENCE)
        longest = patience / 8 * 2.0 ** min(self.opened.faults - 7, 0)
        return max(longest * random.uniform(0.5, 1.0), fault.retry_after or 0.0)

    async def _try_once(self) -> Reply:
        """Raises `Fault` if another try may do better, and `Stopped` if not."""
        ticket = await self._admitted()
        cost: float | None = 0.0
        answered = False
        try:
            await self._announce(ticket)
            cost = None  # from here on it may be billed, whatever becomes of us
            try:
                reply = await send(self.model, self.request.body, self.connections)
            except Fault as fault:
                cost = 0.0 if fault.refused else fault.cost
                await self._note_fault(fault, ticket)
                raise
            cost, answered = reply.cost, True
            self.health.answered()
            self.habits.learn_from(self.model, reply)
            self.journal.answered(reply)
            return reply
        finally:
            await self.admission.settle(ticket, cost, answered)

    async def _admitted(self) -> int:
        """A ticket for a request that heeds all that is known by the time it is granted."""
        while True:
            if self.request.lessons != self.habits.lessons:
                self.request = self.habits.request(self.model, self.question)
                self.opened.claim = self.request.claim
            ticket = await self.opened.wait("queued", lambda: self.admission.reserve(self.request.claim))
            if self.request.lessons == self.habits.lessons:
                return ticket
            await self.admission.settle(ticket, 0.0)

    async def _announce(self, ticket: int) -> None:
        if self.opened.stop:
            raise self.opened.stop
        self.opened.phase = "answering"
        self.journal.sending(self.request.claim["dollars"], self.request.room)
        await self.admission.stored(ticket)

    async def _note_fault(self, fault: Fault, ticket: int) -> None:
        self.opened.faults += 1
        self.opened.last_fault = fault.summary
        self.journal.failed(fault)
        width = self.request.claim["max_in_flight"] or self.request.claim["usual_in_flight"]
        if fault.kind == "stream":
            self.habits.stop_streaming(self.model, str(fault))
        elif fault.kind == "crowded" and width > 1:
            self.habits.narrow(self.model, min(width, len(self.health.calls)))
        else:
            self._stop_if_hopeless(fault)
        if fault.kind == "rate_limit":
            await self.admission.slow_down(ticket, fault.retry_after or 0.0)

    def _stop_if_hopeless(self, fault: Fault) -> None:
        where = f"{self.model.spec} at {self.model.host}"
        if fault.kind not in _TRANSIENT:
            reason = "context" if fault.kind == "crowded" else fault.kind
            stop = Stopped(reason, f"{where}: {fault}; {self.model.mend(fault)}")
            if fault.kind in ("key", "billing"):
                self.health.give_up(stop)
            raise stop
        patience, failing = self._patience(fault), self.health.failed()
        if (fault.retry_after or 0.0) > patience > 0:
            what = f"asks to wait {duration(fault.retry_after or 0.0)}"
        elif not patience or (failing >= patience and self.health.faults_in_a_row >= _FAULTS_OF_AN_OUTAGE):
            what = f"gave no reply for {duration(failing)}" if patience else "gave no reply"
        elif fault.kind == "outage" and self._failed_alone_for(patience):
            tries = count(self.opened.faults, "try", "tries")
            raise Stopped(
                "outage", f"{where} failed one request in {tries} ({fault}); {self.model.mend(fault)}"
            )
        else:
            return
        stop = Stopped("outage", f"{where} {what} ({fault}); {self.model.mend(fault)}")
        self.health.give_up(stop)
        raise stop

    def _patience(self, fault: Fault) -> float:
        if self.model.patience is not None:
            return self.model.patience
        if fault.unreachable and not self.health.has_answered:
            return _PATIENCE_IF_NEVER_REACHED
        return _PATIENCE_OF_FLEX if self.model.terms.tier == "flex" else PATIENCE

    def _failed_alone_for(self, patience: float) -> bool:
        self._outages += 1
        self._first_outage = self._first_outage or monotonic()
        return self._outages >= _FAULTS_OF_ITS_OWN and monotonic() - self._first_outage >= patience
