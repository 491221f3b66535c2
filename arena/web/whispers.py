"""Keeping people's whispers out of a replay, for a viewer who did not hear them."""

import math
from collections.abc import Collection
from typing import Any

_SPOKEN = ("say", "to", "pledge", "heard")
_THOUGHT = ("note", "mistakes")
_WITHHELD = {
    "prompt": None,
    "reply": None,
    "reasoning": None,
    "problem": {"title": "Not shown", "text": "This player had heard a whisper that stays private."},
}


def withhold_whispers(replay: dict[str, Any], people: Collection[int], viewer: int | None) -> None:
    """Take out of `replay_data` all that could repeat a person's whisper which `viewer` did not hear.

    Whoever hears one may repeat it from then on: in a whisper of its own, a note, a prompt or a reply.
    """
    knows_since = {seat: 0 for seat in people if seat != viewer}

    def knows(seat: int, step: int) -> bool:
        return knows_since.get(seat, math.inf) <= step

    withheld = set()
    for entry in replay["events"]:
        event, hearers = entry["event"], entry["audience"]
        unheard = event["type"] in ("speech", "pledged") and hearers and viewer not in hearers
        if unheard and knows(event["seat"], event["step"]):
            withheld.add(event["id"])
            knows_since = dict.fromkeys(hearers, event["step"]) | knows_since
    replay["events"] = [entry for entry in replay["events"] if entry["event"].get("id") not in withheld]
    for move in replay["moves"]:
        if knows(move["seat"], move["step"]):
            heard = move.get("heard") and (not move.get("to") or viewer in move["to"])
            for key in _THOUGHT if heard else _THOUGHT + _SPOKEN:
                move.pop(key, None)
    for request in replay["requests"]:
        if knows(request["seat"], request["step"]):
            request.update(_WITHHELD)
    used = {number for each in replay["requests"] for _, parts in each["prompt"] or () for number in parts}
    replay["paragraphs"] = [
        text if number in used else "" for number, text in enumerate(replay["paragraphs"])
    ]
