"""JSON as models write it: other quotes, comments, trailing commas, Python's words.

Only the notation is forgiven. Nothing is added, so a value that does not end is never completed.
Libraries that repair JSON do complete it, which is why none is used here.
"""

import re
from typing import Any

from arena.engine.validation import brief

MAX_DEPTH = 16
MAX_VALUES = 5000

_GAP = re.compile(r"(?:[\s\ufeff\u200b]++|(?://|#)[^\n]*+|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?)*+")
_BARE = re.compile(r"[\w$.+-]++")
_NUMBER = re.compile(r"-?[0-9]{1,18}(\.[0-9]{1,18})?")
_WORDS = {"true": True, "false": False, "null": None, "none": None}
_CLOSERS = {"{": "}", "[": "]", "(": ")"}
# An apostrophe between letters does not end a string. Curly quotes may hold one level of their own kind.
_STRINGS = {
    '"': re.compile(r'"((?:[^"\\]++|\\.)*+)"', re.DOTALL),
    "'": re.compile(r"'((?:[^'\\]++|\\.|(?<=\w)'(?=\w))*+)'", re.DOTALL),
    "\u2018": re.compile(r"\u2018((?:[^\u2019\\]++|\\.|(?<=\w)\u2019(?=\w))*+)\u2019", re.DOTALL),
    "\u201c": re.compile(
        r"\u201c((?:[^\u201c\u201d\\]++|\\.|\u201c[^\u201c\u201d]*+\u201d)*+)\u201d", re.DOTALL
    ),
}
_SWALLOWED_KEY = re.compile(r"""(?<!\\)["'\u201d\u2019]\s*+,\s*+["'\u201c\u2018]to["'\u201d\u2019]\s*+:""")
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)", re.DOTALL)
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", **{char: char for char in "\"'\\/"}}


class Broken(ValueError):
    """Not a value."""


class CutOff(Broken):
    """The text ends inside a value."""


class TooLarge(ValueError):
    pass


def table_of(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A key may come twice only with the same value: nobody can say which of two was meant."""
    table = dict(pairs)
    if len(table) < len(pairs):
        for key, value in pairs:
            if table[key] != value:
                raise Broken(f"the key {brief(key)} is given twice")
    return table


def _unescape(match: re.Match[str]) -> str:
    code = match[1]
    return chr(int(code[1:], 16)) if len(code) > 1 else _ESCAPED.get(code, match[0])


class Parser:
    """Reads values from one text. It never goes back, and its limits hold for the text as a whole."""

    def __init__(self, text: str) -> None:
        self._text = text
        self.at = 0
        self._values_left = MAX_VALUES

    def value_at(self, start: int) -> Any:
        """The value that begins at `start`. Afterwards `at` is its end, or how far it made sense."""
        self.at = start
        return self._value(MAX_DEPTH)

    def _peek(self) -> str:
        gap = _GAP.match(self._text, self.at)
        assert gap is not None
        self.at = gap.end()
        return self._text[self.at : self.at + 1]

    def _expected(self, what: str) -> Broken:
        kind = Broken if self.at < len(self._text) else CutOff
        return kind(f"expected {what} at {brief(self._text[self.at : self.at + 20])}")

    def _value(self, depth: int) -> Any:
        self._values_left -= 1
        if self._values_left < 0:
            raise TooLarge(f"it holds more than {MAX_VALUES:,} values")
        first = self._peek()
        if first in _CLOSERS:
            if depth == 0:
                raise TooLarge(f"it nests deeper than {MAX_DEPTH} levels")
            self.at += 1
            items = self._items(_CLOSERS[first], depth - 1)
            return table_of(items) if first == "{" else items
        word = self._word("a value")
        if first in _STRINGS:
            return word
        if number := _NUMBER.fullmatch(word):
            return float(word) if number[1] else int(word)
        return _WORDS.get(word.lower(), word)

    def _items(self, closer: str, depth: int) -> list[Any]:
        items = []
        while self._peek() != closer:
            items.append(self._pair(depth) if closer == "}" else self._value(depth))
            end = self.at
            following = self._peek()
            if following == ",":
                self.at += 1
            elif following != closer and not (following == '"' and "\n" in self._text[end : self.at]):
                raise self._expected(f"a comma or {closer}")
        self.at += 1
        return items

    def _pair(self, depth: int) -> tuple[str, Any]:
        key = self._word("a key")
        if self._peek() != ":":
            raise self._expected("a colon")
        self.at += 1
        return key, self._value(depth)

    def _word(self, what: str) -> str:
        """A string, in quotes or bare."""
        quote = self._text[self.at : self.at + 1]
        found = _STRINGS.get(quote, _BARE).match(self._text, self.at)
        if found is None:
            if quote in _STRINGS:
                self.at = len(self._text)
            raise self._expected(what)
        self.at = found.end()
        if quote not in _STRINGS:
            return found[0]
        if _SWALLOWED_KEY.search(found[1]):
            raise Broken("a string begins with one kind of quotation mark and ends with another")
        if "\\" not in found[1]:
            return found[1]
        halves = _ESCAPE.sub(_unescape, found[1])
        return halves.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def whole_value(text: str) -> Any:
    """The value that is all of `text`."""
    parser = Parser(text)
    value = parser.value_at(0)
    if text[parser.at :].strip():
        raise Broken(f"expected nothing more at {brief(text[parser.at : parser.at + 20])}")
    return value
