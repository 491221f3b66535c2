"""A transcript in memory."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from arena.engine.events import speech_event
from arena.record.format import Record
from arena.record.play import Play, play_in


@dataclass(frozen=True, repr=False)
class Transcript:
    """The records of one match, header first. It is data: nothing here runs what it names.

    `records` must not change afterwards, since they are indexed on first use.
    """

    records: Sequence[Record]
    path: Path | None = None
    lines: Sequence[int] = ()  # each record's line in the file, which may have blank ones
    torn: bool = False  # a half-written last line was left out

    def __repr__(self) -> str:
        outcome = f"scores {self.result['scores']}" if self.result else "unfinished"
        return f"<Transcript of {self.header['game']}: {len(self.records)} records, {outcome}>"

    @property
    def header(self) -> Record:
        return self.records[0]

    @property
    def result(self) -> Record | None:
        return self.records[-1] if self.records[-1]["record"] == "result" else None

    @property
    def players(self) -> list[Record]:
        """Who holds each seat now, after any change of player."""
        players = list(self.header["players"])
        for change in self.of("seat_change"):
            players[change["seat"]] = change["player"]
        return players

    @property
    def last_step(self) -> int:
        return next((record["step"] for record in reversed(self.records) if "step" in record), 0)

    def of(self, *kinds: str) -> list[Record]:
        present = self._by_kind.keys() & kinds
        if len(present) < 2:
            return self._by_kind[present.pop()].copy() if present else []
        return [record for record in self.records if record["record"] in kinds]

    @cached_property
    def _by_kind(self) -> dict[str, list[Record]]:
        found = defaultdict(list)
        for record in self.records:
            found[record["record"]].append(record)
        return found

    @cached_property
    def play(self) -> Play:
        """The moves and events, in the form that is quickest to read."""
        return play_in(self.records)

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
