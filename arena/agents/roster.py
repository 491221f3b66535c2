"""From a player's settings to something that can hold a seat."""

from importlib import import_module
from pathlib import PureWindowsPath
from typing import Any, Protocol, cast

from arena.agents.player import Player
from arena.agents.services import Services
from arena.agents.settings import NEWEST_EDITION, OPERATION, PlayerSettings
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


def describe(settings: PlayerSettings, game: Game) -> Record:
    """The player as a transcript names it."""
    given = settings.given()
    # The first edition goes unnamed, as it did before there were others, so its players keep their identity.
    if settings.kind == "model" and (edition := given.pop("edition", NEWEST_EDITION)) > 1:
        given["edition"] = edition
    versions = _kind(settings).versions(settings, game) if settings.kind in _KINDS else {}
    seated = {"name": settings.name, "spec": settings.spec, "settings": given, **versions}
    return {**seated, "identity": identity_of(seated)}


def identity_of(seated: Record) -> str:
    """A prompt folder or a Python file counts by what it holds, which its version says, not by its place."""
    spec = PureWindowsPath(seated["spec"]).name if kind_of(seated["spec"]) == "file" else seated["spec"]
    rated = {key: value for key, value in seated["settings"].items() if key not in {*OPERATION, "prompts"}}
    return fingerprint([spec, rated, {key: seated[key] for key in ("version", "prompts") if key in seated}])
