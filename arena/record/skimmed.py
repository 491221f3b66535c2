"""Transcripts for readers of many matches: as well checked, but with no dicts made for moves and events."""

from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from io import BytesIO
from pathlib import Path
from sys import intern
from typing import Any, Literal

import msgspec
from pydantic_core import from_json

from arena.record.format import EventRecord, MoveRecord, Problem, Record
from arena.record.play import Play, StoredEvent, StoredMove
from arena.record.quick import MAX_DEPTH, record_types, translated
from arena.record.transcript import Transcript

_SHORT_ROW = 2 * MAX_DEPTH  # too short to be nested too deeply
_MAX_WORDS = 500
_words_met: set[str] = set()


class Skimmed(Transcript):
    """A whole transcript, whose `records` are decoded only if they are asked for."""

    def __init__(self, raw: bytes, play: Play, others: dict[int, Record], path: Path) -> None:
        """`others` has the records that are neither moves nor events, by their row."""
        self._raw, self._others = raw, others
        self.without_play = Transcript(list(others.values()), path)
        vars(self).update(play=play, path=path, lines=range(1, len(play.in_order) + len(others) + 1))

    @cached_property
    def records(self) -> list[Record]:
        return [self._others.get(index) or from_json(row) for index, row in enumerate(BytesIO(self._raw))]

    @property
    def header(self) -> Record:
        return self._others[0]

    @property
    def result(self) -> Record | None:
        return self.without_play.result

    @property
    def last_step(self) -> int:
        for index in reversed(range(len(self.lines))):
            if index not in self._others:
                return self.play.in_order[-1].step
            if "step" in self._others[index]:
                return int(self._others[index]["step"])
        return 0

    def of(self, *kinds: str) -> list[Record]:
        return super().of(*kinds) if "move" in kinds or "event" in kinds else self.without_play.of(*kinds)


def skim(raw: bytes, path: Path) -> Skimmed | None:
    """None unless every row is sound, and every move and event has its place. It explains nothing."""
    if b"\r" in raw and raw.count(b"\r") != raw.count(b"\r\n"):  # alone, it too ends a line
        return None
    try:
        play, others = _read(raw)
    except (msgspec.MsgspecError, ValueError, LookupError, TypeError, RecursionError):
        return None
    if 0 not in others or others[0]["record"] != "header":
        return None
    found = Skimmed(raw, play, others, path)
    seated = max([move.seat for move in play.moves], default=0) < len(found.header["players"])
    return found if seated and (found.result is None or len(found.lines) - 1 in others) else None


def _read(raw: bytes) -> tuple[Play, dict[int, Record]]:
    """Moves use few words. Those met before are decoded as `Literal`s, which need no new string each time."""
    if known := frozenset(_words_met):
        with suppress(msgspec.ValidationError):
            return _decoded(raw, _decoder(known))
    play, others = _decoded(raw, _decoder(None))
    words = {word for move in play.moves for word in (move.decision, move.move.type, *move.legal)}
    if len(known | words) <= _MAX_WORDS:
        _words_met.update(map(intern, words))
    return play, others


def _decoded(raw: bytes, decode: Callable[[bytes], object]) -> tuple[Play, dict[int, Record]]:
    in_order, moves, events = play = Play([], [], defaultdict(list))
    others: dict[int, Record] = {}
    for row in BytesIO(raw):
        each = decode(row)
        if type(each) is StoredEvent:
            events[each.event["type"]].append(each)
        elif type(each) is StoredMove:
            moves.append(each)
            if each.mistakes:
                msgspec.convert(each.mistakes, _mistakes())
        else:
            others[len(in_order) + len(others)] = from_json(row)
            continue
        in_order.append(each)
        if len(row) > _SHORT_ROW:
            from_json(row)  # it limits depth and digits, and msgspec does not
    msgspec.convert(list(events), list[str])
    if not raw.isascii():
        raw.decode()  # msgspec does not look into the text that it skips
    return play, others


@lru_cache(maxsize=2)
def _decoder(words: frozenset[str] | None) -> Callable[[bytes], object]:
    word = str if words is None else Literal[tuple(words)]
    move = StoredMove[word]  # type: ignore[valid-type]
    return msgspec.json.Decoder(record_types({MoveRecord: move, EventRecord: StoredEvent})).decode


@cache
def _mistakes() -> Any:
    return translated(list[Problem])
