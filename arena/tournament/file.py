"""Reading a tournament file into checked tables: one for each game under each condition."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from arena.agents.roster import describe
from arena.agents.settings import PlayerSettings, parse_player
from arena.engine.chance import SEED_LIMIT
from arena.engine.datafile import read_table
from arena.engine.errors import InputError
from arena.engine.game import Game
from arena.engine.setup import Setup
from arena.engine.validation import AnyCase, UserModel, Whole, brief, fold, fold_keys, unknown, validated
from arena.record.format import Record
from arena.record.plan import PlannedMatch
from arena.registry import find_game, game_ids
from arena.running.runner import OUTSIDE
from arena.support.text import quoted

MAX_MATCHES = 200_000
MAX_PLAYERS = 500


def _one_or_more(names: Any) -> Any:
    return [names] if isinstance(names, str) else names


def _by_name(players: Any) -> Any:
    """A list of `SPEC` or `NAME=SPEC`, as on the command line, is read too."""
    if not isinstance(players, list | tuple) or not all(isinstance(text, str) for text in players):
        return players
    named = {player.name: player.spec for player in map(parse_player, players)}
    if len(named) < len(players):
        raise ValueError("two have the same name; write each as NAME=SPEC")
    return named


def _dollars(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError(f"should be a number of dollars, not {str(value).lower()}")
    return value


class _Condition(UserModel):
    options: dict[str, Any] = Field(default_factory=dict)
    players: dict[str, dict[str, Any]] = Field(default_factory=dict)


class _Seats(UserModel):
    seats: Whole


class TournamentKeys(UserModel):
    """The file's keys as they were written. docs/tournaments.md explains each."""

    games: Annotated[list[str], BeforeValidator(_one_or_more), Field(min_length=1)]
    players: Annotated[dict[str, Any], BeforeValidator(_by_name), Field(min_length=1, max_length=MAX_PLAYERS)]
    seats: Any = None
    blocks: Whole = Field(10, ge=1, le=MAX_MATCHES)
    seed: Whole | None = Field(None, ge=0, lt=SEED_LIMIT)
    fresh_seeds: bool = False
    concurrency: Whole = Field(64, ge=1, le=10_000)
    budget: Annotated[float | None, BeforeValidator(_dollars)] = Field(None, ge=0)
    options: dict[str, Any] = Field(default_factory=dict)
    conditions: dict[str, _Condition] = Field(default_factory=dict, max_length=100)
    newcomers_meet: Annotated[Literal["everyone", "bots"], AnyCase] = "everyone"
    clock_seconds: float | None = Field(None, gt=0, le=86_400)
    join_seconds: float | None = Field(None, ge=0, le=86_400)
    forfeit_after: Whole = Field(3, ge=1)
    trusted: Annotated[list[str], BeforeValidator(_one_or_more)] = Field(default_factory=list)


@dataclass(frozen=True)
class Lineup:
    """One game under one condition, and everyone who may sit down to it."""

    setup: Setup
    players: dict[str, PlayerSettings]
    described: dict[str, Record]


@dataclass(frozen=True)
class Tournament:
    source: str  # what error messages call the file
    keys: TournamentKeys
    tables: dict[str, dict[str, Lineup]]  # by game, then by condition, which is "" if there are none

    def seated(self, match: PlannedMatch) -> list[PlayerSettings]:
        players = self.tables[match.game][match.condition].players
        return [players[name] for name in match.players]

    def needing_fresh_seeds(self, table: Lineup) -> set[str]:
        """Those who could use in one match of a block what they saw in another."""
        outside = {name for name, player in table.players.items() if player.kind in OUTSIDE}
        return outside.difference(self.keys.trusted)

    def entrants(self, matches: Iterable[PlannedMatch]) -> list[tuple[str, PlayerSettings]]:
        """Each game and player that these matches need, once for each condition."""
        needed = {(match.game, match.condition, name): None for match in matches for name in match.players}
        return [(game, self.tables[game][condition].players[name]) for game, condition, name in needed]


def load_tournament(file: str | Path | Mapping[str, Any]) -> Tournament:
    """Paths in a file are relative to the file, and those in a mapping to the working folder."""
    if isinstance(file, Mapping):
        source, base, data = "the tournament", Path.cwd(), file
    else:
        source, base, data = str(file), Path(file).absolute().parent, read_table(Path(file))
    try:
        _refuse_misplaced_keys(data)
        keys = validated(TournamentKeys, data, "")
        return Tournament(source, keys, _tables(keys, base))
    except InputError as error:
        raise InputError(f"{source}: {str(error).removeprefix(': ')}") from None


def _refuse_misplaced_keys(data: Mapping[str, Any]) -> None:
    """In TOML, `budget = 5` added at the end of the file belongs to the last table."""
    for title, table in data.items():
        for key, value in table.items() if fold(title) == "players" and isinstance(table, Mapping) else ():
            if fold(key) in TournamentKeys.model_fields and isinstance(value, int | float | list):
                raise InputError(f"{key} stands under [players]; move it above the first [table]")


def _tables(keys: TournamentKeys, base: Path) -> dict[str, dict[str, Lineup]]:
    games = [find_game(name) for name in keys.games]
    if len({game.id for game in games}) < len(games):
        raise InputError("games: a game is named twice; keep one")
    _check_condition_names(list(keys.conditions))
    conditions = keys.conditions or {"": _Condition()}
    seats = {game.id: _seats(keys.seats, game) for game in games}
    matches = keys.blocks * sum(seats.values()) * len(conditions)
    players = _players(keys.players, base)
    for name in set(keys.trusted) - {name for name, player in players.items() if player.kind == "remote"}:
        raise InputError(f"trusted: {brief(name)} is not the name of a remote player; remove it")
    tables: dict[str, dict[str, Lineup]] = {game.id: {} for game in games}
    for name, condition in conditions.items():
        place = f"conditions.{name}." if name else ""
        seated = _under(condition, players, base, place)
        for game in games:
            options = _options(keys.options, game, base, "options")
            setup = game.setup(seats[game.id], options)
            if changes := _options(condition.options, game, base, f"{place}options"):
                try:
                    setup = game.setup(seats[game.id], options | changes)
                except InputError as error:
                    raise InputError(f"{place}options: {error}") from None
            described = {who: _described(player, game) for who, player in seated.items()}
            tables[game.id][name] = Lineup(setup, seated, described)
    if matches > MAX_MATCHES:
        raise InputError(
            f"blocks: that makes {matches:,} matches, and the limit is {MAX_MATCHES:,}; lower it"
        )
    return tables


def _check_condition_names(names: list[str]) -> None:
    for name in names:
        if not re.fullmatch(r"\w[\w -]{0,39}", name):
            raise InputError(
                f"conditions: {brief(name)} goes into file names; use up to 40 letters, digits, _ and -"
            )
    if len({name.casefold() for name in names}) < len(names):
        raise InputError("conditions: two names differ only in letter case; rename one")


def _by_game(table: Mapping[str, Any], place: str) -> dict[str, Any]:
    """Games that are installed but not played may stay in the file."""
    known = game_ids()
    for name in table:
        if fold(name) not in known:
            raise InputError(f"{place}: {unknown('game', name, known)}")
    return _folded(table, place)


def _folded(table: Mapping[str, Any], place: str) -> dict[str, Any]:
    try:
        return fold_keys(table)
    except ValueError as error:
        raise InputError(f"{place}: {error}") from None


def _seats(given: object, game: Game) -> int:
    if isinstance(given, Mapping):
        given = _by_game(given, "seats").get(game.id)
    if given is None:
        return game.usual_seats
    seats = validated(_Seats, {"seats": given}, game.id).seats
    if seats not in game.seat_counts:
        allowed = ", ".join(map(str, game.seat_counts))
        raise InputError(f"seats: {game.id} cannot be played with {brief(seats)}; choose from {allowed}")
    return seats


def _options(table: Mapping[str, Any], game: Game, base: Path, place: str) -> dict[str, Any]:
    """A plain key is for every game, and a table for the game that it is named after."""
    shared = {key: value for key, value in table.items() if not isinstance(value, Mapping)}
    own = _by_game({key: value for key, value in table.items() if key not in shared}, place)
    options = _folded(shared, place) | _folded(own.get(game.id, {}), f"{place}.{game.id}")
    if isinstance(content := options.get("content"), str):
        options["content"] = _beside(base, content)
    return options


def _players(table: Mapping[str, Any], base: Path) -> dict[str, PlayerSettings]:
    players: dict[str, PlayerSettings] = {}
    for name, given in table.items():
        place = f"players.{brief(name)[1:-1]}"
        if not isinstance(given, str | Mapping):
            raise InputError(f'{place}: should be a spec, such as "fair", or a table, not {brief(given)}')
        settings = {"spec": given} if isinstance(given, str) else _folded(given, place)
        if rest := next((key for key in settings if str(key)[:1].isdigit()), None):
            raise InputError(f"{place}: put a name with a dot in quotes, as in {quoted(f'{name}.{rest}')}")
        if settings.get("name", name) != name:
            raise InputError(f"{place}: the key is the player's name; remove `name`")
        player = _located(validated(PlayerSettings, settings | {"name": name}, place), base)
        if not name.strip() or player.name in players:
            raise InputError(f"{place}: every player needs a name of its own; rename this one")
        players[player.name] = player
    return players


def _under(
    condition: _Condition, players: dict[str, PlayerSettings], base: Path, place: str
) -> dict[str, PlayerSettings]:
    changed = dict(players)
    for written, changes in condition.players.items():
        alike = [name for name in players if name.casefold() == written.casefold()]
        name = alike[0] if len(alike) == 1 else written
        if name not in players:
            raise InputError(f"{place}players: {unknown('player', name, players)}")
        where, player = f"{place}players.{name}", players[name]
        table = {"spec": player.spec, **player.given(), **_folded(changes, where), "name": name}
        changed[name] = _located(validated(PlayerSettings, table, where), base)
    return changed


def _located(player: PlayerSettings, base: Path) -> PlayerSettings:
    moved = {"prompts": _beside(base, player.prompts)} if player.prompts else {}
    if player.kind == "file":
        moved["spec"] = _beside(base, player.spec)
    return player.model_copy(update=moved)


def _beside(base: Path, path: str) -> str:
    """Either kind of slash will do, since files travel between systems."""
    return os.path.normpath(base / os.path.expanduser(path.replace("\\", "/")))  # noqa: PTH111


def _described(player: PlayerSettings, game: Game) -> Record:
    try:
        return describe(player, game)
    except InputError as error:
        reason = str(error).removeprefix(f"player {player.name!r}: ")
        raise InputError(f"players.{player.name}: {reason}") from None
