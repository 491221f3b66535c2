"""The lines of a seat's memory, and two ways to choose which of them stay when there is too little room."""

from collections import Counter, deque
from collections.abc import Sequence
from typing import NamedTuple


class Told(NamedTuple):
    text: str
    size: int  # the room that it takes
    kind: str  # move, speech or whisper
    step: int
    speaker: int | None = None
    id: str = ""  # of the speech
    stock: bool = False  # a set phrase, which adds nothing to the move that it came with
    lasting: bool = True  # it is remembered after its turn or round


def size_of(lines: Sequence[Told], *kinds: str) -> int:
    return sum([told.size for told in lines if told.kind in kinds])


def newest(lines: list[Told], room: int, *kinds: str) -> list[Told]:
    """Without the oldest lines of these kinds, so that the rest of them fit in `room`."""
    for index in range(len(lines) - 1, -1, -1):
        if lines[index].kind in kinds and (room := room - lines[index].size) < 0:
            return [told for told in lines[: index + 1] if told.kind not in kinds] + lines[index + 1 :]
    return lines


def fairest(lines: list[Told], room: int, *kinds: str) -> list[Told]:
    """The same, but the oldest lines of whoever takes the most room go first.

    A seat that says little is thus never crowded out by one that says much.
    """
    excess = size_of(lines, *kinds) - room
    if excess <= 0:
        return lines
    dropped, taken = set(), Counter[int | None]()
    by_speaker: dict[int | None, deque[int]] = {}
    for index, told in enumerate(lines):
        if told.kind in kinds:
            by_speaker.setdefault(told.speaker, deque()).append(index)
            taken[told.speaker] += told.size
    while excess > 0 and taken.total():
        loudest = max(taken, key=taken.__getitem__)
        dropped.add(index := by_speaker[loudest].popleft())
        taken[loudest] -= lines[index].size
        excess -= lines[index].size
    return [told for index, told in enumerate(lines) if index not in dropped]
