"""Reading a study's file. All that is wrong with it is found before anyone is admitted."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, StrictFloat, StringConstraints

from arena.agents.roster import describe, make_player
from arena.agents.services import Services
from arena.agents.settings import OPERATION, PlayerSettings
from arena.engine.chance import SEED_LIMIT
from arena.engine.datafile import read_table
from arena.engine.errors import InputError
from arena.engine.setup import Setup, fingerprint
from arena.engine.validation import UserModel, Whole, brief, fold, validated
from arena.registry import find_game
from arena.seats.schemas import TableSettings
from arena.web.host_config import HostConfig, listed_player, located_options
from arena.web.study.survey import Question

Text = Annotated[str, StringConstraints(strip_whitespace=True, max_length=20_000)]
Code = Annotated[str, StringConstraints(pattern=r"^[!-~]{1,64}$")]

_NOT_PLAY = {*OPERATION, "spec", "prompts"}  # of a player: what may change while a study runs
_CODES = ("completion_code", "cut_short_code", "abandoned_code")
_ONLY_AT_TOP = {"budget", "participants", "consent", "debrief", "idle_minutes", "completion_url", *_CODES}


class _Play(UserModel):
    """The keys that a condition can set for itself."""

    opponents: list[str] = Field(default_factory=list)
    options: dict[str, Any] = Field(default_factory=dict)
    instructions: Text = ""
    hints: bool = False
    coach: bool = False
    names_shown: bool = False
    reveal: bool = False
    clock_seconds: StrictFloat | None = None
    window_seconds: StrictFloat = 3.0
    pace_seconds: StrictFloat = 1.0


class StudyKeys(_Play):
    """The keys of a study's file. docs/studies.md explains each."""

    title: Text = Field(min_length=1, max_length=100)
    game: str
    consent: Text = Field(min_length=1)
    participants: Whole = Field(ge=1, le=10_000)
    budget: StrictFloat | None = Field(None, ge=0)
    seats: list[Whole] | None = Field(None, min_length=1)
    seed: Whole | None = Field(None, ge=0, lt=SEED_LIMIT)
    id_parameter: str = Field("id", pattern=r"^[\w.-]{1,40}$")
    require_id: bool = False
    idle_minutes: StrictFloat = Field(20.0, gt=0, le=100_000)
    completion_code: Code | None = None
    cut_short_code: Code | None = None
    abandoned_code: Code | None = None
    completion_url: str | None = Field(None, pattern=r"^https?://\S+$")
    debrief: Text = ""
    players: dict[str, Any] = Field(default_factory=dict)
    conditions: dict[str, _Play] = Field(default_factory=dict, max_length=100)
    survey: list[Question] = Field(default_factory=list, max_length=100)


@dataclass(frozen=True)
class Condition:
    setup: Setup
    opponents: list[PlayerSettings]
    seats: list[int]  # that a participant may get
    settings: TableSettings
    names_shown: bool
    instructions: str


@dataclass(frozen=True)
class Design:
    keys: StudyKeys
    config: HostConfig
    conditions: dict[str, Condition]  # a study with none has one, named ""

    def check_opponents(self, services: Services) -> None:
        """A missing key, an unknown price or an agent that does not load must not meet a participant."""
        capped = replace(services, gate=services.gate.branch(self.keys.budget))
        for condition in self.conditions.values():
            for player in condition.opponents:
                make_player(player, find_game(condition.setup.game), capped)

    def fingerprint(self) -> str:
        """Of what participants play. It is made from the file, so an upgrade does not change it."""
        played = self.keys.model_dump(
            include={*_Play.model_fields, "game", "seats", "seed", "conditions"}, exclude_unset=True
        )
        opponents = {
            player.name: [Path(player.spec).name, player.model_dump(exclude=_NOT_PLAY, exclude_defaults=True)]
            for condition in self.conditions.values()
            for player in condition.opponents
        }
        return fingerprint([played, opponents])


def load_design(path: Path, host: HostConfig) -> Design:
    table = read_table(path)
    _refuse_misplaced_keys(table, path)
    keys = validated(StudyKeys, table, str(path))
    try:
        return _design(keys, host, path.parent)
    except (InputError, ValueError) as error:
        raise InputError(f"{path}: {error}") from None


def _refuse_misplaced_keys(table: Mapping[str, Any], path: Path) -> None:
    """In TOML, `budget = 5` added at the end of the file belongs to the last table."""
    inner = [each for value in table.values() for each in (value if isinstance(value, list) else [value])]
    inner += [each for outer in inner if isinstance(outer, dict) for each in outer.values()]
    for key in (key for each in inner if isinstance(each, dict) for key in each):
        if fold(key) in _ONLY_AT_TOP:
            raise InputError(f"{path}: {key} stands under a [table]; move it above the first one")


def _design(keys: StudyKeys, host: HostConfig, folder: Path) -> Design:
    if len({question.id.casefold() for question in keys.survey}) < len(keys.survey):
        raise InputError("survey: two questions have the same id; rename one")
    codes = [code.casefold() for name in _CODES if (code := getattr(keys, name))]
    if len(set(codes)) < len(codes):
        raise InputError(f"{', '.join(_CODES)} must differ, or a drop-out would pass for finished")
    find_game(keys.game)
    own = [listed_player(name, entry, folder) for name, entry in keys.players.items()]
    config = HostConfig({**host.players, **{player.name: player for player in own}})
    conditions = {}
    for name, changes in (keys.conditions or {"": _Play()}).items():
        if keys.conditions and not re.fullmatch(r"\w[\w -]{0,39}", name):
            raise InputError(f"conditions: {brief(name)} should have up to 40 letters, digits, _ and -")
        try:
            conditions[name] = _condition(keys, changes, config, folder)
        except InputError as error:
            raise InputError(f"conditions.{name}: {error}" if name else str(error)) from None
    return Design(keys, config, conditions)


def _condition(keys: StudyKeys, changes: _Play, config: HostConfig, folder: Path) -> Condition:
    play = keys.model_copy(update={key: getattr(changes, key) for key in changes.model_fields_set})
    game, size = find_game(keys.game), len(play.opponents) + 1
    if size not in game.seat_counts:
        fewest, most = min(game.seat_counts) - 1, max(game.seat_counts) - 1
        raise InputError(f"opponents: name {fewest} to {most} for {game.id}, not {size - 1}")
    setup = game.setup(size, located_options(keys.options, folder) | located_options(changes.options, folder))
    seats = list(range(size)) if keys.seats is None else sorted(set(keys.seats))
    if not 0 <= seats[0] <= seats[-1] < size:
        raise InputError(f"seats: this table has seats 0 to {size - 1}; name only those")
    opponents = [config.requested_player(text) for text in play.opponents]
    for player in opponents:
        if player.kind in ("human", "remote"):
            raise InputError("opponents: each participant has a table of their own; name bots and models")
        if player.kind == "model" and keys.budget is None:
            raise InputError(f"anyone with the link can make {player.name} cost money; add a `budget`")
        describe(player, game)
    given = play.model_dump(include=set(TableSettings.model_fields) - {"budget"})
    settings = validated(TableSettings, given, "the table")
    return Condition(setup, opponents, seats, settings, play.names_shown, play.instructions)
