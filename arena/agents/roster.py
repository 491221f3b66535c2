"""From a player's settings to something that can hold a seat."""

from collections.abc import Mapping
from importlib import import_module
from pathlib import PureWindowsPath
from typing import Any, Protocol, cast

from arena.agents.player import Player
from arena.agents.services import Services
from arena.agents.settings import OPERATION, PlayerSettings
from arena.engine.errors import InputError
from arena.engine.game import Game
from arena.engine.setup import fingerprint
from arena.program import PROGRAM
from arena.record.format import Record
from arena.record.seated import kind_of

# Loaded on first use, so that a game of bots never imports an HTTP client.
_KINDS = {
    "bot": "arena.agents.scripted",
    "model": "arena.agents.model.player",
    "file": "arena.agents.custom.player",
}


class _Kind(Protocol):
    def make_player(self, settings: PlayerSettings, game: Game, services: Services) -> Player:
        """Raises `InputError` for anything that can be known to be wrong without a paid call."""

    def versions(self, settings: PlayerSettings, game: Game) -> dict[str, Any]:
        """What identifies the player beyond its settings: a bot's `version`, a hash of its `prompts`."""


def _kind(settings: PlayerSettings) -> _Kind:
    return cast(_Kind, import_module(_KINDS[settings.kind]))


def make_player(settings: PlayerSettings, game: Game, services: Services) -> Player:
    if settings.kind in _KINDS:
        return _kind(settings).make_player(settings, game, services)
    if services.outside is None:
        raise InputError(f"a {settings.kind} player cannot be seated here; use `{PROGRAM} serve`")
    return services.outside(settings)


def describe(settings: PlayerSettings, game: Game, begun: Mapping[str, Any] | None = None) -> Record:
    """The player as a transcript names it. `begun` is how a run that is going on has named it so far."""
    versions = _kind(settings).versions(settings, game) if settings.kind in _KINDS else {}
    seated = {"name": settings.name, "spec": settings.spec, "settings": settings.given(), **versions}
    return carried_over(begun or {}, {**seated, "identity": identity_of(seated)})


def carried_over(was: Mapping[str, Any], now: Record) -> Record:
    """`now`, with the identity of `was` if an upgrade of the built-in prompts is all that parts them.

    So a run keeps its stored replies and its one rating. `first_prompts` says what it began under.
    """
    if "prompts" not in was or "prompts" not in now or was["identity"] == now["identity"]:
        return now
    edition = {key: value for key, value in was["settings"].items() if key == "edition"}
    first = was.get("first_prompts", was["prompts"])
    same = {**now, "settings": now["settings"] | edition, "first_prompts": first, "identity": was["identity"]}
    own = now.get("own_prompts")  # formats 1 and 2 stored no hash of the user's templates alone
    same_folder = ("prompts" in was["settings"]) == bool(own) and was.get("own_prompts", own) == own
    return same if same_folder and identity_of(same) == was["identity"] else now


def is_unchanged(was: Mapping[str, Any], now: Mapping[str, Any]) -> bool:
    """Whether a seat can go on from one description to the other with no `seat_change`."""
    return all(was.get(key) == now.get(key) for key in ("name", "identity", "prompts"))


def identity_of(seated: Record) -> str:
    """A prompt folder or a Python file counts by what it holds, which its version says, not by its place."""
    spec = PureWindowsPath(seated["spec"]).name if kind_of(seated["spec"]) == "file" else seated["spec"]
    rated = {key: value for key, value in seated["settings"].items() if key not in {*OPERATION, "prompts"}}
    versions = {key: seated[key] for key in ("version", "prompts") if key in seated}
    if "first_prompts" in seated:
        versions["prompts"] = seated["first_prompts"]
    return fingerprint([spec, rated, versions])
