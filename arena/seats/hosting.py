"""What a hosted table tells its seats beside the game. A tournament's matches have none of it."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from arena.engine.answer import MAX_SPEECH, check_listeners, cut
from arena.engine.errors import IllegalMove
from arena.engine.events import speech_event
from arena.engine.state import State
from arena.record.format import Record
from arena.seats.limits import MAX_TALK_AFTER
from arena.seats.refusal import Refusal

_SHOWN = ("replay_url", "last_game_url", "closed_for", "next_url", "again")


@dataclass
class Hosting:
    next_url: str | None = None
    notices: dict[int, str] = field(default_factory=dict)  # by seat: what holds it up, as all may know
    replay_url: str | None = None
    last_game_url: str | None = None
    closed_for: str | None = None
    again: dict[str, Any] | None = None
    talk_after: list[Record] | None = None  # speech after the end, which is no part of the transcript

    def shown(self) -> dict[str, Any]:
        notice = " ".join(self.notices.values()) or None
        return {"notice": notice, **{name: getattr(self, name) for name in _SHOWN}}

    def add_talk(self, state: State, seat: int, say: str, to: Sequence[int]) -> None:
        assert self.talk_after is not None
        if len(self.talk_after) >= MAX_TALK_AFTER:
            raise Refusal(409, "talk_full", f"A finished table takes {MAX_TALK_AFTER} messages at most.")
        if not say.strip():
            raise IllegalMove("nothing_said", "`say` is empty. Write something.")
        check_listeners(to, state.seats, state.setup.options.talk)
        speech = speech_event(f"c{secrets.token_hex(6)}", seat, cut(say, MAX_SPEECH), sorted(set(to)))
        self.talk_after.append({**speech.data, "step": state.step})

    def heard_by(self, seat: int | None) -> list[Record]:
        return [
            said for said in self.talk_after or () if not said["to"] or seat in (said["seat"], *said["to"])
        ]
