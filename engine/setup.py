"""What is fixed before a game starts: seats, options and components."""

import json
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import Annotated, Any, ClassVar

from pydantic import Field, ValidationInfo, field_validator

from arena.engine.answer import Talk
from arena.engine.validation import AnyCase, UserModel


class Options(UserModel):
    """The options of every game. A game's own subclass adds more, each with a description."""

    # Options that came later, each with the value that means "as before". That value is never stored, so
    # a match that has it is the same table as a match from before the option.
    ADDED_LATER: ClassVar[dict[str, object]] = {}

    talk: Annotated[Talk, AnyCase] = Field(
        "private", description="`none`, `public`, or `private` (public speech and whispers)."
    )


class OptionsWithPledges(Options):
    ADDED_LATER: ClassVar[dict[str, object]] = {"pledges": False}

    pledges: bool = Field(
        True, validate_default=True, description="Seats can make pledges, which the engine checks."
    )

    @field_validator("pledges")
    @classmethod
    def _off_at_a_silent_table(cls, wanted: bool, known: ValidationInfo) -> bool:
        return wanted and known.data.get("talk") != "none"


class Content(UserModel):
    """The base of a game's components, which users can replace with a file of their own."""


def fingerprint(data: object) -> str:
    """A short hash of JSON data that does not depend on the order of keys."""
    return sha256(json.dumps(data, sort_keys=True, separators=(",", ":")).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Setup:
    """Checked once, then shared by every state and view of any number of games."""

    game: str
    seats: int
    options: Options
    content: Content

    @cached_property
    def plain_options(self) -> dict[str, Any]:
        """The options as views and transcripts hold them. `Game.stored_setup` reads them back."""
        options = self.options
        as_before = {name for name, value in options.ADDED_LATER.items() if getattr(options, name) == value}
        return options.model_dump(mode="json", exclude=as_before)

    @cached_property
    def pledges(self) -> bool:
        return isinstance(self.options, OptionsWithPledges) and self.options.pledges

    @cached_property
    def plain_content(self) -> dict[str, Any]:
        return self.content.model_dump(mode="json")

    @cached_property
    def content_hash(self) -> str:
        return fingerprint(self.plain_content)
