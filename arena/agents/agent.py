"""What an agent is: one method from an observation to an answer."""

from collections.abc import Awaitable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from pkgutil import resolve_name
from typing import Any, Protocol

from arena.engine.answer import Answer, Move
from arena.engine.state import View


@dataclass(slots=True)
class Observation:
    """All that a seat knows at one decision."""

    view: View
    events: Sequence[Mapping[str, Any]]  # every one that this seat has seen, each with its `step`
    note: str
    seed: int  # for this decision's random choices
    names: Sequence[str] | None = None  # who sits where, only if the user asked for that to be shown
    mistakes: list[dict[str, str]] = field(default_factory=list)  # `kind` and `reason` of earlier tries
    match_id: str = ""  # given to users' agents; not the transcript's id, which names the block of luck

    @property
    def messages(self) -> list[dict[str, str]]:
        """The chat messages that a model in this seat would be sent, each with `role` and `content`."""
        # Found by name, because prompts are built from observations, and most agents never need one.
        messages: list[dict[str, str]] = resolve_name("arena.agents.custom.chat:messages_for")(self)
        return messages

    def as_dict(self) -> dict[str, Any]:
        """JSON data; `Observation(**data)` reads it back."""
        return {item.name: getattr(self, item.name) for item in fields(self)}


Reply = Answer | Move | dict[str, Any] | str


class Agent(Protocol):
    def act(self, observation: Observation) -> Reply | Awaitable[Reply]:
        """An answer, such as `{"move": {"type": "pass"}, "say": "Not today."}`, or a model's reply as text.

        It may be `async`. Each seat of each match has an instance of its own.
        """
