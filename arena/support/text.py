"""Keeping players' text from acting on whatever shows it."""

import json
import re

# Control codes, line separators, overrides of writing direction, and halves of surrogate pairs.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def _escape(match: re.Match[str]) -> str:
    return f"\\u{ord(match[0]):04x}"


def one_line(text: str) -> str:
    """`text` on one line, with anything that a terminal would obey spelled out."""
    return _UNSAFE.sub(_escape, re.sub(r"[\r\n\t]+", " ", text))


def printable(text: str) -> str:
    """Do as `one_line` does, but keep the line breaks."""
    return "\n".join(one_line(line) for line in text.replace("\r\n", "\n").split("\n"))


def quoted(text: str) -> str:
    """`text` as a JSON string on one line, so that it cannot end its own quotation."""
    return _UNSAFE.sub(_escape, json.dumps(text, ensure_ascii=False))


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
