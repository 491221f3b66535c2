"""The JSON Schemas that hold a reply to the shape of an answer. The order of their keys matters."""

from collections.abc import Collection
from functools import cache, lru_cache
from itertools import islice, permutations
from typing import Any, get_args

from msgspec.json import decode, encode

from arena.agents.model.prompt.layout import layout_of
from arena.agents.model.reply.shapes import Shape, move_shapes, pledge_shapes
from arena.engine.answer import Wait
from arena.engine.game import Game
from arena.engine.menu import Allowed, list_of, one_of
from arena.engine.state import View

# Below the rules' own limits: a small model fills all the room that it is given.
NARROWED_SPEECH = 300
NARROWED_NOTE = 400
_NULL = {"type": "null"}
_WAIT = {"anyOf": [_NULL, {"type": "string", "enum": list(get_args(Wait))}]}
_MOST_SPELLED_OUT = 100  # lists without repeats; any order of up to 4 values


def reply_schema(game: Game, mode: str, view: View) -> Shape | None:
    """What the server is asked to hold a reply to, in this output mode."""
    layout, setup = layout_of(game), game.setup_of(view)
    offered = layout.offered_fields(game, setup)
    if mode == "narrowed":
        return narrowed_schema(game, view, offered)
    return portable_schema(game, offered, layout.switched_off(setup)) if mode == "schema" else None


def closed(properties: dict[str, Shape]) -> Shape:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def _tagged(types: list[str], fields: dict[str, Shape]) -> Shape:
    """The tag comes first, so that a model picks its move before the move's values."""
    return closed({"type": {"type": "string", "enum": types}, **fields})


def _fields(shape: Shape, enums: bool = True) -> dict[str, Shape]:
    return {name: _portable(inner, enums) for name, inner in shape["properties"].items() if name != "type"}


def pledge_choices(game: Game) -> list[Shape]:
    return [_tagged([name], _fields(shape)) for name, shape in pledge_shapes(game).items()]


def _move_choices(game: Game, left_out: Collection[str]) -> list[Shape]:
    """One choice serves all the moves that have the same fields, since every call pays for the schema."""
    groups: dict[bytes, list[str]] = {}
    for name, shape in move_shapes(game).items():
        if name not in left_out:
            groups.setdefault(encode(_fields(shape, enums=False)), []).append(name)
    return [_tagged(types, decode(fields)) for fields, types in groups.items()]


def _any_pledge(game: Game) -> Shape:
    """One object for every pledge, in which a field that only other pledges have is null."""
    every = [_fields(shape, enums=False) for shape in pledge_shapes(game).values()]
    merged = {}
    for name in dict.fromkeys(name for fields in every for name in fields):
        shapes = [fields.get(name, _NULL) for fields in every]
        choices = [*{encode(each): each for one in shapes for each in one.get("anyOf", [one])}.values()]
        merged[name] = choices[0] if len(choices) == 1 else {"anyOf": choices}
    return _tagged(list(pledge_shapes(game)), merged)


@cache
def portable_schema(
    game: Game, optional: tuple[str, ...] = (), left_out: frozenset[str] = frozenset()
) -> dict[str, Any]:
    """One for the whole game, in the keywords that every hosted API takes. Shared: never change it.

    `optional` names which of `pledge` and `wait` it has, and `left_out` the moves that it lacks.
    """
    moves = _move_choices(game, left_out)
    every: dict[str, Shape] = {"pledge": {"anyOf": [_NULL, _any_pledge(game)]}, "wait": _WAIT}
    more = {name: every[name] for name in optional}
    text = {"type": "string"}
    seats = {"type": "array", "items": {"type": "integer"}}
    return closed({"move": {"anyOf": moves}, "say": text, "to": seats, **more, "note": text})


def _portable(shape: Shape, enums: bool) -> Shape:
    """Without `enums`, it leaves the lists of allowed words to the prompt, where they can be shorter."""
    kind = shape.get("type", "string")
    if "anyOf" in shape:
        return {"anyOf": [_portable(choice, enums) for choice in shape["anyOf"]]}
    if "enum" in shape and (enums or "type" not in shape):
        return {key: shape[key] for key in ("type", "enum") if key in shape}
    if "properties" in shape:
        return closed({name: _portable(inner, enums) for name, inner in shape["properties"].items()})
    if kind == "object":
        value = _portable(shape.get("additionalProperties") or {}, enums)
        return {"type": "array", "items": closed({"key": {"type": "string"}, "value": value})}
    if kind == "array":
        places = [_portable(item, enums) for item in shape.get("prefixItems") or [shape.get("items") or {}]]
        kinds = [item for index, item in enumerate(places) if item not in places[:index]]
        return {"type": "array", "items": kinds[0] if len(kinds) == 1 else {"anyOf": kinds}}
    return {"type": kind}


def narrowed_schema(game: Game, view: View, optional: tuple[str, ...] = ()) -> dict[str, Any]:
    """This decision's legal moves and values, for a server that decodes under a grammar.

    Every legal move fits it, though a list whose order means nothing may fit in one order only.
    """
    layout = layout_of(game)
    moves = [_narrowed_entry(game, "move", encode(item)) for item in layout.tightened(game, view)]
    more: dict[str, Shape] = {}
    if "pledge" in optional:
        pledges = [_narrowed_entry(game, "pledge", encode(item)) for item in view["pledge_menu"]]
        more["pledge"] = {"anyOf": [_NULL, *pledges]}
    if "wait" in optional:
        more["wait"] = _WAIT if layout.can_wait(game, view) else _NULL
    talk = view["options"]["talk"]
    listeners = [seat for seat in range(view["seats"]) if seat != view["seat"] and talk == "private"]
    return closed(
        {
            "move": {"anyOf": moves},
            "say": {"enum": [""]} if talk == "none" else {"type": "string", "maxLength": NARROWED_SPEECH},
            "to": _narrowed(list_of(one_of(listeners), 0, len(listeners))),
            **more,
            "note": {"type": "string", "maxLength": NARROWED_NOTE},
        }
    )


@lru_cache(maxsize=1024)
def _narrowed_entry(game: Game, what: str, menu_entry: bytes) -> Shape:
    """The entry comes as JSON, which can be a key: the same few come up again and again."""
    item = decode(menu_entry)
    narrowed = {name: _narrowed(allowed) for name, allowed in item["fields"].items()}
    shapes = move_shapes(game) if what == "move" else pledge_shapes(game)
    return _tagged([item["type"]], {**_fields(shapes[item["type"]]), **narrowed})


def _narrowed(allowed: Allowed) -> Shape:
    if "anyOf" in allowed:
        return {"anyOf": [_narrowed(choice) for choice in allowed["anyOf"]]}
    if "properties" in allowed:
        return closed({name: _narrowed(inner) for name, inner in allowed["properties"].items()})
    if allowed.get("maxItems") == 0:
        return {"enum": [[]]}  # llama.cpp ignores the length of an array that has no `items`
    if "prefixItems" in allowed:
        return {**allowed, "prefixItems": [_narrowed(item) for item in allowed["prefixItems"]]}
    if "items" not in allowed:
        return allowed
    if allowed.get("uniqueItems") and (values := allowed["items"].get("enum")):
        # No grammar enforces `uniqueItems`, and some servers refuse it.
        sizes = range(allowed.get("minItems", 0), min(allowed["maxItems"], len(values)) + 1)
        every = (list(chosen) for size in sizes for chosen in permutations(values, size))
        if len(lists := list(islice(every, _MOST_SPELLED_OUT + 1))) <= _MOST_SPELLED_OUT:
            return {"enum": lists}
    bounds: Shape = {key: allowed[key] for key in ("minItems", "maxItems") if key in allowed}
    return {"type": "array", "items": _narrowed(allowed["items"]), **bounds}
