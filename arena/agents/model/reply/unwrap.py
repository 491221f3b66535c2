"""Finding the move in an object, under whichever wrappers a model has put around it."""

from collections.abc import Collection
from typing import Any, NamedTuple

from arena.agents.model.reply.coerce import spelled, squash
from arena.agents.model.reply.extract import values_in
from arena.agents.model.reply.loose_json import Broken, table_of

Table = dict[str, Any]
Pairs = list[tuple[str, Any]]

BESIDE = ("say", "to", "note")
# Squashed. A move is looked for under these keys and no others, so never in speech or in reasoning.
_WRAPPERS = {
    "move", "action", "answer", "finalanswer", "finalmove", "mymove", "response", "reply", "result",
    "output", "decision", "arguments", "args", "parameters", "input", "function", "functioncall",
    "toolcall", "toolcalls",
}  # fmt: skip
_TOOL_CALL_TYPES = ("function", "tool_use", "function_call", "tool_call")
_TOOL_CALL_KEYS = ("type", "name", "id")
_MOST_WRAPPERS = 4


class Unwrapped(NamedTuple):
    type: str  # as the model spelled it
    inner: Pairs  # the rest of the object that names it
    outer: Pairs  # the rest of the objects around that one


def unwrap(table: Table, move_types: Collection[str], depth: int = _MOST_WRAPPERS) -> Unwrapped | None:
    """None if the object is about something else."""
    words = {key: squash(key) for key in table}
    if tags := [key for key in table if words[key] == "type" and table[key] not in _TOOL_CALL_TYPES]:
        kind = table_of([("type", table[key]) for key in tags])["type"]
        if not isinstance(kind, str):
            raise Broken('"type" must be the name of one move')
        return Unwrapped(kind, _without(table, tags), [])
    if depth == 0:
        return None
    wrapped = {key: inside for key in table if words[key] in _WRAPPERS and (inside := _opened(table[key]))}
    moves = {key: move for key, inside in wrapped.items() if (move := unwrap(inside, move_types, depth - 1))}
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
                return Unwrapped(kind, arguments + _without(table, [key, *wrapped, *envelope]), [])
    # {"offer": {"ask": 5}}
    named = [key for key in table if words[key] not in BESIDE]
    if len(named) == 1 and spelled(named[0], move_types) in move_types and isinstance(table[named[0]], dict):
        return Unwrapped(named[0], list(table[named[0]].items()), _without(table, named))
    return None


def _without(table: Table, used: Collection[str]) -> Pairs:
    gone = set(used)
    return [(key, value) for key, value in table.items() if key not in gone]


def _opened(value: Any) -> Table | None:
    """The object in a wrapper, also when it comes as a list of one or as a string of JSON."""
    if isinstance(value, str) and value.lstrip().startswith("{"):
        value = [found.value for found in values_in(value) if found.meant]
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    return value if isinstance(value, dict) else None
