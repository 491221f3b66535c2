"""What a seat sends: a move, with speech, a pledge, a private note and an order to wait beside it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from arena.engine.errors import IllegalMove
from arena.engine.pledges import Pledge
from arena.engine.words import storable

MAX_SPEECH = 600
MAX_NOTE = 2000
CUT_MARK = "…[cut]"

Talk = Literal["none", "public", "private"]
Wait = Literal["involved", "deal", "never"]  # `never`: ask even where a model would be spared the call


class Move(BaseModel):
    """The base of every move. A subclass narrows `type` to a `Literal`; its docstring is shown to players."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    type: str


@dataclass(slots=True)
class Answer:
    """A move. The seats in `to` (empty: everyone) hear `say` and `pledge`. An empty note keeps the last."""

    move: Move
    say: str = ""
    to: Sequence[int] = ()
    note: str = ""
    pledge: Pledge | None = None
    wait: Wait | None = None  # a standing order to pass from the next decision on

    def as_dict(self) -> dict[str, Any]:
        plain = {"move": self.move.model_dump(), "say": self.say, "to": list(self.to), "note": self.note}
        if self.pledge:
            plain["pledge"] = self.pledge.model_dump()
        if self.wait:
            plain["wait"] = self.wait
        return plain


def cut(text: str, limit: int) -> str:
    """`text` within its limit, and fit to be stored."""
    if len(text) > limit:
        text = text[:limit] + CUT_MARK
    return storable(text)


def tidy(answer: Answer, talk: Talk) -> Answer:
    """The answer as it counts: cut to length, and with no speech or pledge at a silent table."""
    if not (answer.say or answer.to or answer.note or answer.pledge):
        return answer
    say, pledge = ("", None) if talk == "none" else (cut(answer.say, MAX_SPEECH), answer.pledge)
    to = sorted(set(answer.to)) if (say or pledge) and answer.to else ()
    return Answer(answer.move, say, to, answer.note and cut(answer.note, MAX_NOTE), pledge, answer.wait)


def check_listeners(to: Sequence[int], seats: int, talk: Talk) -> None:
    """A whisper that cannot be delivered is refused: it must never become a broadcast."""
    if talk == "public" and to:
        raise IllegalMove("no_whispers", "This table allows no whispers. Leave `to` empty to speak to all.")
    if talk == "private" and any(not 0 <= listener < seats for listener in to):
        raise IllegalMove(
            "no_such_seat", f"`to` may name only seats 0 to {seats - 1}. Leave it empty to speak to all."
        )
