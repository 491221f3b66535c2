"""Reading the TOML and JSON files that users write, however their editor saved them."""

import json
import re
import tomllib
from pathlib import Path
from typing import Any

from pydantic_core import from_json

from arena.engine.errors import InputError
from arena.engine.validation import brief

MAX_BYTES = 1_000_000
MAX_DEPTH = 32
_JSON_TEXT = re.compile(rb'"(?:[^"\\]++|\\.)*+"?')


def decode(raw: bytes, where: str) -> str:
    """Text with plain line ends, from UTF-8, UTF-16 or UTF-32."""
    try:
        text = raw.decode(json.detect_encoding(raw))
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise InputError(f"{where}, line {line}: this is not UTF-8 text; save the file as UTF-8") from None
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            raw = file.read(min(limit, path.stat().st_size or limit) + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', error)}; check the path") from None
    if len(raw) > limit:
        raise InputError(f"{path} is larger than the limit of {limit:,} bytes; is it the right file?")
    return raw


def read_text(path: Path, limit: int = MAX_BYTES) -> str:
    return decode(read_bytes(path, limit), str(path))


def check_values(raw: bytes, where: object, limit: int = 1_000_000) -> bytes:
    """Refuse JSON with a great many small values, which would take far more memory than their bytes."""
    if raw.count(b",") > limit:
        outside_text, texts = _JSON_TEXT.subn(b"", raw, count=2 * limit)
        if texts == 2 * limit or outside_text.count(b",") > limit:
            raise InputError(f"{where} holds more than the limit of {limit:,} values; is it the right file?")
    return raw


def read_json(path: Path, limit: int) -> Any:
    """The data in a JSON file that the arena wrote. Raises `ValueError` if it is not JSON."""
    return from_json(check_values(read_text(path, limit).encode(), path))


def too_deep(value: object, limit: int = MAX_DEPTH) -> bool:
    if not isinstance(value, dict | list):
        return False
    inner = value.values() if isinstance(value, dict) else value
    return limit == 0 or any(too_deep(item, limit - 1) for item in inner)


def _no_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise ValueError(f"key {brief(key)} is given twice")
        table[key] = value
    return table


def read_table(path: Path) -> dict[str, Any]:
    """The keys and values in a file: JSON if it begins with a brace, otherwise TOML."""
    text = read_text(path)
    syntax = "JSON" if text.lstrip().startswith("{") else "TOML"
    nested = InputError(f"{path} nests deeper than {MAX_DEPTH} levels; is it the right file?")
    try:
        table: dict[str, Any] = (
            json.loads(text, object_pairs_hook=_no_repeats) if syntax == "JSON" else tomllib.loads(text)
        )
    except RecursionError:
        raise nested from None
    except ValueError as error:
        raise InputError(f"{path} is not valid {syntax}: {error}; {_likely_mend(text, error)}") from None
    if too_deep(table):
        raise nested
    return table


def _likely_mend(text: str, error: ValueError) -> str:
    if any(word in str(error) for word in ("Unescaped", "hex value", "escape")):
        return "write a path with / or in 'single quotes'"
    if any(quote in text for quote in "\u201c\u201d\u2018\u2019"):
        return "use straight quotes, not curly ones"
    if "\u00a0" in text:
        return "replace non-breaking spaces with plain ones"
    return "mend that line"
