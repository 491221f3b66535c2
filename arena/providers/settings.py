"""All that a wire format needs to know to write a request."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from arena.providers.types import Json, Mode

NO_MODEL = "(?!)"  # a pattern that matches no name


class CacheMarks(NamedTuple):
    """For the models whose caches match only where a prompt is marked."""

    models: str
    part: Json  # added to each part that ends a steady stretch
    request: Json


@dataclass(frozen=True, kw_only=True)
class Quirks:
    """How one vendor departs from its wire format. A pattern is matched at the start of a model's name."""

    key_header: str | None = None  # takes the bare key, in place of a bearer token
    newer_limit: str = NO_MODEL  # the models whose output limit is `max_completion_tokens`
    nested_effort: bool = False  # `reasoning.effort`, in place of `reasoning_effort`
    no_thinking: Json | None = None  # sent in place of the effort `none`
    cache_key: str | None = None  # the field that sends prompts with one beginning to one cache
    cache_marks: tuple[CacheMarks, ...] = ()
    always: Json = field(default_factory=dict)  # added to every request
    with_format: Json = field(default_factory=dict)  # added to a request that asks for JSON

    def marks_for(self, model_name: str) -> CacheMarks | None:
        return next((marks for marks in self.cache_marks if re.match(marks.models, model_name)), None)


@dataclass(kw_only=True)
class RequestSettings:
    name: str  # the model's, as its provider knows it
    mode: Mode
    max_tokens: int
    key: str = field(default="", repr=False)
    stream: bool = True
    reasoning_effort: str | None = None
    temperature: float | None = None
    context: int | None = None
    service_tier: str | None = None
    timeout: float = 1800.0
    extra_body: Mapping[str, Any] = field(default_factory=dict)
    quirks: Quirks = field(default_factory=Quirks)
