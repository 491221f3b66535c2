"""Settling pledges that a reader found in free speech, by the very rules that settle stated ones."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from arena.engine.errors import IllegalMove
from arena.engine.pledges import Pledge
from arena.record.format import Record
from arena.record.recorded import RecordedGame
from arena.record.transcript import Transcript
from arena.record.write import MemorySink


class HeardPledge(NamedTuple):
    speech_id: str
    number: int  # from 0, among those found in that speech
    outcome: str | None  # None: still open where an unfinished match ends
    settled_at: int | None  # the step
    events: list[Record]  # `pledged`, and what the engine told of it later, each with its `step`


def settle_heard(transcript: Transcript, found: Mapping[str, Sequence[Pledge]]) -> list[HeardPledge]:
    """Play the match again with `found`, by speech id, in place of its stated pledges.

    One that could not have been made at that moment, or that repeats an open one, is left out.
    """
    header, sink = transcript.header, MemorySink()
    recorded = RecordedGame({**header, "options": {**header["options"], "pledges": True}}, sink)
    state = recorded.state

    def pledge_what_was_said(speech_id: str, seat: int, to: Sequence[int]) -> None:
        for index, pledge in enumerate(found.get(speech_id, ())):
            with suppress(IllegalMove):
                state.check_pledge(seat, pledge)
                state.make_pledge(f"{speech_id}/{index}", seat, pledge, to)

    state.on_speech = pledge_what_was_said
    _play_without_pledges(recorded, transcript)
    by_id: dict[str, list[Record]] = {}
    for event, _ in Transcript(sink.records).events():
        if event["type"] == "pledged" or (event["type"] != "speech" and event.get("id") in by_id):
            by_id.setdefault(event["id"], []).append(event)
    return [_heard(pledge_id, events) for pledge_id, events in by_id.items()]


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


def _heard(pledge_id: str, events: list[Record]) -> HeardPledge:
    speech_id, _, index = pledge_id.rpartition("/")
    settled = next((event for event in events if event["type"] == "pledge_settled"), {})
    return HeardPledge(speech_id, int(index), settled.get("outcome"), settled.get("step"), events)
