"""`bench.json`: a copy of a folder's rows, for readers that do not have the replies.

For suite 1 it held the gains of each episode, from which that suite's scores are added up here.
"""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from arena.benching.positions.scores import Score
from arena.benching.positions.suite import Size
from arena.benching.ranking import Row, figure_of
from arena.engine.datafile import read_text
from arena.engine.errors import InputError
from arena.record.benches import CACHE_FILE
from arena.record.format import BEYOND_REAL
from arena.running.folder import store

MAX_PLAYERS = 200  # every pair is compared

_FORMAT = 2
_MAX_BYTES = {1: 32_000_000, _FORMAT: 4_000_000}  # by format; each is enough for the most players

Count = Annotated[int, Meta(ge=0, le=10**9)]
Finite = Annotated[float, Meta(ge=-BEYOND_REAL, le=BEYOND_REAL)]
Name = Annotated[str, Meta(max_length=500)]


class Cache(Struct):
    suite: Name
    players: Annotated[list[Row], Meta(max_length=MAX_PLAYERS)]


def is_first(suite_id: str) -> bool:
    """Whether this is suite 1, public or private."""
    return suite_id.partition("-")[0] == "1"


def write_cache(folder: Path, suite: str, rows: Sequence[Row]) -> None:
    store(folder / CACHE_FILE, {"format": _FORMAT, "suite": suite, "players": rows})


def read_cache(folder: Path) -> Cache | None:
    """None if the folder has no `bench.json`. Raises `InputError` if it is damaged or too large."""
    if not (path := folder / CACHE_FILE).exists():
        return None
    text = read_text(path, max(_MAX_BYTES.values()))
    try:
        version = msgspec.json.decode(text, type=_Versioned).format
        if version not in _MAX_BYTES:
            raise InputError(f"{path} has format {version} and this version reads {_FORMAT}; upgrade arena")
        if len(text) > _MAX_BYTES[version]:
            raise InputError(
                f"{path} is over the limit of {_MAX_BYTES[version]:,} bytes; is it the right file?"
            )
        if version == _FORMAT:
            return msgspec.json.decode(text, type=Cache)
        old = msgspec.json.decode(text, type=_FirstSuite)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(
            f"{path} is damaged ({error}); restore it, or delete it if calls/ is there"
        ) from None
    return Cache(old.suite, [_first_suite_row(entry, old) for entry in old.players])


class _Versioned(Struct):
    format: int = 1


class _Episode(Struct):
    game: str
    block: Count
    weight: Finite
    gains: dict[str, Finite]  # in placing, by the part of the game; empty for a drill
    decisions: Count
    first_try: Count
    served: dict[str, Count]


class _Player(Struct):
    name: Name
    spec: Name
    identity: Name


class _Entry(Struct):
    player: _Player
    size: Size
    whole_blocks: dict[str, Annotated[int, Meta(ge=0, le=10_000)]]  # by game: those that its score rests on
    finished: bool
    ended: Name
    calls: Count
    cost: Finite | None
    episodes: Annotated[list[_Episode], Meta(max_length=5000)]


class _FirstSuite(Struct):
    suite: Annotated[str, Meta(pattern=r"^1(-\w{8})?$")]
    parts: Annotated[dict[str, Annotated[list[Name], Meta(max_length=8)]], Meta(min_length=1, max_length=2)]
    players: Annotated[list[_Entry], Meta(max_length=MAX_PLAYERS)]


def _first_suite_row(entry: _Entry, results: _FirstSuite) -> Row:
    def gained(game: str, parts: Sequence[str]) -> float:
        blocks = entry.whole_blocks[game]
        counted = [each for each in entry.episodes if each.game == game and each.block < blocks]
        return sum(each.weight * each.gains.get(part, 0) for each in counted for part in parts) / blocks

    scores: dict[str, float] = {}
    if all(map(entry.whole_blocks.get, results.parts)):
        for game, parts in results.parts.items():
            scores[game] = gained(game, parts)
            scores |= {f"{game}/{part}": gained(game, [part]) for part in parts}
    decisions = sum(each.decisions for each in entry.episodes)
    return {
        "name": entry.player.name,
        "spec": entry.player.spec,
        "identity": entry.player.identity,
        "settings": {},
        "served": dict(sum((Counter(each.served) for each in entry.episodes), Counter())),
        "output_mode": None,
        "answers": decisions,
        "calls": entry.calls,
        "cost": entry.cost,
        **figure_of(Score(fmean(scores[game] for game in results.parts) if scores else None)),
        "parts": {name: figure_of(Score(score)) for name, score in scores.items()},
        "words": None,
        "legal_rate": sum(each.first_try for each in entry.episodes) / decisions if decisions else None,
        "positions": decisions,
        "size": entry.size,
        "finished": entry.finished,
        "stopped": False,
        "checked": False,
        "prompts": [],
        "version": "0.1.0",
        "date": entry.ended[:10],
        "folder": "",
    }
