"""Text as it reads once JSON's numbered escapes are undone."""

import re
from collections.abc import Sequence

# A reply that is quoted in a prompt has more backslashes. Two halves make one character beyond 16 bits.
_ESCAPE = re.compile(
    r"(?<!\\)\\+u(?:([dD][89abAB][\da-fA-F]{2})\\+u([dD][c-fC-F][\da-fA-F]{2})|([\da-fA-F]{4}))", re.ASCII
)


def unescaped(text: str) -> tuple[str, Sequence[int]]:
    """Return the text with its escapes undone, and where in `text` each character, and the end, lie."""
    if "\\u" not in text:
        return text, range(len(text) + 1)
    pieces: list[str] = []
    places: list[int] = []
    done = 0
    for found in _ESCAPE.finditer(text):
        character = bytes.fromhex("".join(found.groups(""))).decode("utf-16-be", "replace")
        pieces += [text[done : found.start()], character]
        places += range(done, found.start() + 1)
        done = found.end()
    return "".join([*pieces, text[done:]]), [*places, *range(done, len(text) + 1)]
