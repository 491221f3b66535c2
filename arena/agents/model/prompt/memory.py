"""What a prompt tells of the past: a ledger of finished chapters, recent speech, and the current chapter.

A chapter is a turn or a round. Each event is put into words once, so a late prompt costs no more
than an early one; what comes out depends only on the events.
"""

from collections.abc import Collection, Sequence

from arena.agents.model.prompt.layout import Layout
from arena.agents.model.prompt.speech import Told, fairest, newest, size_of
from arena.story.tell import Happened, pledge_in_words, seat_names, tell
from arena.support.text import count

# The room for speech in a `ledger` prompt. Whispers have room of their own, as they hold the promises.
CURRENT_SPEECH = 8000
EARLIER = {"speech": 900, "whisper": 1300}
NOT_YET_HEARD = 8000  # of each kind, if it was said since the seat last moved
ENDLESS_CHAPTER = 8000  # of everything, in a game that has no chapters
_HEADINGS = 200  # room for them, and for the lines that say what was dropped
_PLEDGE_EVENTS = ("pledged", "pledge_settled")
_OUTLAST_A_CHAPTER = ("speech", "lapsed", *_PLEDGE_EVENTS)


class Memory:
    """One seat's. Room is counted in UTF-8 bytes, since a rare character can take a token for each."""

    def __init__(self, game_id: str, layout: Layout, seat: int, seats: int, full: bool) -> None:
        self._game_id = game_id
        self._layout = layout
        self._seat = seat
        self._moved_at = 0
        self._names = seat_names(seats)
        self._full = full
        self._seen: list[Happened] = []
        self._chapter_start = 0
        self._current: list[Told] = []
        self._earlier: list[Told] = []  # with full memory, every line of the ledger
        self._forgotten = 0
        self.ledger = ""  # only ever grows
        self.pledge_events: list[Happened] = []  # each with `when`, the name of its chapter

    @staticmethod
    def measure(text: str) -> int:
        return len(text) if text.isascii() else len(text.encode(errors="replace"))

    def catch_up(self, events: Sequence[Happened]) -> bool:
        """Take in what is new. False, with nothing done, if these are not the events seen so far and more."""
        known = len(self._seen)
        if list(events[:known]) != self._seen:  # quick, as they are the very same objects
            return False
        starts = self._layout.chapter_starts_with
        current = max((n for n in range(known, len(events)) if events[n]["type"] == starts), default=0)
        for index, event in enumerate(events[known:], known):
            if event["type"] == starts:
                self._close_chapter()
            self._seen.append(event)
            if event["type"] in self._layout.move_events and event["seat"] == self._seat:
                self._moved_at = event.get("step", 0)
                self._forget()
            is_needed = self._full or index >= current or event["type"] in _OUTLAST_A_CHAPTER
            if is_needed and (told := self._told(event)):
                self._current.append(told)
        return True

    def past(self, room: int, withheld: Collection[str] = ()) -> tuple[str, str, list[Told]]:
        """The ledger, the recent play, and every remark that they have room for, withheld or not.

        To fit in `room`, speech is dropped, but never a move. `withheld` holds ids of speech.
        """
        earlier, current = self._within(room)
        speech = [told for told in earlier + current if told.id]
        forgotten = self._forgotten + len(self._earlier) - len(earlier)
        dropped, ledger = len(self._current) - len(current), self.ledger
        noun = "remark" if self._layout.chapter_starts_with else "line"
        if withheld:
            earlier, current = ([t for t in lines if t.id not in withheld] for lines in (earlier, current))
            if self._full:
                ledger = "".join(f"{told.text}\n" for told in earlier)
        sections = [
            _withheld_notice([told for told in speech if told.id in withheld]),
            "" if self._full else _section("Earlier talk", earlier, forgotten, noun),
            _section(self._layout.chapter, current, dropped, noun),
        ]
        return ledger, "\n\n".join(filter(None, sections)), speech

    def _told(self, event: Happened) -> Told | None:
        line = tell(self._game_id, event, self._names, self._layout.tellers)
        if line is None:
            return None
        told = Told(line.text, self.measure(line.text) + 1, "move", event.get("step", 0))
        kind = "whisper" if event.get("to") else "speech"
        if event["type"] == "lapsed":
            text = f"{told.text} Any speech or pledge that came with it was not delivered."
            return Told(text, len(text) + 1, "whisper", told.step)  # so it outlasts the turn
        if event["type"] == "speech":
            stock = self._layout.is_stock(event["say"])
            return told._replace(kind=kind, speaker=event["seat"], id=event["id"], stock=stock)
        if event["type"] == "pledged":
            self._note_stock_pledge(event)
        if event["type"] in _PLEDGE_EVENTS:
            when = self._layout.label(self._seen[self._chapter_start :])
            self.pledge_events.append({**event, "when": when})
            # Free chat can bring any number of pledges, so they give way as speech does. The record
            # of pledges outlasts them, but holds no claims.
            is_claim = "unchecked" in event
            return told._replace(kind=kind, speaker=event["seat"], id=event["id"], lasting=is_claim)
        return told

    def _note_stock_pledge(self, pledged: Happened) -> None:
        """Speech that only spells out the pledge that came with it is as good as a stock phrase."""
        before = self._seen[-2]
        if before["type"] == "speech" and before["id"] == pledged["id"]:
            words = pledge_in_words(self._game_id, pledged["pledge"], self._names)
            rest = before["say"].removesuffix(words).strip()
            if not rest or self._layout.is_stock(rest):
                self._current[-1] = self._current[-1]._replace(stock=True)

    def _close_chapter(self) -> None:
        if self._full:
            entry = "\n".join(told.text for told in self._current)
            self._earlier += self._current
        else:
            events = self._seen[self._chapter_start :]
            entry = self._layout.summary(events, self._seen[: self._chapter_start])
            label = f"({self._layout.label(events)}) "
            self._earlier += [
                told._replace(text=label + told.text, size=len(label) + told.size)
                for told in self._current
                if told.kind != "move" and told.lasting and not (told.stock and told.kind == "speech")
            ]
            self._forget()
        if entry:
            self.ledger += entry + "\n"
        self._current, self._chapter_start = [], len(self._seen)

    def _forget(self) -> None:
        """A stock phrase is told once. Other speech stays for as long as there is room."""
        if not self._full:
            for lines in (self._earlier, self._current):
                lines[:] = [told for told in lines if not told.stock or told.step >= self._moved_at]
            held, self._earlier = len(self._earlier), self._worth_keeping(self._earlier)
            self._forgotten += held - len(self._earlier)

    def _worth_keeping(self, earlier: list[Told]) -> list[Told]:
        heard = [told for told in earlier if told.step < self._moved_at]
        not_heard = [told for told in earlier if told.step >= self._moved_at]
        for kind, room in EARLIER.items():
            heard = fairest(heard, room, kind)
            not_heard = fairest(not_heard, NOT_YET_HEARD, kind)
        return heard + not_heard

    def _within(self, room: int) -> tuple[list[Told], list[Told]]:
        earlier, current = self._earlier, self._current
        if self._full:
            return earlier, current
        if self._layout.chapter_starts_with is None:
            return earlier, newest(current, ENDLESS_CHAPTER, "move", "speech", "whisper")
        room -= size_of(current, "move") + _HEADINGS
        for_speech = min(room, CURRENT_SPEECH)
        # Whispers first: loud seats must not crowd out what was meant for this one alone.
        current = fairest(current, for_speech * 2 // 3, "whisper")
        current = fairest(current, for_speech - size_of(current, "whisper"), "speech")
        return fairest(earlier, room - size_of(current, "speech", "whisper"), "speech", "whisper"), current


def _withheld_notice(lines: Sequence[Told]) -> str:
    speakers = ", ".join(f"Seat {seat}" for seat in sorted({told.speaker or 0 for told in lines}))
    return f"[{count(len(lines), 'remark')} by {speakers} could not be passed on to you]" if lines else ""


def _section(heading: str, lines: Sequence[Told], dropped: int, noun: str) -> str:
    notice = [f"[{count(dropped, f'older {noun}')} left out]"] if dropped else []
    return "\n".join([f"## {heading}", *notice, *[told.text for told in lines]]) if lines or dropped else ""
