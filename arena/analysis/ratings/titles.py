"""Naming a table by what sets it apart. A game that is not installed still gets a name."""

import json
from collections.abc import Collection
from contextlib import suppress
from typing import Any

from arena.analysis.summary import TableKey
from arena.engine.errors import InputError
from arena.registry import installed_game
from arena.support.text import count, one_line

_KINDS = {"blocks": "", "loose": "loose matches, not seat-balanced", "forks": "forks"}


def game_title(game_id: str) -> str:
    return game.title if (game := installed_game(game_id)) else game_id


def title(key: TableKey, all_keys: Collection[TableKey]) -> str:
    siblings = [other for other in all_keys if other.game == key.game]
    parts = [key.game, key.condition, count(key.seats, "seat"), " ".join(_notable_options(key, siblings))]
    if len({other.content for other in siblings}) > 1:
        parts.append(f"content {key.content[:6]}")
    if len({other.rules for other in siblings}) > 1:
        parts.append(f"rules version {key.rules}")
    parts += ["with copies" if key.copies else "", _KINDS[key.kind]]
    return one_line(" · ".join(filter(None, parts)))


def _notable_options(key: TableKey, siblings: Collection[TableKey]) -> list[str]:
    """List the options that are not the game's default, or that another of its tables sets otherwise."""
    others: list[dict[str, Any]] = [json.loads(other.options) for other in siblings]
    game = installed_game(key.game)
    unstored = game.options_model.ADDED_LATER if game else {}
    if game:
        with suppress(InputError):  # today's rules may not allow that many seats
            others.append(game.setup(key.seats).plain_options)
    own = json.loads(key.options)
    return [
        f"{name}={value if isinstance(value, str) else json.dumps(value)}"
        for name, value in (unstored | own).items()
        if any((unstored | other).get(name, ...) != value for other in others)
        and (name in own or own.get("talk") != "none")  # a silent table has no pledges, which needs no saying
    ]
