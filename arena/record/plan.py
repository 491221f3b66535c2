"""A tournament's stored plan. It says which matches belong in a folder, also those not yet begun."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from arena.engine.chance import derive_seed
from arena.engine.datafile import read_json
from arena.engine.errors import InputError
from arena.engine.validation import validated
from arena.record.format import Seated

PLAN_FORMAT = 1
PLAN_FILE = "plan.json"
MATCHES_FOLDER = "matches"
_MAX_BYTES = 64_000_000

FileNamePart = Annotated[str, Field(pattern=r"^[^/\\:\x00]*$")]


class PlannedMatch(NamedTuple):
    tournament: str
    game: str
    condition: str  # empty in a tournament without conditions
    block: int
    rotation: int
    seed: int
    players: tuple[str, ...]  # names, by seat
    run: str = ""

    @property
    def name(self) -> str:
        return "-".join(filter(None, [self.game, self.condition, f"{self.block:04}", str(self.rotation)]))

    @property
    def id(self) -> str:
        return "-".join(filter(None, [self.tournament, self.run, self.name]))

    def path(self, folder: Path) -> Path:
        return folder / MATCHES_FOLDER / f"{self.name}.jsonl"


class _Stored(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class GameTerms(_Stored):
    """What one game is played with, under one condition. None of it may change once play has begun."""

    options: dict[str, Any]
    content_hash: str
    rules: int
    players: dict[str, Seated]


class Block(_Stored):
    """One seed and one seating circle, played in every rotation and under every condition."""

    seed: int
    table: tuple[str, ...]
    fresh_seeds: bool = False  # each match has luck of its own, as someone here would remember the cards


class GamePlan(_Stored):
    seats: int
    asked: int  # the file's `blocks`; there are more when a player joined late
    conditions: dict[FileNamePart, GameTerms] = Field(min_length=1)
    blocks: list[Block]

    @model_validator(mode="after")
    def _tables_are_whole(self) -> Self:
        seated = {name for block in self.blocks for name in block.table}
        full = all(len(block.table) == self.seats for block in self.blocks)
        if not (full and all(seated <= terms.players.keys() for terms in self.conditions.values())):
            raise ValueError("a block does not fit the seats or the players")
        return self


class Plan(_Stored):
    format: int = PLAN_FORMAT
    tournament: str  # the same for every folder that one seeded file is run into
    run: str = ""  # random, so that those folders' matches have ids of their own
    seed: int
    fresh_seeds: bool = False
    dropped: list[str] = []
    games: dict[FileNamePart, GamePlan]

    @property
    def conditions(self) -> list[str]:
        """Their names, the baseline first. Empty in a tournament without conditions."""
        return list({name: None for game in self.games.values() for name in game.conditions if name})

    def terms(self, match: PlannedMatch) -> GameTerms:
        return self.games[match.game].conditions[match.condition]

    def matches(self) -> Iterator[PlannedMatch]:
        """Block by block with the games in turn, so that a run that stops early has some of each."""
        for number in range(max((len(game.blocks) for game in self.games.values()), default=0)):
            for game_id, game in self.games.items():
                if number < len(game.blocks):
                    yield from self._matches_of(game_id, number)

    def _matches_of(self, game_id: str, number: int) -> Iterator[PlannedMatch]:
        game = self.games[game_id]
        block = game.blocks[number]
        for condition in game.conditions:
            for rotation in range(game.seats):
                seed = derive_seed(block.seed, condition, rotation) if block.fresh_seeds else block.seed
                players = block.table[rotation:] + block.table[:rotation]
                yield PlannedMatch(
                    self.tournament, game_id, condition, number, rotation, seed, players, self.run
                )


def read_plan(folder: Path) -> Plan:
    path = folder / PLAN_FILE
    try:
        data = read_json(path, _MAX_BYTES)
    except ValueError as error:
        raise InputError(f"{path} is damaged ({error}); restore it from a copy, or delete it") from None
    version = data.get("format") if isinstance(data, dict) else None
    if isinstance(version, int) and version != PLAN_FORMAT:
        raise InputError(f"{path} has format {version} and this version reads {PLAN_FORMAT}; upgrade arena")
    return validated(Plan, data, f"{path} is damaged, so restore it from a copy")


def find_plans(paths: Iterable[Path]) -> list[Path]:
    """The tournament folders anywhere in the folders named, each once."""
    found: dict[Path, Path] = {}
    for path in paths:
        for file in sorted(path.rglob(PLAN_FILE)) if path.is_dir() else ():
            if (file.parent / MATCHES_FOLDER).is_dir():
                found.setdefault(file.resolve(), file.parent)
    return list(found.values())
