"""The shape of each of a game's moves and pledges, as JSON Schema with nothing left to look up."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from pydantic import BaseModel

from arena.engine.game import Game

Shape = dict[str, Any]


@cache
def move_shapes(game: Game) -> dict[str, Shape]:
    """By `type`. Shared: read them, never change them."""
    return _shapes(game.move_models)


@cache
def pledge_shapes(game: Game) -> dict[str, Shape]:
    return _shapes(game.pledge_models)


def _shapes(models: Mapping[str, type[BaseModel]]) -> dict[str, Shape]:
    schemas = {name: model.model_json_schema() for name, model in models.items()}
    return {name: _inlined(schema, schema.get("$defs", {})) for name, schema in schemas.items()}


def _inlined(shape: Any, definitions: dict[str, Shape]) -> Shape:
    """No `$ref`, `const` or `oneOf`. Where a model holds itself, the inner one may be anything."""
    if not isinstance(shape, dict):
        return {}
    if "$ref" in shape:
        name = shape["$ref"].rpartition("/")[2]
        others = {key: value for key, value in definitions.items() if key != name}
        return _inlined(definitions.get(name), others)
    plain = {key: value for key, value in shape.items() if key not in ("$defs", "const", "oneOf")}
    if "const" in shape:
        plain["enum"] = [shape["const"]]
    if "oneOf" in shape:
        plain["anyOf"] = shape["oneOf"]
    if "properties" in plain:
        plain["properties"] = {
            key: _inlined(inner, definitions) for key, inner in shape["properties"].items()
        }
    for key in ("anyOf", "prefixItems"):
        if key in plain:
            plain[key] = [_inlined(inner, definitions) for inner in plain[key]]
    for key in ("items", "additionalProperties"):
        if plain.get(key):
            plain[key] = _inlined(plain[key], definitions)
    return plain
