"""Reading sound lines faster than pydantic does. It explains nothing: in doubt it gives up."""

from collections.abc import Sequence
from functools import cache, reduce
from operator import or_
from types import UnionType
from typing import Annotated, Any, NotRequired, Union, get_args, get_origin, get_type_hints

import msgspec
from pydantic_core import from_json
from typing_extensions import is_typeddict

from arena.record.format import AnyRecord, Record

_MAX_DEPTH = 200  # pydantic's
_LIMITS = ("ge", "le", "min_length")
_decode = msgspec.json.Decoder().decode


def sound_records(rows: Sequence[bytes]) -> list[Record] | None:
    """A record for each row, or None if any row is blank, damaged, or nested too deeply."""
    try:
        _check_depth(rows)
        records = list(map(_decode, rows))
        msgspec.convert(records, list[_format()])  # type: ignore[misc]
    except (msgspec.MsgspecError, ValueError):
        return None
    return records


def skimmed_records(rows: Sequence[bytes]) -> list[Record | None] | None:
    """The same check in half the time, for readers that need to know only who moved, and how.

    An event gives None, unless it is first or last. A move without mistakes gives only a few of its fields.
    """
    try:
        _check_depth(rows)
        b"".join(rows).decode()  # msgspec does not look into the text that it skips
        checked = list(map(_format_reader(), rows))
        records: list[Record | None] = []
        for row, each in zip(rows, checked, strict=True):
            if (kind := type(each).__name__) == "EventRecord":
                records.append(None)
            elif kind == "MoveRecord" and each.mistakes is None:
                records.append(
                    {"record": "move", "step": each.step, "seat": each.seat, "source": each.source}
                )
            else:
                records.append(_decode(row))
        records[0], records[-1] = _decode(rows[0]), _decode(rows[-1])
    except (msgspec.MsgspecError, ValueError):
        return None
    return records


def _check_depth(rows: Sequence[bytes]) -> None:
    for row in [row for row in rows if len(row) > 2 * _MAX_DEPTH]:
        if row.count(b"{") + row.count(b"[") >= _MAX_DEPTH:
            from_json(row)  # msgspec has no such limit


@cache
def _format_reader() -> Any:
    return msgspec.json.Decoder(_format()).decode


@cache
def _format() -> Any:
    return _translated(get_args(AnyRecord)[0])


def _translated(hint: Any) -> Any:
    """A type of `format.py` as msgspec takes it, so that the format is written down once."""
    origin, parts = get_origin(hint), get_args(hint)
    if is_typeddict(hint):
        return _struct(hint)
    if origin is NotRequired:
        return _translated(parts[0])
    if origin is Annotated:
        limits = {
            key: getattr(rule, key) for rule in parts[1].metadata for key in _LIMITS if hasattr(rule, key)
        }
        return Annotated[_translated(parts[0]), msgspec.Meta(**limits)]
    if origin in (Union, UnionType):
        return reduce(or_, map(_translated, parts))
    return origin[tuple(map(_translated, parts))] if origin in (list, dict) else hint


def _struct(typed_dict: Any) -> Any:
    hints = get_type_hints(typed_dict, include_extras=True)
    kind = get_args(hints.pop("record"))[0] if "record" in hints else None
    fields: list[Any] = [
        (name, _translated(hint), msgspec.NODEFAULT if name in typed_dict.__required_keys__ else None)
        for name, hint in hints.items()
    ]
    tag_field = "record" if kind else None
    return msgspec.defstruct(
        typed_dict.__name__, fields, tag_field=tag_field, tag=kind, kw_only=True, gc=False
    )
