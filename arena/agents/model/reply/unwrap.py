"""Sorting an object's keys into the move and what goes beside it, whatever wrappers a model has used."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from arena.agents.model.reply.loose_json import Broken, table_of, whole_value
from arena.agents.model.reply.shapes import Shape
from arena.agents.model.reply.spelling import spelled, squash
from arena.agents.player import Mistake
from arena.engine.validation import unknown

JsonObject = dict[str, Any]
Pairs = list[tuple[str, Any]]

_BESIDE = ("say", "to", "note")
# Squashed. A move is looked for under these keys and no others, so never in speech or in reasoning.
_WRAPPERS = {
    "move", "action", "answer", "finalanswer", "finalmove", "mymove", "response", "reply", "result",
    "output", "decision", "arguments", "args", "parameters", "input", "function", "functioncall",
    "toolcall", "toolcalls",
}  # fmt: skip
_REMARKS = {
    "reasoning", "reason", "thought", "thoughts", "thinking", "rationale", "explanation", "analysis",
    "justification", "strategy", "comment", "confidence",
}  # fmt: skip
_ARGUMENTS = ("arguments", "args", "parameters", "params", "fields")
_EMPTY: tuple[object, ...] = (None, "", [])
_TOOL_CALL_TYPES = ("function", "tool_use", "function_call", "tool_call")
_TOOL_CALL_KEYS = ("type", "name", "id")
_MOST_WRAPPERS = 4


class Parts(NamedTuple):
    """An answer's keys, with their values as the model wrote them."""

    move: JsonObject  # its `type` is one of the game's
    beside: JsonObject
    strangers: list[str]  # keys that belong to neither


class _Located(NamedTuple):
    type: str  # as the model spelled it
    inner: Pairs  # the rest of the object that names it
    outer: Pairs  # the rest of the objects around that one


def unwrap(table: JsonObject, shapes: Mapping[str, Shape], optional: Collection[str]) -> Parts | None:
    """None if the object is about something else. `optional` names further keys that go beside a move."""
    beside = (*_BESIDE, *optional)
    found = _locate(table, shapes, beside)
    if found is None:
        if any(squash(key) in ("say", "to", "move") for key in table):
            raise Mistake(
                "unreadable", 'Each answer needs a "move": an object with a "type" from the legal moves.'
            )
        return None
    if (name := spelled(found.type, shapes)) not in shapes:
        raise Mistake("unreadable", f"There is an {unknown('move', found.type, shapes)}")
    fields = {squash(field) for field in shapes[name]["properties"]}
    return _sorted_out(found._replace(type=name), fields, beside)


def _sorted_out(found: _Located, fields: set[str], beside_keys: Collection[str]) -> Parts:
    """A key counts on whichever level it was put."""
    given: Pairs = [("type", found.type)]
    beside: Pairs = []
    strangers: list[str] = []
    inner: Pairs = []
    for key, value in found.inner:
        holds_fields = key in _ARGUMENTS and key not in fields and isinstance(value, dict)
        inner += value.items() if holds_fields else [(key, value)]
    for is_inner, pairs in ((True, inner), (False, found.outer)):
        for key, value in pairs:
            word = squash(key)
            if word in beside_keys and not (is_inner and word in fields):
                beside += [(word, value)] if value not in _EMPTY else []
            elif word in fields or (is_inner and word not in _REMARKS):
                given.append((key, value))
            elif word not in _REMARKS and value not in _EMPTY:
                strangers.append(key)
    return Parts(table_of(given), table_of(beside), strangers)


def _locate(
    table: JsonObject, move_types: Collection[str], beside: Collection[str], depth: int = _MOST_WRAPPERS
) -> _Located | None:
    words = {key: squash(key) for key in table}
    if tags := [key for key in table if words[key] == "type" and table[key] not in _TOOL_CALL_TYPES]:
        kind = table_of([("type", table[key]) for key in tags])["type"]
        if not isinstance(kind, str):
            raise Broken('"type" must be the name of one move')
        return _Located(kind, _without(table, tags), [])
    if depth == 0:
        return None
    wrapped = {key: inside for key in table if words[key] in _WRAPPERS and (inside := _opened(table[key]))}
    moves = {
        key: move
        for key, inside in wrapped.items()
        if (move := _locate(inside, move_types, beside, depth - 1))
    }
    if len(moves) > 1:
        raise Broken("it holds more than one move")
    envelope = [key for key in table if words[key] in _TOOL_CALL_KEYS]
    for key, move in moves.items():
        return move._replace(outer=move.outer + _without(table, [key, *envelope]))
    # {"move": "offer", "ask": 5}, or {"name": "offer", "arguments": {"ask": 5}}
    for label in ("move", "name", "action"):
        for key, kind in table.items():
            if words[key] == label and isinstance(kind, str) and spelled(kind, move_types) in move_types:
                arguments = [pair for inside in wrapped.values() for pair in inside.items()]
                return _Located(kind, arguments + _without(table, [key, *wrapped, *envelope]), [])
    # {"offer": {"ask": 5}}
    named = [key for key in table if words[key] not in beside]
    if len(named) == 1 and spelled(named[0], move_types) in move_types and isinstance(table[named[0]], dict):
        return _Located(named[0], list(table[named[0]].items()), _without(table, named))
    return None


def _without(table: JsonObject, used: Collection[str]) -> Pairs:
    gone = set(used)
    return [(key, value) for key, value in table.items() if key not in gone]


def _opened(value: Any) -> JsonObject | None:
    """The object in a wrapper, also when it comes as a list of one or as a string of JSON."""
    if isinstance(value, str) and value.lstrip().startswith("{"):
        value = whole_value(value)
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    return value if isinstance(value, dict) else None
