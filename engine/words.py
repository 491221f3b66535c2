"""Small things done to text, by the engine and by everything above it."""

from collections.abc import Sequence


def listed(items: Sequence[str]) -> str:
    """Join items as a sentence does: `a`, `a and b`, or `a, b and c`."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def storable(text: str) -> str:
    """Half a surrogate pair, which JSON allows and UTF-8 does not, becomes `?`."""
    return text if text.isascii() else text.encode("utf-8", "replace").decode()
