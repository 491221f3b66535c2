"""What is fixed before a game starts: seats, options and components."""

import json
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import Annotated, Any

from pydantic import Field

from engine.answer import Talk
from engine.validation import AnyCase, UserModel


class Options(UserModel):
    """The options of every game. A game's own subclass adds more, each with a description."""

    talk: Annotated[Talk, AnyCase] = Field(
        "private", description="`none`, `public`, or `private` (public speech and whispers)."
    )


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
        return self.options.model_dump(mode="json")

    @cached_property
    def plain_content(self) -> dict[str, Any]:
        return self.content.model_dump(mode="json")

    @cached_property
    def content_hash(self) -> str:
        return fingerprint(self.plain_content)
