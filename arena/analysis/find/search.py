"""Finding speech, notes and moves in transcripts, with what happened around them."""

import json
import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from arena.analysis.find.folding import folded, literal, spans
from arena.engine.errors import InputError
from arena.engine.events import speech_event
from arena.engine.validation import fold, unknown
from arena.record.format import Record
from arena.record.holders import Holders
from arena.record.transcript import Transcript
from arena.story.tell import player_names, tell


@dataclass(frozen=True)
class Hit:
    transcript: Transcript
    index: int  # of its record
    player: str
    place: str
    text: str
    spans: list[tuple[int, int]]

    @property
    def record(self) -> Record:
        return self.transcript.records[self.index]

    @property
    def unheard(self) -> bool:
        """Speech that was dropped with its move, which lapsed or was a secret pass."""
        return self.place == "speech" and self.record["record"] == "move" and self._told_at() == self.index

    def context(self, lines: int) -> tuple[list[str], list[str]]:
        """Return that many lines of the story before the hit, and that many after it."""
        records, at = self.transcript.records, self._told_at()
        before = islice(self._told(records[index] for index in range(at - 1, 0, -1)), lines)
        after = islice(self._told(islice(records, at + 1, None)), lines)
        return list(before)[::-1], list(after)

    def _told_at(self) -> int:
        """Find the record that tells of the hit. Speech is heard only when its move applies."""
        record = self.record
        if self.place == "speech" and record["record"] == "move":
            speech_id = f"{record['step']}.{record['seat']}"
            for index, later in enumerate(islice(self.transcript.records, self.index, None), self.index):
                if later["record"] == "event" and later["event"].get("id") == speech_id:
                    return index
        return self.index

    def _told(self, records: Iterable[Record]) -> Iterator[str]:
        game, names = self.transcript.header["game"], player_names(self.transcript.players)
        for record in records:
            event = record.get("event")
            if record["record"] == "chat":
                event = speech_event(record["id"], record["seat"], record["say"], record["to"]).data
            if event and (line := tell(game, event, names)):
                yield line.text

    def as_json(self, context: int) -> dict[str, Any]:
        record, header = self.record, self.transcript.header
        before, after = self.context(context)
        return {
            "transcript": str(self.transcript.path),
            "match_id": header["match_id"],
            "game": header["game"],
            "step": record["step"],
            "seat": record["seat"],
            "player": self.player,
            "in": self.place,
            "text": self.text,
            "to": record["to"] if self.place == "speech" else [],
            "unheard": self.unheard,
            "move": record.get("move"),
            "source": record.get("source"),
            "before": before,
            "after": after,
        }


@dataclass
class Search:
    """One query over many matches. What forks share with their parent is found once."""

    text: str = ""  # if empty, it matches all that the other fields let through
    places: tuple[str, ...] = ("speech", "notes", "moves")
    player: str | None = None  # a name, a spec or a seat's number
    move: str | None = None
    game: str | None = None
    _searched: dict[str, float] = field(default_factory=dict)  # by match: the step up to which it has been
    _seen: dict[str, set[str]] = field(
        default_factory=lambda: {"game": set(), "player": set(), "move": set()}
    )

    def hits(self, transcript: Transcript) -> Iterator[Hit]:
        header, holders = transcript.header, Holders(transcript)
        pattern = re.compile(literal(self.text))
        parent = header.get("parent", {}).get("match_id", "")
        own_from, inherited_from = (self._searched.get(match, 0) for match in (header["match_id"], parent))
        self._searched |= {parent: max(inherited_from, holders.forked_at), header["match_id"]: math.inf}
        for index, record in self._wanted_records(transcript, holders):
            step, seat = record["step"], record["seat"]
            if step < own_from or step < min(inherited_from, holders.forked_at):
                continue
            for place in self.places:
                text = _text_in(record, place)
                found = [span[:2] for span in spans(pattern, text)] if text and pattern.pattern else []
                if found or (text and not pattern.pattern):
                    yield Hit(transcript, index, holders.at(seat, step)["name"], place, text, found)

    def _wanted_records(self, transcript: Transcript, holders: Holders) -> Iterator[tuple[int, Record]]:
        game = transcript.header["game"]
        self._seen["game"].add(game)
        if self.game and fold(self.game) != game:
            return
        for index, record in enumerate(transcript.records):
            if record["record"] not in ("move", "chat"):
                continue
            if self.move:
                self._seen["move"].update(record.get("legal", ()))
            if self.player:
                player = holders.at(record["seat"], record["step"])
                known_as = (player["name"], player["spec"], str(record["seat"]))
                self._seen["player"].update(known_as)
                if folded(self.player) not in map(folded, known_as):
                    continue
            if not self.move or fold(self.move) == record.get("move", {}).get("type"):
                yield index, record

    def check_filters(self) -> None:
        """Call it after the last match. It raises `InputError` if a filter named nothing in them."""
        for what, known in self._seen.items():
            wanted = getattr(self, what)
            if wanted and known and fold(folded(wanted)) not in [fold(folded(name)) for name in known]:
                raise InputError(f"in these transcripts, {unknown(what, wanted, sorted(known))}")


def _text_in(record: Record, place: str) -> str:
    if place == "moves":
        return json.dumps(record["move"], ensure_ascii=False) if "move" in record else ""
    return str(record.get("say" if place == "speech" else "note", ""))
