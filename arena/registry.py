"""The one place that names games. Everything particular to a game is found through its entry here."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pkgutil import resolve_name
from typing import Any, Literal

from arena.engine.errors import InputError
from arena.engine.game import Game
from arena.engine.validation import fold, unknown

ENTRY_POINT_GROUP = "boardroom_arena.games"

Part = Literal[
    "bots", "story", "prompt", "metrics", "terminal", "browser", "reference", "review", "bench", "words"
]


@dataclass(frozen=True)
class GameEntry:
    """Where a game's parts are, each as `module:name`, imported on first use.

    Only `rules` is needed: every other part has a plain stand-in that works for any game.
    """

    rules: str  # a Game
    bots: str | None = None  # a mapping of names to Bot
    story: str | None = None  # a mapping of event types to functions that tell them
    prompt: str | None = None  # how to lay the game out for a model
    metrics: str | None = None  # its negotiation metrics
    terminal: str | None = None  # how to draw it for a person, and ask for moves
    browser: str | None = None  # a Browser: its drawing and controls for web pages
    reference: str | None = None  # a Reference class, which values its positions for grades
    review: str | None = None  # its moves in words, and where a score came from
    bench: str | None = None  # the kinds of match that the bench draws positions from; built-in games only
    words: str | None = None  # what one seat may talk another into, for the bench


_BUILT_IN = {
    "boss": "arena.games.boss:ENTRY",
    "furnace": "arena.games.furnace:ENTRY",
}


def _installed() -> dict[str, Any]:
    from importlib.metadata import entry_points  # slow, and not needed for the built-in games

    return {point.name: point for point in entry_points(group=ENTRY_POINT_GROUP)}


def is_built_in(game_id: str) -> bool:
    return game_id in _BUILT_IN


def game_ids() -> list[str]:
    return list({**_BUILT_IN, **_installed()})


@cache
def _entry(game_id: str) -> GameEntry:
    if game_id in _BUILT_IN:
        entry: GameEntry = resolve_name(_BUILT_IN[game_id])
        return entry
    point = _installed().get(game_id)
    if point is None:
        raise InputError(unknown("game", game_id, game_ids()))
    try:
        found = point.load()
    except Exception as error:
        raise InputError(f"game {game_id!r} does not load ({error}); reinstall its package") from error
    return found if isinstance(found, GameEntry) else GameEntry(rules=point.value)


@cache
def find_game(game_id: str) -> Game:
    game: Game = resolve_name(_entry(fold(game_id)).rules)
    return game


def installed_game(game_id: str) -> Game | None:
    """For readers of transcripts, which can be studied without their game."""
    with suppress(InputError):
        return find_game(game_id)
    return None


@cache
def game_part(game_id: str, part: Part) -> Any:
    """That part of a game, or None if the game has none or is not installed."""
    path = installed_game(game_id) and getattr(_entry(fold(game_id)), part)
    return resolve_name(path) if path else None
