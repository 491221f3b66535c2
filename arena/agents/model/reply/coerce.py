"""Respelling an answer's values as the engine wants them: `"$5M"` as 5, `"b"` as `"B"`.

A value changes only where it can mean one thing. Anything else is passed on as it is, to be refused.
"""

import json
import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, get_args

from arena.agents.model.reply.loose_json import table_of
from arena.agents.model.reply.shapes import Shape
from arena.agents.model.reply.spelling import spelled, squash
from arena.agents.player import Mistake
from arena.engine.answer import Wait
from arena.engine.state import View
from arena.engine.validation import fold

_WHOLE = re.compile(r"([a-z]*+) ?[#$]? ?(-?\d{1,12})(?:\.0++)? ?(m|mm|mn|millions?)?(?: ?dollars?)?")
_EVERYONE = ("all", "everyone", "everybody", "public", "table")
_LIST_SEPARATOR = re.compile(r",? and |,")
_KINDS = {"string": str, "integer": int, "array": list, "object": dict, "null": type(None)}


def whole_number(value: Any, label: str, in_millions: bool = False) -> Any:
    """`3.0`, `"3"`, `"$3"`, or with its own label, `"Seat 3"`."""
    if isinstance(value, bool):
        return str(value).lower()  # or a lax model would take it for 0 or 1
    if isinstance(value, float) and value.is_integer():
        return int(value)
    found = _WHOLE.fullmatch(value.strip().lower().replace("_", " ")) if isinstance(value, str) else None
    if found and found[1] in ("", label) and (in_millions or not found[3]):
        return int(found[2])
    return value


def as_list(value: Any) -> list[Any]:
    """One item alone, or several in one string, as a list."""
    if isinstance(value, list):
        return value
    if isinstance(value, str):
        return [item.strip() for item in _LIST_SEPARATOR.split(value)] if value.strip() else []
    return [] if value is None else [value]


def speech_and_note(given: dict[str, Any], with_pledge: bool) -> dict[str, Any]:
    """`say`, `to` and `note`. Listeners that are unclear are refused: a whisper never becomes a broadcast."""
    say, note = given.get("say", ""), given.get("note", "")
    if not isinstance(say, str):
        raise Mistake("unreadable", "`say` must be one string.")
    to = [whole_number(seat, "seat") for seat in as_list(given.get("to"))]
    if len(to) == 1 and isinstance(to[0], str) and squash(to[0]) in _EVERYONE:
        to = []
    if not all(type(seat) is int for seat in to):
        if say or with_pledge:
            raise Mistake("unreadable", "`to` must be a list of seat numbers, or [] to speak to all.")
        to = []
    return {
        "say": say,
        "to": to,
        "note": note if isinstance(note, str) else json.dumps(note, ensure_ascii=False),
    }


def standing_order(given: Any) -> Any:
    return None if _is_nothing(given) else spelled(given, get_args(Wait))


def _is_nothing(given: Any) -> bool:
    """The ways in which models write an optional field that they do not use."""
    return not given or (isinstance(given, str) and squash(given) in ("none", "null"))


def _words_in(data: Any) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, dict):
        yield from data
        yield from _words_in(list(data.values()))
    elif isinstance(data, list):
        for item in data:
            yield from _words_in(item)


def _choices_in(allowed: Mapping[str, Any]) -> Iterator[Any]:
    yield from allowed.get("enum", ())
    inner = [*allowed.get("anyOf", ()), *allowed.get("properties", {}).values()]
    for each in [*inner, allowed["items"]] if "items" in allowed else inner:
        yield from _choices_in(each)


class Coercer:
    def __init__(self, view: View) -> None:
        self._view = view

    def fit(self, value: Any, shape: Shape, label: str = "", in_millions: bool = False) -> Any:
        kind = shape.get("type")
        if "anyOf" in shape:
            return self.fit(value, _branch(value, shape["anyOf"]), label, in_millions)
        if kind == "integer":
            return whole_number(value, label, in_millions)
        if "enum" in shape:
            return spelled(value, shape["enum"])
        if kind == "string" and isinstance(value, str):
            return self._name(value)
        if kind == "array":
            return [self.fit(item, shape.get("items") or {}, label, in_millions) for item in as_list(value)]
        if kind == "object" and "properties" not in shape:
            return self._map(value, shape.get("additionalProperties") or {})
        if kind == "object" and isinstance(value, dict):
            return self._fields(value, shape)
        return value

    def pledge(self, given: Any, shapes: Mapping[str, Shape]) -> Any:
        if _is_nothing(given):
            return None
        if not isinstance(given, dict):
            return given
        kind = next((spelled(value, shapes) for key, value in given.items() if squash(key) == "type"), None)
        return self.fit(given, shapes[kind]) if isinstance(kind, str) and kind in shapes else given

    def _fields(self, given: dict[str, Any], shape: Shape) -> dict[str, Any]:
        """An empty value for a field that is not there, or null for one with a default, says nothing."""
        fields, required = shape["properties"], shape.get("required", ())
        in_millions = "million" in shape.get("description", "")
        fitted = {}
        for name, value in table_of([(spelled(key, fields), value) for key, value in given.items()]).items():
            if name not in fields:
                if value not in (None, "", [], {}):
                    fitted[name] = value
            elif value is not None or name in required or "anyOf" in fields[name]:
                fitted[name] = self.fit(value, fields[name], name, in_millions)
        return fitted

    def _map(self, given: Any, values: Shape) -> Any:
        """The portable schema writes a map as a list of `key` and `value`."""
        if isinstance(given, list) and all(
            isinstance(pair, dict) and pair.keys() == {"key", "value"} and isinstance(pair["key"], str)
            for pair in given
        ):
            given = table_of([(pair["key"], pair["value"]) for pair in given])
        return (
            {key: self.fit(value, values) for key, value in given.items()}
            if isinstance(given, dict)
            else given
        )

    def _name(self, word: str) -> str:
        """Text that the model leaves open may name something on the menu, or one of the components."""
        if (on_menu := spelled(word, self._choices)) in self._choices:
            return str(on_menu)
        return str(fold(word)) if fold(word) in self._components else word

    @cached_property
    def _choices(self) -> set[str]:
        fields = [allowed for item in self._view.get("menu", ()) for allowed in item["fields"].values()]
        return {name for allowed in fields for name in _choices_in(allowed) if isinstance(name, str)}

    @cached_property
    def _components(self) -> set[str]:
        return set(_words_in(self._view.get("content")))


def _branch(value: Any, choices: list[Shape]) -> Shape:
    """The one choice of a union that the value can be meant for, or no shape at all."""
    if value is None:
        return {}
    possible = [choice for choice in choices if choice.get("type") != "null"]
    if len(possible) > 1:
        possible = [choice for choice in possible if type(value) is _KINDS.get(choice.get("type", ""))]
    return possible[0] if len(possible) == 1 else {}
