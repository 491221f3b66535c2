"""A menu as a model reads it: each legal move as JSON, with its allowed values in angle brackets."""

import json
from inspect import getdoc

from arena.engine.game import Game
from arena.engine.menu import Allowed, Menu

_as_json = json.JSONEncoder(ensure_ascii=False).encode


def about_move(game: Game, move_type: str) -> str:
    model = game.move_models[move_type]
    return " ".join((getdoc(model) or "").split()) if model.__doc__ else ""


def menu_in_words(menu: Menu) -> str:
    """The rules say what each move does, so only its form is given."""
    forms = ({"properties": {"type": {"enum": [item["type"]]}, **item["fields"]}} for item in menu)
    return "\n".join(f"  {_in_words(form)}" for form in forms)


def _values(allowed: Allowed) -> list[str]:
    return [_as_json(value) for value in allowed["enum"]]


def _range(low: int, high: int) -> str:
    return str(low) if low == high else f"{low} to {high}"


def _in_words(allowed: Allowed) -> str:
    if "anyOf" in allowed:
        return _choice([_in_words(choice) for choice in allowed["anyOf"]])
    if "enum" in allowed:
        return _choice(_values(allowed))
    if "properties" in allowed:
        fields = (f'"{name}": {_in_words(each)}' for name, each in allowed["properties"].items())
        return f"{{{', '.join(fields)}}}"
    if "maxItems" in allowed:
        return _list(allowed)
    if "minimum" in allowed and "maximum" in allowed:
        low, high = allowed["minimum"], allowed["maximum"]
        return str(low) if low == high else f"<{_range(low, high)}>"
    return f"<{allowed.get('type', 'any value')}>"


def _choice(forms: list[str]) -> str:
    return forms[0] if len(forms) == 1 else f"<{' or '.join(forms)}>"


def _list(allowed: Allowed) -> str:
    most = allowed["maxItems"]
    if most == 0:
        return "[]"
    items, length = allowed["items"], _range(allowed.get("minItems", 0), most)
    if "enum" in items:
        repeats = "" if allowed.get("uniqueItems") or most == 1 else "; may repeat"
        return f"[<{length} of {', '.join(_values(items))}{repeats}>]"
    forms = [_in_words(choice) for choice in items.get("anyOf", [items])]
    return f"[<{length} of:" + "".join(f"\n    {form}" for form in forms) + ">]"
