"""`bench.json`: what each player did in each episode of a folder. Leaderboards are made from it alone."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field
from pydantic_core import from_json

from arena.benching.suite import Size
from arena.engine.datafile import read_text
from arena.engine.errors import InputError
from arena.engine.validation import validated
from arena.record.format import Seated

RESULTS_FILE = "bench.json"
RESULTS_FORMAT = 1
_MAX_BYTES = 500_000_000

Count = Annotated[int, Field(ge=0)]
Finite = Annotated[float, Field(allow_inf_nan=False, ge=-1e9, le=1e9)]
FileName = Annotated[str, Field(pattern=r"^\w[\w.-]*$")]


class Played(BaseModel):
    """One finished episode."""

    name: FileName
    game: str
    block: Count
    seat: Count
    step: Count
    weight: Finite = 0
    gains: dict[str, Finite] = {}  # over the baseline, in placing, by the part of the game
    drill: str = ""
    right: bool | None = None
    right_answer: str = ""
    decisions: Count = 0  # that the player was asked for
    first_try: Count = 0  # of those, answered legally at once
    defaults: Count = 0
    pledges: dict[str, Count] = {}  # by outcome; only those made and settled within the episode
    served: dict[str, Count] = {}  # calls, by the model version that answered


class Entry(BaseModel):
    """One player."""

    player: Seated
    folder: FileName  # under matches/
    size: Size
    blocks: dict[str, Count]  # by game: how many this size has
    whole_blocks: dict[str, Count] = {}  # by game: how many are finished, from the first with no gap
    finished: bool = False
    started: str
    ended: str = ""  # when its last episode was played
    calls: Count = 0
    cost: Annotated[Finite, Field(ge=0)] | None = None
    charged: Annotated[Finite, Field(ge=0)] = 0  # against a budget; what is unknown counts as its reservation
    episodes: list[Played] = []


class Results(BaseModel):
    format: int = RESULTS_FORMAT
    suite: str
    pins: dict[str, Any]
    parts: dict[str, list[str]]  # of each game
    run: FileName  # sets this folder's match ids apart from those of another
    drills: dict[str, str] = {}  # what each kind asks
    players: list[Entry] = []


def read_results(folder: Path) -> Results:
    path = folder / RESULTS_FILE
    try:
        data = from_json(read_text(path, _MAX_BYTES))
    except ValueError as error:
        raise InputError(f"{path} is damaged ({error}); restore it from a copy") from None
    version = data.get("format") if isinstance(data, dict) else None
    if isinstance(version, int) and version > RESULTS_FORMAT:
        raise InputError(
            f"{path} has format {version} and this version reads {RESULTS_FORMAT}; upgrade arena"
        )
    return validated(Results, data, f"{path} is damaged, so restore it from a copy")
