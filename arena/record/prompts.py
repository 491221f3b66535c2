"""Prompts in `request` records, with a steady prefix stored once.

A stored prompt is a list of messages. One with `like` and `keep` begins with the first `keep` characters
of the message at the same place in request `like`, and goes on with its own `content`.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from arena.engine.errors import InputError
from arena.record.format import Record
from arena.record.transcript import Transcript

Message = dict[str, str]  # `role` and `content`

_WORTH_SHARING = 40  # characters; a reference takes about half of that


class PromptPacker:
    """Shortens each prompt of one match against that seat's last one, or else against anyone's."""

    def __init__(self, earlier: Iterable[Record] = ()) -> None:
        self._last: dict[int | None, tuple[int, Sequence[Message]]] = {}
        for request, messages in all_prompts(earlier):
            self._last[request["seat"]] = self._last[None] = request["id"], messages

    def pack(self, request_id: int, seat: int, messages: Sequence[Message]) -> list[Record]:
        like, before = self._last.get(seat) or self._last.get(None) or (0, ())
        self._last[seat] = self._last[None] = request_id, messages
        packed: list[Record] = []
        for place, message in enumerate(messages):
            text = message["content"]
            keep = shared_length(text, before[place]["content"]) if place < len(before) else 0
            shared = {"like": like, "keep": keep, "content": text[keep:]} if keep >= _WORTH_SHARING else {}
            packed.append({**message, **shared})
        return packed


def shared_length(first: str, second: str) -> int:
    """The length of the common prefix. Halving compares in C, where a loop over characters would not."""
    if first.startswith(second):
        return len(second)
    low, high = 0, min(len(first), len(second))
    while low < high:
        middle = (low + high + 1) // 2
        if first.startswith(second[low:middle], low):
            low = middle
        else:
            high = middle - 1
    return low


def all_prompts(records: Iterable[Record]) -> Iterator[tuple[Record, list[Message]]]:
    """Each `request` among one match's records, with exactly the messages that were sent."""
    whole: dict[int, list[Message]] = {}
    for record in records:
        if record["record"] == "request":
            try:
                messages = [_unpack(stored, place, whole) for place, stored in enumerate(record["prompt"])]
            except (LookupError, TypeError):
                raise InputError(
                    f"the prompt of request {record['id']} is damaged; restore the file from a copy"
                ) from None
            whole[record["id"]] = messages
            yield record, messages


def _unpack(stored: Any, place: int, whole: dict[int, list[Message]]) -> Message:
    start = ""
    if "like" in stored:
        start = whole[stored["like"]][place]["content"][: stored["keep"]]
        if len(start) != stored["keep"]:
            raise LookupError
    return {"role": str(stored["role"]), "content": start + stored["content"]}


def prompt_of(transcript: Transcript, request: Record) -> list[Message]:
    """Exactly what was sent for one `request`. For many, use `all_prompts`."""
    for record, messages in all_prompts(transcript.records):
        if record["id"] == request["id"]:
            return messages
    raise InputError(f"{transcript.path or 'the transcript'} has no request {request['id']}")
