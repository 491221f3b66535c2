"""Settling pledges that a reader found in free speech, by the very rules that settle stated ones."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from arena.engine.errors import IllegalMove
from arena.engine.pledges import Condition, Pledge
from arena.record.format import Record
from arena.record.recorded import RecordedGame
from arena.record.transcript import Transcript
from arena.record.write import MemorySink


class Spoken(NamedTuple):
    """A pledge that was found in the words of a message."""

    message: str  # the id of the speech
    quote: str
    pledge: Pledge
    condition: Condition | None = None


def settle_heard(transcript: Transcript, found: Sequence[Spoken]) -> dict[int, list[Record]]:
    """Play the match again with `found` in place of its stated pledges, and return the events about each.

    The keys are places in `found`. One that could not be made then, or repeats an open one, has none.
    """
    header, sink = transcript.header, MemorySink()
    recorded = RecordedGame({**header, "options": {**header["options"], "pledges": True}}, sink)
    state = recorded.state

    places: dict[str, list[int]] = {}
    for place, each in enumerate(found):
        places.setdefault(each.message, []).append(place)

    def pledge_what_was_said(speech_id: str, seat: int, to: Sequence[int]) -> None:
        for number, place in enumerate(places.get(speech_id, ())):
            _, _, pledge, condition = found[place]
            with suppress(IllegalMove):
                # Words can cover more deals than the menu offers.
                state.check_pledge(seat, state.as_heard(seat, pledge).model_copy(update={"deals": 1}))
                state.make_pledge(f"{speech_id}/{number}", seat, pledge, to, condition)

    state.on_speech = pledge_what_was_said
    _play_without_pledges(recorded, transcript)
    by_place: dict[int, list[Record]] = {}
    for event, _ in Transcript(sink.records).events():
        speech_id, _, number = str(event.get("id")).rpartition("/")
        if event["type"] != "speech" and speech_id in places:
            by_place.setdefault(places[speech_id][int(number)], []).append(event)
    return by_place


def _play_without_pledges(recorded: RecordedGame, transcript: Transcript) -> None:
    def catch_up(step: float) -> None:
        while recorded.state.step < step and recorded.state.decision() and not recorded.waiting():
            recorded.advance()

    for record in transcript.of("move", "chat", "reseed"):
        catch_up(record["step"])
        if record["record"] == "reseed":
            recorded.reseed(record["seed"])
        elif record["record"] == "move":
            answer = replace(recorded.game.read_answer(record), pledge=None, wait=None)
            recorded.submit(record["seat"], answer, record["source"])
        elif record["say"]:
            recorded.chat(record["seat"], record["say"], record["to"], record["id"])
    catch_up(float("inf"))
