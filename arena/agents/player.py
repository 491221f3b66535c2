"""How the orchestrator and whoever holds a seat talk to each other."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING

from arena.agents.agent import Observation
from arena.engine.answer import Answer
from arena.engine.errors import IllegalMove

if TYPE_CHECKING:  # the worker of a user's agent imports this module, and should start quickly
    from arena.record.format import Source
    from arena.record.recorded import RecordedGame


class Mistake(Exception):
    """The player's own failure, as opposed to an outage. It is told the reason and asked again."""

    def __init__(self, kind: str, reason: str) -> None:
        super().__init__(kind, reason)
        self.kind = kind
        self.reason = reason

    def as_dict(self) -> dict[str, str]:
        return {"kind": self.kind, "reason": self.reason}

    @classmethod
    def of(cls, refusal: IllegalMove) -> "Mistake":
        return cls("unreadable" if refusal.code == "malformed" else "illegal", refusal.message)


class Ask:
    """One seat's open decision. Agents get only its `observation`."""

    __slots__ = ("answered", "observation", "recorded", "seat", "step")

    def __init__(self, recorded: "RecordedGame", seat: int) -> None:
        state = recorded.state
        self.recorded = recorded
        self.seat = seat
        self.step = state.step
        self.answered = False
        self.observation = Observation(
            state.view(seat),
            recorded.seen_by(seat).copy(),
            state.notes[seat],
            recorded.agent_seed(seat),
            [player["name"] for player in recorded.players] if recorded.header.get("names_shown") else None,
        )

    def check(self, reply: object) -> Answer:
        """The reply as a legal answer, or `IllegalMove`. Changes nothing."""
        answer = self.recorded.game.read_answer(reply)
        self.recorded.state.check(self.seat, answer)
        return answer

    def accept(self, reply: object, source: "Source" = "agent", seconds: float | None = None) -> None:
        """Write the answer to the transcript now, or raise `IllegalMove` and change nothing."""
        if self.answered:
            raise IllegalMove("already_answered", "You have answered this decision.")
        answer, seen = self.recorded.game.read_answer(reply), self.observation
        self.recorded.submit(self.seat, answer, source, seen.mistakes, seen.view["menu"], seconds)
        self.answered = True

    def accept_default(self, source: "Source") -> None:
        self.accept(Answer(self.recorded.game.default_move(self.observation.view)), source)

    def note_mistake(self, mistake: Mistake) -> None:
        self.observation.mistakes.append(mistake.as_dict())


class Player(ABC):
    """Holds a seat in one match."""

    retries = 0  # how often it is asked again after a mistake, before the default move is made

    @abstractmethod
    async def attempt(self, ask: Ask) -> None:
        """Try once to get an answer accepted.

        Raise `Mistake` or `IllegalMove` if the player failed, and `Stopped` if something else did.
        """

    async def aclose(self) -> None:  # noqa: B027
        """Give back what the player holds. Called when the match ends or stops."""


class InstantPlayer(Player):
    """Answers in microseconds, so the orchestrator calls it directly and makes no task for it."""

    def __init__(self, answer: Callable[[Observation], Answer]) -> None:
        self.answer = answer

    async def attempt(self, ask: Ask) -> None:
        ask.accept(self.answer(ask.observation))
