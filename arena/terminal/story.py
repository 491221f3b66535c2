"""A match as a story in a terminal, with each step's number in the margin."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from rich.console import Console
from rich.text import Text

from arena.engine.events import speech_event
from arena.record.format import Record
from arena.record.write import Sink
from arena.story.tell import Line, Tone, tell
from arena.support.text import one_line, quoted

NamesFor = Callable[[Record], Sequence[str]]

_STYLES: dict[Tone, str] = {
    "heading": "bold",
    "move": "",
    "attack": "red",
    "money": "bold green",
    "speech": "italic cyan",
    "pledge": "yellow",
    "private": "dim magenta",
    "quiet": "dim",
}
_SOURCES = {
    "fallback": Line("! {name} gave no valid answer, so the default move is made.{why}", "attack"),
    "timeout": Line("! {name} ran out of time, so the default move is made.{why}", "attack"),
    "forced": Line("! {name}'s answer is forced by the fork.", "attack"),
    "automatic": Line("{name} has no new choice, so this move needs no call.", "quiet"),
}
_WAITS = {
    "involved": "will pass until drawn in again",
    "deal": "will pass until this deal or round ends",
    "never": "wants to be asked every time",
    None: "stops waiting",
}
_MARGIN = 6


class Story:
    """Tells everything, or with `seat` only what that seat knew. `names_for` names the seats for an event."""

    def __init__(self, console: Console, game_id: str, names_for: NamesFor, seat: int | None = None) -> None:
        self._console = console
        self._game_id = game_id
        self._names_for = names_for
        self._seat = seat
        self._last_step = -1

    def print_records(self, records: Iterable[Record]) -> None:
        for record in records:
            if record["record"] == "event":
                self._print_if_seen(record["event"], record["audience"], record["step"])
            elif record["record"] == "chat" and record["say"]:
                speech = speech_event(record["id"], record["seat"], record["say"], record["to"])
                self._print_if_seen(speech.data, speech.audience, record["step"])
            else:
                for line in self._asides(record):
                    self._print(line, record["step"])

    def print_event(self, event: Mapping[str, Any], step: int) -> None:
        if line := tell(self._game_id, event, self._names_for({**event, "step": step})):
            self._print(line, step)

    def _print_if_seen(self, event: Record, audience: Sequence[int] | None, step: int) -> None:
        if self._seat is None or audience is None or self._seat in audience:
            self.print_event(event, step)

    def _asides(self, record: Record) -> Iterable[Line]:
        """What no event tells: notes, default moves, and what happened to the match itself."""
        kind = record["record"]
        if kind == "move" and self._seat in (None, record["seat"]):
            name = self._names_for(record)[record["seat"]]
            if told := _SOURCES.get(record["source"]):
                why = f" ({record['mistakes'][-1]['reason']})" if record.get("mistakes") else ""
                yield told._replace(text=told.text.format(name=name, why=why))
            if record["note"]:
                yield Line(f"{name} notes: {quoted(record['note'])}", "private")
            # Bots give this order with most moves, which would bury the whole table's story.
            if record.get("wait") and self._seat is not None:
                yield Line(f"{name} {_WAITS[record['wait']]}.", "private")
        elif kind == "wait" and self._seat in (None, record["seat"]):
            yield Line(f"{self._names_for(record)[record['seat']]} {_WAITS[record['wait']]}.", "private")
        elif self._seat is not None:
            return
        elif kind == "seat_change":
            seat, player = record["seat"], record["player"]
            name = f"{player['name']} ({seat})"
            if (
                "first_prompts" in player
                and name == self._names_for({"step": max(0, record["step"] - 1)})[seat]
            ):
                yield Line(f"{name} keeps its stored replies, and goes on under a later release's prompts.")
            else:
                yield Line(f"{player['name']} takes over seat {seat}.", "quiet")
        elif kind == "reseed":
            yield Line("Fresh luck from here on.", "quiet")
        elif kind == "stopped":
            yield Line(f"The run stopped here: {record['message']}", "quiet")

    def _print(self, line: Line, step: int) -> None:
        console, words = self._console, Text(one_line(line.text), _STYLES[line.tone])
        if line.tone == "heading":
            console.rule(words, style="dim", align="left")
            return
        number = "" if step == self._last_step else str(step)
        self._last_step = step
        indent = 2 if line.tone in ("speech", "pledge", "private") else 0
        for row in words.wrap(console, max(20, console.width - _MARGIN - indent)):
            row.rstrip()
            console.print(Text.assemble((f"{number:>4}".ljust(_MARGIN + indent), "dim"), row), soft_wrap=True)
            number = ""


class ToldSink:
    """Tells records as they are written."""

    def __init__(self, sink: Sink, story: Story) -> None:
        self._sink = sink
        self._story = story

    def write(self, records: Sequence[Record]) -> None:
        self._sink.write(records)
        self._story.print_records(each for each in records if each["record"] != "stopped")  # the error tells
