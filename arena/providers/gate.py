"""The one gate that every model call passes through. Cheap to import and to make: bot games have one."""

import re
from typing import TYPE_CHECKING

from arena.engine.errors import InputError
from arena.errors import Stopped
from arena.providers.limits.admission import Admission, LocalAdmission, no_price
from arena.providers.limits.budget import Budget
from arena.providers.limits.health import Health
from arena.providers.limits.limiters import Limits
from arena.providers.limits.waiting import OpenCall, Wait
from arena.providers.types import Journal, Question, Reply

if TYPE_CHECKING:
    from arena.providers.habits import ServerHabits
    from arena.providers.model import Model
    from arena.providers.transport.connections import Connections

_MOST_CHARACTERS_A_TOKEN = 5
_RARE = re.compile("[\U00010000-\U0010ffff]")  # such as hieroglyphs, which tokenisers spell byte by byte
_TOKENS_A_RARE_CHARACTER = 4


class Gate:
    """`cap` is in dollars and includes `spent`. Given an `admission`, that keeps the cap and the limits."""

    def __init__(
        self, cap: float | None = None, spent: float = 0.0, *, admission: Admission | None = None
    ) -> None:
        self.cap = cap
        self.closed: Stopped | None = None
        self._limits = Limits()
        self.admission = admission or LocalAdmission(Budget(cap, spent), self._limits)
        self._open: dict[OpenCall, None] = {}  # a set that keeps its order
        self._health: dict[tuple[str, str, str], Health] = {}
        self._habits: dict[tuple[str, str, str], ServerHabits] = {}
        self._connections: Connections | None = None
        self._trunk = self  # the gate whose limits, habits and connections this one uses

    def branch(self, cap: float | None = None) -> "Gate":
        """A gate with its own cap and closing, which shares all else with this one."""
        return self.branch_on(Budget(cap))

    def branch_on(self, budget: Budget) -> "Gate":
        """A branch whose calls are held to a budget that other branches can share."""
        gate = Gate(budget.cap, budget.spent, admission=LocalAdmission(budget, self._trunk._limits))
        gate._trunk = self._trunk
        return gate

    def check(self, model: "Model") -> None:
        """Refuse a model whose calls could not be held to the cap."""
        if self.cap is not None and model.price is None:
            raise InputError(no_price(model.spec))

    async def call(self, model: "Model", question: Question, journal: Journal, who: str = "") -> Reply:
        """The model's reply, after as many tries as its patience allows. Otherwise raises `Stopped`."""
        from arena.providers.habits import ServerHabits
        from arena.providers.retry import Call

        if self.closed:
            raise Stopped(self.closed.reason, self.closed.message)
        _check_context(model, question)
        route, habits_of = (model.url, model.name, model.key), self._trunk._habits
        habits = habits_of.get(route) or habits_of.setdefault(route, ServerHabits())
        request = habits.request(model, question)
        health = self._health.get(route) or self._health.setdefault(route, Health())
        opened = OpenCall(who or model.spec, request.claim)
        health.join(opened)
        self._open[opened] = None
        try:
            call = Call(question, request, opened, health, habits, self.admission, self._pool(), journal)
            return await call.until_answered()
        finally:
            del self._open[opened]
            health.part(opened)

    def waits(self) -> list[Wait]:
        """Every open call, the oldest first."""
        return [opened.shown(self.admission.why) for opened in list(self._open)]

    def close(self, reason: str, message: str) -> None:
        """Let calls in flight finish, and raise `Stopped` for every call that has not been sent."""
        self.closed = self.closed or Stopped(reason, message)
        for opened in list(self._open):
            opened.interrupt(self.closed)

    async def aclose(self) -> None:
        """Close the connections. A branch has none of its own."""
        connections, self._connections = self._connections, None
        if connections:
            await connections.aclose()

    def _pool(self) -> "Connections":
        if self._trunk._connections is None:
            from arena.providers.transport.connections import Connections

            self._trunk._connections = Connections()
        return self._trunk._connections


def _check_context(model: "Model", question: Question) -> None:
    """Some servers cut a long prompt without a word, so one that cannot fit is not sent."""
    if context := model.context:
        text = "".join(message["content"] for message in question.messages())
        length, rare = len(text), len(_RARE.findall(text))
        if (length - rare) / _MOST_CHARACTERS_A_TOKEN + rare * _TOKENS_A_RARE_CHARACTER > context:
            raise Stopped(
                "context",
                f"a prompt of {length:,} characters cannot fit the {context:,} tokens of context that "
                f"{model.spec} was given; raise `context`",
            )
