"""What the host brings from outside any request, and the little that a request may name by itself."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pydantic import Field

from arena.agents.settings import PlayerSettings, parse_player, stored_player
from arena.engine.datafile import read_table
from arena.engine.errors import InputError
from arena.engine.setup import Setup
from arena.engine.validation import UserModel, brief, fold, fold_keys, validated
from arena.program import PROGRAM
from arena.record.format import Record
from arena.registry import find_game

# Some providers put a model's name in a URL, so it may hold nothing that steers one.
_PLAIN_MODEL = re.compile(r"[a-z0-9_-]+(/[A-Za-z0-9_@][A-Za-z0-9_.:@+-]*){1,4}")


class _ConfigFile(UserModel):
    players: dict[str, Any] = Field(default_factory=dict)
    options: dict[str, dict[str, Any]] = Field(default_factory=dict)


@dataclass(frozen=True)
class HostConfig:
    """The host's named players, and each game's standing options."""

    players: Mapping[str, PlayerSettings] = field(default_factory=dict)
    options: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)

    def requested_player(self, text: str) -> PlayerSettings:
        """A player of the host's, a bot, a person, a program, or a plain `provider/model`."""
        if text.strip() in self.players:
            return self.players[text.strip()]
        player = parse_player(text)
        if player.kind == "file" or (player.kind == "model" and not _PLAIN_MODEL.fullmatch(player.spec)):
            raise InputError(
                f"a request cannot name a file, a path or a URL, as {brief(player.spec)} does; "
                f"give that player to `{PROGRAM} serve` with -p or --config, and ask for it by name"
            )
        return player

    def seated_again(self, seated: Record) -> PlayerSettings:
        """The player that a transcript names. A file, URL or key variable counts only from the host."""
        own = self.players.get(seated["name"])
        if own and own.spec == seated["spec"]:
            return own
        player = stored_player(seated)
        if player.needs_trust():
            raise InputError(
                f"{brief(player.name)} is no longer one of this server's players; "
                "start the server with it again, or hand its seat to a bot"
            )
        return self.requested_player(f"{player.name}={player.spec}").changed(player.given())

    def setup(self, game_id: str, seats: int, requested: Mapping[str, Any]) -> Setup:
        if any(fold(name) == "content" for name in requested):
            raise InputError("a request cannot name a content file; put it in the file given to --config")
        game = find_game(game_id)
        given = {fold(name): value for name, value in requested.items()}
        return game.setup(seats, {**self.options.get(game.id, {}), **given})


def read_host_config(path: Path | None, players: Sequence[PlayerSettings]) -> HostConfig:
    """From a file with `[players]` and `[options.GAME]` as a tournament's, and from the command line."""
    named = {player.name: player for player in players}
    if path is None:
        return HostConfig(named)
    file, folder = validated(_ConfigFile, read_table(path), str(path)), path.parent
    try:
        listed = [listed_player(name, entry, folder) for name, entry in file.players.items()]
        options = {find_game(game).id: located_options(own, folder) for game, own in file.options.items()}
        config = HostConfig({**{player.name: player for player in listed}, **named}, options)
        for game in map(find_game, options):
            config.setup(game.id, game.seat_counts[0], {})  # so that a bad option is refused at the start
    except (InputError, ValueError) as error:
        raise InputError(f"{path}: {error}") from None
    return config


def listed_player(name: str, entry: object, folder: Path) -> PlayerSettings:
    table = fold_keys(entry) if isinstance(entry, dict) else {"spec": entry}
    player = validated(PlayerSettings, {**table, "name": name}, f"player {brief(name)}")
    paths = {"spec": player.spec if player.kind == "file" else None, "prompts": player.prompts}
    return player.changed({key: str(folder / value) for key, value in paths.items() if value})


def located_options(table: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """A file's game options, with a content file found beside it."""
    options = fold_keys(table)
    if isinstance(options.get("content"), str):
        options["content"] = str(folder / options["content"])
    return options
