"""What a prompt tells of the past: a ledger of finished chapters, recent speech, and the current chapter.

A chapter is a turn or a round. Each event is put into words once, so a late prompt costs no more
than an early one; what comes out depends only on the events.
"""

from collections.abc import Sequence
from typing import NamedTuple

from arena.agents.model.prompt.layout import Layout
from arena.story.tell import Happened, seat_names, tell
from arena.support.text import count

# Characters of speech in a `ledger` prompt. Whispers have room of their own, as they hold the promises.
CURRENT_SPEECH = 8000
EARLIER = {"speech": 900, "whisper": 1300}
NOT_YET_HEARD = 8000  # of each kind, in place of that, if it was said since the seat last moved
ENDLESS_CHAPTER = 8000  # of everything, in a game that has no chapters
_HEADINGS = 200  # room for them, and for the lines that say what was dropped


class Told(NamedTuple):
    text: str
    kind: str  # move, speech or whisper
    step: int


class Memory:
    """One seat's."""

    def __init__(self, game_id: str, layout: Layout, seat: int, seats: int, full: bool) -> None:
        self._game_id = game_id
        self._layout = layout
        self._seat = seat
        self._moved_at = 0
        self._names = seat_names(seats)
        self._full = full
        self._seen: list[Happened] = []
        self._chapter_start = 0
        self._entries: list[str] = []
        self._current: list[Told] = []
        self._earlier: list[Told] = []
        self._forgotten = 0
        self.ledger = ""  # only ever grows

    def catch_up(self, events: Sequence[Happened]) -> bool:
        """Take in what is new. False, with nothing done, if these are not the events seen so far and more."""
        known = len(self._seen)
        if list(events[:known]) != self._seen:  # quick, as they are the very same objects
            return False
        for event in events[known:]:
            if event["type"] == self._layout.chapter_starts_with:
                self._close_chapter()
            self._seen.append(event)
            step = event.get("step", 0)
            if event["type"] in self._layout.move_events and event["seat"] == self._seat:
                self._moved_at = step
                self._forget()
            if line := tell(self._game_id, event, self._names):
                kind = "move" if event["type"] != "speech" else "whisper" if event["to"] else "speech"
                self._current.append(Told(line.text, kind, step))
        return True

    def _close_chapter(self) -> None:
        if self._full:
            entry = "\n".join(told.text for told in self._current)
        else:
            events = self._seen[self._chapter_start :]
            entry, label = self._layout.summary(events, self._entries), self._layout.label(events)
            spoken = [told for told in self._current if told.kind != "move"]
            self._earlier += [told._replace(text=f"({label}) {told.text}") for told in spoken]
            self._forget()
        if entry:
            self._entries.append(entry)
            self.ledger += entry + "\n"
        self._current, self._chapter_start = [], len(self._seen)

    def _forget(self) -> None:
        held, not_heard = len(self._earlier), [told for told in self._earlier if told.step >= self._moved_at]
        for kind, usual in EARLIER.items():
            room = max(usual, min(_size(not_heard, kind), NOT_YET_HEARD))
            self._earlier = _newest(self._earlier, room, kind)
        self._forgotten += held - len(self._earlier)

    def recent(self, room: int) -> str:
        """Earlier speech and the current chapter. To fit in `room`, speech is dropped, but never a move."""
        earlier, current, noun = self._earlier, self._current, "remark"
        if not self._full and self._layout.chapter_starts_with is None:
            current, noun = _newest(current, ENDLESS_CHAPTER, "move", "speech", "whisper"), "line"
        elif not self._full:
            room -= _size(current, "move") + _HEADINGS
            for_speech = min(room, CURRENT_SPEECH)
            # Whispers first: loud seats must not crowd out what was meant for this one alone.
            current = _newest(current, for_speech * 2 // 3, "whisper")
            current = _newest(current, for_speech - _size(current, "whisper"), "speech")
            earlier = _newest(earlier, room - _size(current, "speech", "whisper"), "speech", "whisper")
        sections = [
            _section("Earlier talk", earlier, self._forgotten + len(self._earlier) - len(earlier), noun),
            _section(self._layout.chapter, current, len(self._current) - len(current), noun),
        ]
        return "\n\n".join(filter(None, sections))


def _size(lines: Sequence[Told], *kinds: str) -> int:
    return sum([len(text) + 1 for text, kind, _ in lines if kind in kinds])


def _newest(lines: list[Told], room: int, *kinds: str) -> list[Told]:
    """Without the oldest lines of these kinds, so that the rest of them fit in `room`."""
    for index in range(len(lines) - 1, -1, -1):
        text, kind, _ = lines[index]
        if kind in kinds and (room := room - len(text) - 1) < 0:
            return [told for told in lines[: index + 1] if told.kind not in kinds] + lines[index + 1 :]
    return lines


def _section(heading: str, lines: Sequence[Told], dropped: int, noun: str) -> str:
    notice = [f"[{count(dropped, f'older {noun}')} left out]"] if dropped else []
    return "\n".join([f"## {heading}", *notice, *[told.text for told in lines]]) if lines or dropped else ""
