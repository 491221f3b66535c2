"""A transcript in memory."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from arena.engine.events import speech_event
from arena.record.format import Record, StoredEvent, StoredMove

_decode = msgspec.json.Decoder(float_hook=float).decode


class Play(NamedTuple):
    in_order: list[StoredMove | StoredEvent]
    moves: list[StoredMove]
    events: defaultdict[str, list[StoredEvent]]  # by type

    def add(self, record: Record) -> None:
        if record["record"] == "event":
            self.in_order.append(event := msgspec.convert(record, StoredEvent))
            self.events[event.event["type"]].append(event)
        elif record["record"] == "move":
            self.in_order.append(move := msgspec.convert(record, StoredMove))
            self.moves.append(move)


class Transcript:
    """The records of one match, header first. It is data: nothing here runs what it names.

    The records must not change afterwards, since they are indexed on first use. A reader may give moves and
    events as their lines, with the `play` that it made of them, and they are then decoded on first use too.
    """

    def __init__(
        self,
        records: Sequence[Any],
        path: Path | None = None,
        lines: Sequence[int] = (),
        torn: bool = False,
        play: Play | None = None,
    ) -> None:
        self.path = path
        self.lines = lines  # each record's line in the file, which may have blank ones
        self.torn = torn  # a half-written last line was left out
        self._rows, self._play = records, play

    @cached_property
    def records(self) -> Sequence[Record]:
        if self._play:
            self._rows = [_decode(row) if type(row) is bytes else row for row in self._rows]
        return self._rows

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Transcript) and (self.path, self.records) == (other.path, other.records)

    def __repr__(self) -> str:
        outcome = f"scores {self.result['scores']}" if self.result else "unfinished"
        return f"<Transcript of {self.header['game']}: {len(self._rows)} records, {outcome}>"

    @property
    def header(self) -> Record:
        header: Record = self._rows[0]
        return header

    @property
    def result(self) -> Record | None:
        last = self._rows[-1]
        return last if type(last) is dict and last["record"] == "result" else None

    @property
    def players(self) -> list[Record]:
        """Who holds each seat now, after any change of player."""
        players = list(self.header["players"])
        for change in self.of("seat_change"):
            players[change["seat"]] = change["player"]
        return players

    @property
    def last_step(self) -> int:
        records = (_decode(row) if type(row) is bytes else row for row in reversed(self._rows))
        return next((record["step"] for record in records if "step" in record), 0)

    def of(self, *kinds: str) -> list[Record]:
        among = self.records if "move" in kinds or "event" in kinds else self._beside_play
        return [record for record in among if record["record"] in kinds]

    @cached_property
    def _beside_play(self) -> list[Record]:
        return [row for row in self._rows if type(row) is dict and row["record"] not in ("move", "event")]

    @cached_property
    def play(self) -> Play:
        """The moves and events, in the form that is quickest to read."""
        play = self._play or Play([], [], defaultdict(list))
        for record in () if self._play else self.records:
            play.add(record)
        return play

    def events(self) -> Iterator[tuple[Record, list[int] | None]]:
        """Each stored event with its `step` and its audience. Free chat comes as speech."""
        for record in self.records:
            if record["record"] == "event":
                yield {**record["event"], "step": record["step"]}, record["audience"]
            elif record["record"] == "chat" and record["say"]:
                data, audience = speech_event(record["id"], record["seat"], record["say"], record["to"])
                yield {**data, "step": record["step"]}, None if audience is None else list(audience)

    def before(self, step: int) -> "Transcript":
        """The match as it stood when `step` began."""
        kept = [record for record in self.records[1:] if record.get("step", step) < step]
        return Transcript([self.header, *kept], self.path, self.lines[: len(kept) + 1])

    def place(self, index: int) -> str:
        """Where a record is, for an error message."""
        return f"{self.path or 'transcript'}, line {self.lines[index] if self.lines else index + 1}"
