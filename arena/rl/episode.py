"""What every kind of training episode has: its terms, the learner's messages and a transcript."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from math import isfinite
from numbers import Real
from typing import Any

from arena.agents.model.conversation import Conversation
from arena.agents.settings import PlayerSettings
from arena.engine.errors import InputError
from arena.engine.setup import fingerprint
from arena.engine.validation import brief, unknown
from arena.record.format import Record
from arena.record.prompts import Message
from arena.record.write import MemorySink

Info = dict[str, Any]

_REWARDS = ("result", "grade")


@dataclass(frozen=True)
class Terms:
    """All that stays the same from one episode to the next."""

    settings: PlayerSettings
    learner: Record  # as a transcript names it
    reward: str
    penalty: float

    def __post_init__(self) -> None:
        if self.reward not in _REWARDS:
            raise InputError(unknown("reward", str(self.reward), _REWARDS))
        if not (isinstance(self.penalty, Real) and isfinite(self.penalty) and self.penalty >= 0):
            raise InputError(f"the penalty is a number of 0 or more, not {brief(self.penalty)}")


class Episode(ABC):
    conversation: Conversation | None  # None once the episode is over
    _sink: MemorySink

    @abstractmethod
    def answer(self, text: str, cut_off: bool) -> tuple[float, Record | None]:
        """Take the learner's reply. Returns its reward, and its mistake if it gave no legal move."""

    @abstractmethod
    def info(self) -> Info: ...

    def messages(self) -> list[Message]:
        messages = self.conversation.question().messages() if self.conversation else []
        return [message.copy() for message in messages]

    def records(self) -> list[Record]:
        """The match's id follows from its play, or copies that went different ways would count as one."""
        header, *rest = self._sink.records
        return [{**header, "match_id": f"training-{fingerprint(self._sink.records)}"}, *rest]
