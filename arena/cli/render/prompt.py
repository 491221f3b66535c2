"""The prompt of one move: what its model was sent, or what a model would have been sent in its place."""

import sys

from arena.agents.custom.chat import unsent_prompt
from arena.cli.render.output import progress
from arena.engine.errors import InputError
from arena.engine.words import listed
from arena.record.prompts import Message, prompt_of
from arena.record.recorded import RecordedGame
from arena.record.replay import replay
from arena.record.transcript import Transcript
from arena.support.text import printable


def print_prompt(transcript: Transcript, step: int, seat: int | None) -> None:
    asked = [record for record in transcript.of("request", "move") if seat in (None, record["seat"])]
    here = [record for record in asked if record["step"] == step]
    if not here:
        nearest = sorted({record["step"] for record in asked}, key=lambda other: abs(other - step))[:5]
        mend = f"try step {', '.join(map(str, sorted(nearest)))}" if nearest else "no move has been made"
        raise InputError(
            f"{'nobody was' if seat is None else f'seat {seat} was not'} asked at step {step}; {mend}"
        )
    requests = [record for record in here if record["record"] == "request"]
    if len(seats := sorted({str(record["seat"]) for record in requests or here})) > 1:
        raise InputError(f"seats {listed(seats)} were asked at step {step}; pick one with --seat")
    # The last request holds the earlier tries and their corrections. A pipe gets it byte for byte.
    messages = prompt_of(transcript, requests[-1]) if requests else _unsent(transcript, step, here[0]["seat"])
    for message in messages:
        text = f"===== {message['role']} =====\n{message['content']}"
        print(printable(text) if sys.stdout.isatty() else text)


def _unsent(transcript: Transcript, step: int, seat: int) -> list[Message]:
    messages: list[Message] = []

    def note(recorded: RecordedGame) -> None:
        if recorded.state.step == step:
            messages.extend(unsent_prompt(recorded, seat))

    replay(transcript, on_step=note)
    remark = (
        f"No prompt was sent for this move. A model in seat {seat}, with default settings, would get this:"
    )
    progress().say(remark, style="yellow")
    return messages
