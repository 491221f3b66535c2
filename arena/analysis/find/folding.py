"""Matching text in any script, however it was typed: case, accents, width and look-alike letters aside."""

import re
import unicodedata
from collections.abc import Iterator

# Latin, Greek and Cyrillic accents, and the vowel signs that Hebrew and Arabic mostly leave out.
# Marks that make another letter, as in Devanagari, Thai or kana, are kept.
_OPTIONAL = re.compile("[\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u065f\u0670\ufe0f]")
_SAME = str.maketrans(
    {
        "\u064a": "\u06cc",  # Arabic yeh, alef maksura and kaf, as a Persian keyboard gives them
        "\u0649": "\u06cc",
        "\u0643": "\u06a9",
        "\u0131": "i",
        "\u2018": "'",
        "\u2019": "'",
        "\u201c": '"',
        "\u201d": '"',
    }
)
_VOICING = "\u3099\u309a"


class _Folds(dict[int, str]):
    """Each character folds by itself, so that a place in folded text leads back to the original."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        category = unicodedata.category(character)
        if category == "Nd":
            folded = str(unicodedata.digit(character))
        elif category == "Cf":  # joiners and marks of direction, which do not show
            folded = ""
        else:
            plain = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold())
            folded = _OPTIONAL.sub("", plain).translate(_SAME)
        self[code] = folded
        return folded


_FOLDS = _Folds()


def folded(text: str) -> str:
    return text.lower() if text.isascii() else text.translate(_FOLDS)


def literal(text: str) -> str:
    """A pattern for this text in folded text, with any run of white space between its words."""
    return r"\s+".join(map(re.escape, folded(text).split()))


def spans(pattern: re.Pattern[str], text: str) -> Iterator[tuple[int, int, re.Match[str]]]:
    """Where in `text` the pattern matches once it is folded. Half a syllable or letter is no match."""
    plain = folded(text)
    origins: list[int] = []
    for found in pattern.finditer(plain):
        start, end = found.span()
        if text.isascii() or start == end:
            yield start, end, found
            continue
        origins = origins or [*(at for at, each in enumerate(text) for _ in _FOLDS[ord(each)]), len(text)]
        if origins[end] != origins[end - 1] and not plain.startswith(tuple(_VOICING), end):
            yield origins[start], origins[end], found
