"""Positions as a file: gzipped JSON that holds every move and every mark, and no secret."""

import gzip
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, BinaryIO

import msgspec

from arena.benching.positions.matches import BotMatch, answer_in, compact
from arena.benching.positions.position import Position
from arena.engine.answer import Answer
from arena.engine.errors import IllegalMove, InputError
from arena.grading.marks import Marked

MOST_BYTES = 32 * 2**20  # unpacked; `large` has about a tenth of that
MOST_POSITIONS = 20_000

_Index = Annotated[int, msgspec.Meta(ge=0)]
_Id = Annotated[str, msgspec.Meta(pattern=r"\A[a-z0-9-]{1,64}\Z")]
_Figure = Annotated[float, msgspec.Meta(ge=-1e6, le=1e6)]
_Marked = tuple[_Index, _Figure, _Figure, _Figure, _Figure]  # a `Marked`, with an index into `answers`
_Match = tuple[_Id, _Id, str, _Index, tuple[str, ...], list[list[_Index]]]
_Position = tuple[
    _Index, _Index, _Index, str, _Figure, _Figure, Annotated[list[_Marked], msgspec.Meta(min_length=2)]
]


class _File(msgspec.Struct):
    answers: list[str]  # each distinct one, as JSON
    matches: Annotated[list[_Match], msgspec.Meta(max_length=MOST_POSITIONS)]
    positions: Annotated[list[_Position], msgspec.Meta(max_length=MOST_POSITIONS)]  # `fair`'s move is last


def dump_positions(positions: Sequence[Position]) -> bytes:
    """The file's bytes, which `load_positions` reads back."""
    answers: dict[str, int] = {}
    matches = {match: number for number, match in enumerate(dict.fromkeys(each.match for each in positions))}

    def index(text: str) -> int:
        return answers.setdefault(text, len(answers))

    def packed(match: BotMatch) -> _Match:
        steps = [list(map(index, step)) for step in match.answers]
        return match.id, match.game, match.options, match.seed, match.players, steps

    def row(each: Position) -> _Position:
        marked = [(index(compact(Answer(one.move))), *one[1:]) for one in (*each.options, each.fair)]
        return matches[each.match], each.step, each.seat, each.part, each.stakes, each.worst, marked

    rows, histories = list(map(row, positions)), list(map(packed, matches))
    return gzip.compress(msgspec.json.encode(_File(list(answers), histories, rows)), mtime=0)


def load_positions(path: Path | BinaryIO) -> list[Position]:
    """Raises `InputError` for a file that is missing, too large or damaged."""
    try:
        with gzip.open(path) as file:
            data = file.read(MOST_BYTES + 1)
        if len(data) > MOST_BYTES:
            raise ValueError(f"it unpacks to more than {MOST_BYTES // 2**20} MB")
        return _unpacked(msgspec.json.decode(data, type=_File))
    except (
        OSError,
        EOFError,
        zlib.error,
        ValueError,
        LookupError,
        TypeError,
        IllegalMove,
        RecursionError,
    ) as error:
        raise InputError(f"cannot read the positions in {path} ({error}); restore it from a copy") from None


def _unpacked(file: _File) -> list[Position]:
    text = file.answers.__getitem__
    matches = [
        BotMatch(*each[:-1], tuple(tuple(map(text, step)) for step in each[-1])) for each in file.matches
    ]
    positions = []
    for number, step, seat, part, stakes, worst, rows in file.positions:
        match = matches[number]
        if step > len(match.answers) or seat >= match.setup.seats:
            raise ValueError(f"match {match.id} has no seat {seat} at step {step}")
        *options, fair = [Marked(answer_in(match.game, text(row[0])).move, *row[1:]) for row in rows]
        positions.append(Position(match, step, seat, part, stakes, worst, tuple(options), fair))
    return positions
