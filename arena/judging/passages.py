"""What the judge is shown: one seat's messages, among what that seat had seen, with no player's name."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from arena.agents.model.prompt.layout import layout_of
from arena.agents.model.prompt.speech import Told, fairest
from arena.record.format import Record
from arena.record.holders import Holders
from arena.record.judgements import Per
from arena.record.seated import kind_of
from arena.record.transcript import Transcript
from arena.registry import find_game, is_built_in
from arena.story.tell import seat_names, tell

MOST_MESSAGES = 12  # asked about in one call
_OTHERS_SPEECH = {"message": 12_000, "deal": 12_000, "match": 48_000}  # bytes; the loudest give way
_HIDDEN = ("pledged", "pledge_settled")  # it is to read the words, not copy what was stated beside them
_SHORTEST_NAME = 3  # a shorter one may be an investor, or a word


class Passage(NamedTuple):
    seat: int
    label: str
    lines: list[Told]
    messages: list[Record]  # the seat's own speech events that are asked about

    @property
    def ids(self) -> list[str]:
        return [message["id"] for message in self.messages]

    def without_others(self) -> "Passage":
        return self._replace(lines=[told for told in self.lines if told.speaker in (None, self.seat)])


class Passages:
    """All the passages that can be made from one match."""

    def __init__(self, transcript: Transcript) -> None:
        self.game = find_game(transcript.header["game"])
        self._layout = layout_of(self.game)
        self._names = seat_names(len(transcript.header["players"]))
        self._seats_called = _seats_by_name(transcript)
        longest_first = sorted(self._seats_called, key=len, reverse=True)
        self._a_name = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first))})(?!\w)", re.I)
        self.said: dict[str, Record] = {}  # every speech event by its id, with the very words
        self._told: dict[int, Told | None] = {}  # by an event's `id()`, since many passages share it
        self._chapters: list[list[tuple[Record, list[int] | None]]] = [[]]
        for event, audience in transcript.events():
            if event["type"] == self._layout.chapter_starts_with:
                self._chapters.append([])
            if event["type"] == "speech":
                self.said[event["id"]] = event
                event = {**event, "say": self._nameless(event["say"])}
            if event["type"] not in _HIDDEN:
                self._chapters[-1].append((event, audience))

    def of(self, per: Per, known: Collection[str] = ()) -> Iterator[Passage]:
        """The passages that cover every message, apart from those whose ids are `known`."""
        for seat in sorted({said["seat"] for each, said in self.said.items() if each not in known}):
            seen = [
                [event for event, audience in chapter if audience is None or seat in audience]
                for chapter in self._chapters
            ]
            if per == "match":
                yield from self._whole_match(seat, seen)
                continue
            for events in seen:
                own = [each for each in _spoken_by(seat, events) if each["id"] not in known]
                label = self._layout.label(events)
                if per == "deal" and own:
                    yield _passage(seat, label, self._lines(events), own, per)
                for start in range(0, len(own) if per == "message" else 0, MOST_MESSAGES):
                    batch = own[start : start + MOST_MESSAGES]
                    yield _passage(seat, label, self._lines(_seen_by_then(events, batch[-1])), batch, per)

    def _whole_match(self, seat: int, seen: list[list[Record]]) -> Iterator[Passage]:
        """The speech, with a line of the ledger in place of each chapter's moves."""
        lines: list[Told] = []
        for events in seen:
            has_chapters = self._layout.chapter_starts_with is not None
            lines += self._lines([each for each in events if each["type"] == "speech" or not has_chapters])
            if entry := self._layout.summary(events):
                lines.append(Told(entry, 0, "move", 0))
        if own := _spoken_by(seat, [event for events in seen for event in events]):
            yield _passage(seat, "the whole match", lines, own, "match")

    def _lines(self, events: Sequence[Record]) -> list[Told]:
        for event in events:
            if id(event) not in self._told:
                self._told[id(event)] = self._line(event)
        return [told for event in events if (told := self._told[id(event)])]

    def _line(self, event: Record) -> Told | None:
        line = tell(self.game.id, event, self._names)
        if line is None or event["type"] != "speech":
            return line and Told(line.text, 0, "move", 0)
        text = f"[{event['id']}] {line.text}"
        return Told(text, len(text.encode()), "speech", 0, event["seat"], event["id"])

    def _nameless(self, say: str) -> str:
        def seat_of(name: re.Match[str]) -> str:
            seats = self._seats_called.get(name[0].lower(), ())
            return self._names[min(seats)] if len(seats) == 1 else "a player"

        return self._a_name.sub(seat_of, say) if self._seats_called else say


def stock_lines(transcript: Transcript) -> dict[str, Record | None]:
    """Map the id of each line that our own bots said to the pledge beside it, which is all it means."""
    if not is_built_in(transcript.header["game"]):
        return {}
    holders = Holders(transcript)
    return {
        f"{move['step']}.{move['seat']}": move.get("pledge")
        for move in transcript.of("move")
        if move["say"] and move["source"] == "agent" and move["step"] >= holders.forked_at
        if kind_of(holders.at(move["seat"], move["step"])["spec"]) == "bot"
    }


def _seats_by_name(transcript: Transcript) -> dict[str, set[int]]:
    """Map players' names to seats, but for specs such as `fair` and `human`, which are plain words."""
    seated = [*enumerate(transcript.header["players"])]
    seated += [(change["seat"], change["player"]) for change in transcript.of("seat_change")]
    seats: dict[str, set[int]] = {}
    for seat, player in seated:
        name, spec = player["name"], player["spec"]
        known_as = {name, spec, spec.rpartition("/")[2]} if "/" in spec else {name} - {spec}
        for each in known_as:
            if len(each) >= _SHORTEST_NAME:
                seats.setdefault(each.lower(), set()).add(seat)
    return seats


def _spoken_by(seat: int, events: Sequence[Record]) -> list[Record]:
    return [event for event in events if event["type"] == "speech" and event["seat"] == seat]


def _seen_by_then(events: list[Record], message: Record) -> list[Record]:
    """Keep the events up to a message, but for others' sealed answers that its speaker had not seen."""
    so_far = events[: events.index(message) + 1]
    given_at, _, seat = message["id"].partition(".")
    if not seat:  # free chat is heard at once
        return so_far
    return [
        event
        for event in so_far
        if event["step"] < int(given_at)
        or event.get("seat") == message["seat"]
        or (event["type"] == "speech" and "." not in event["id"] and event["step"] == int(given_at))
    ]


def _passage(seat: int, label: str, lines: list[Told], own: list[Record], per: Per) -> Passage:
    asked = {message["id"] for message in own}
    lines = [told._replace(kind="asked") if told.id in asked else told for told in lines]
    return Passage(seat, label, fairest(lines, _OTHERS_SPEECH[per], "speech"), own)
