"""A seat's legal moves and their allowed values.

A menu never leaves out a legal move, but it may allow a combination that `State.check` refuses.
Allowed values are written in a small part of JSON Schema, so that forms, prompts and
constrained decoding can all read them. One move type may have several entries.
"""

from collections.abc import Iterable
from typing import Any, TypedDict

Allowed = dict[str, Any]


class MenuEntry(TypedDict):
    type: str
    fields: dict[str, Allowed]


Menu = list[MenuEntry]


def entry(move_type: str, /, **fields: Allowed) -> MenuEntry:
    return {"type": move_type, "fields": fields}


def one_of(values: Iterable[str | int | None]) -> Allowed:
    return {"enum": list(values)}


def between(low: int, high: int) -> Allowed:
    return {"type": "integer", "minimum": low, "maximum": high}


def list_of(items: Allowed, fewest: int, most: int) -> Allowed:
    if most == 0:
        return {"type": "array", "maxItems": 0}
    return {"type": "array", "items": items, "minItems": fewest, "maxItems": most}


def subset_of(values: Iterable[str | int]) -> Allowed:
    items = one_of(values)
    return {**list_of(items, 0, len(items["enum"])), "uniqueItems": True}


def object_of(**fields: Allowed) -> Allowed:
    return {"type": "object", "properties": fields}


def either(choices: Iterable[Allowed]) -> Allowed:
    return {"anyOf": list(choices)}


def move_types(menu: Menu) -> list[str]:
    return list({item["type"]: None for item in menu})


def listed_values(allowed: Allowed) -> list[str]:
    """The names that a list may hold."""
    return list(allowed.get("items", {}).get("enum", ()))


def offers(menu: Menu, move: dict[str, Any]) -> bool:
    """Whether `move` stays within the allowed values of some entry."""
    return any(item["type"] == move["type"] and allows(object_of(**item["fields"]), move) for item in menu)


def allows(allowed: Allowed, value: Any) -> bool:
    if "anyOf" in allowed:
        return any(allows(choice, value) for choice in allowed["anyOf"])
    if "enum" in allowed:
        return value in allowed["enum"]
    if allowed["type"] == "integer":
        return bool(allowed["minimum"] <= value <= allowed["maximum"])
    if allowed["type"] == "object":
        return all(allows(inner, value[name]) for name, inner in allowed["properties"].items())
    fits = allowed.get("minItems", 0) <= len(value) <= allowed["maxItems"]
    return fits and all(allows(allowed["items"], item) for item in value)


def in_words(allowed: Allowed) -> str:
    """Put a choice, or a range of numbers, in words."""
    if "enum" in allowed:
        return f"one of {', '.join('null' if each is None else str(each) for each in allowed['enum'])}"
    return f"from {allowed['minimum']} to {allowed['maximum']}"


def only_move(menu: Menu) -> dict[str, Any] | None:
    """The move that a menu leaves no choice about, if it is such a menu."""
    if len(menu) != 1:
        return None
    move: dict[str, Any] = {"type": menu[0]["type"]}
    for name, allowed in menu[0]["fields"].items():
        if allowed.get("maxItems") == 0:
            move[name] = []
        elif len(allowed.get("enum", ())) == 1:
            move[name] = allowed["enum"][0]
        else:
            return None
    return move
