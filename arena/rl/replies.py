"""A policy in a model's place: the settings that it may have, and what becomes of its replies."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from pydantic_core import to_json

from arena.agents.model.conversation import Conversation
from arena.agents.player import Mistake
from arena.agents.settings import PlayerSettings
from arena.engine.answer import Answer
from arena.engine.errors import InputError
from arena.engine.validation import unknown, validated
from arena.providers.types import Reply, usage_of
from arena.record.format import Record

_SETTINGS = ("retries", "persona", "prompts", "memory")


class Regimen(NamedTuple):
    """All that stays the same from one episode of a learner to the next."""

    settings: PlayerSettings
    learner: Record  # as a transcript names it
    reward: str
    penalty: float


def policy_settings(given: Mapping[str, Any], where: str) -> PlayerSettings:
    """Those of a model's settings that shape its conversation."""
    for name in given:
        if name not in _SETTINGS:
            raise InputError(unknown("setting of a training seat", name, _SETTINGS))
    return validated(PlayerSettings, {"spec": "remote", "name": "learner", **given}, where)


def reply_text(action: object) -> str:
    """An answer given as data is heard as the reply that spells it."""
    if isinstance(action, Answer):
        action = action.as_dict()
    return action if isinstance(action, str) else to_json(action, serialize_unknown=True).decode()


def spoken_text(text: str, reasoning: str) -> str:
    """The text that real play would read of a reply that another harness received."""
    return Reply(text, "finished", usage_of(), reasoning).answer()


def take_reply(
    conversation: Conversation, text: str, retries: int, cut_off: bool = False
) -> dict[str, str] | None:
    """Make the reply's move, or return its mistake. With no retry left, the default move is made."""
    ask, verdict = conversation.ask, conversation.hear(text, "cut_off" if cut_off else "finished")
    if not isinstance(verdict, Mistake):
        ask.accept(verdict)
        return None
    ask.note_mistake(verdict)
    if len(ask.observation.mistakes) > retries:
        ask.accept_default("fallback")
    return dict(ask.observation.mistakes[-1])
