"""Reading sound lines faster than pydantic does. It explains nothing: in doubt it gives up."""

from collections.abc import Mapping, Sequence
from functools import cache, reduce
from operator import or_
from types import UnionType
from typing import Annotated, Any, NotRequired, Union, get_args, get_origin, get_type_hints

import msgspec
from pydantic_core import from_json
from typing_extensions import is_typeddict

from arena.record.format import AnyRecord, Record

MAX_DEPTH = 200  # pydantic's
_LIMITS = ("ge", "le", "min_length")
_decode = msgspec.json.Decoder().decode


def sound_records(rows: Sequence[bytes]) -> list[Record] | None:
    """A record for each row, or None if any row is blank, damaged, or nested too deeply."""
    try:
        _check_depth(rows)
        records = list(map(_decode, rows))
        msgspec.convert(records, _format())
    except (msgspec.MsgspecError, ValueError):
        return None
    return records


def _check_depth(rows: Sequence[bytes]) -> None:
    for row in [row for row in rows if len(row) > 2 * MAX_DEPTH]:
        if row.count(b"{") + row.count(b"[") >= MAX_DEPTH:
            from_json(row)  # msgspec has no such limit


@cache
def _format() -> Any:
    return list[record_types({})]  # type: ignore[misc]


def record_types(own: Mapping[Any, Any]) -> Any:
    """The union of all records. `own` gives the types to use for some of them."""
    kinds = get_args(get_args(AnyRecord)[0])
    return reduce(or_, (own.get(kind) or translated(kind) for kind in kinds))


def translated(hint: Any) -> Any:
    """A type of `format.py` as msgspec takes it, so that the format is written down once."""
    origin, parts = get_origin(hint), get_args(hint)
    if is_typeddict(hint):
        return _struct(hint)
    if origin is NotRequired:
        return translated(parts[0])
    if origin is Annotated:
        limits = {
            key: getattr(rule, key) for rule in parts[1].metadata for key in _LIMITS if hasattr(rule, key)
        }
        return Annotated[translated(parts[0]), msgspec.Meta(**limits)]
    if origin in (Union, UnionType):
        return reduce(or_, map(translated, parts))
    return origin[tuple(map(translated, parts))] if origin in (list, dict) else hint


@cache
def _struct(typed_dict: Any) -> Any:
    hints = get_type_hints(typed_dict, include_extras=True)
    kind = get_args(hints.pop("record"))[0] if "record" in hints else None
    fields: list[Any] = [
        (name, translated(hint), msgspec.NODEFAULT if name in typed_dict.__required_keys__ else None)
        for name, hint in hints.items()
    ]
    tag_field = "record" if kind else None
    return msgspec.defstruct(
        typed_dict.__name__, fields, tag_field=tag_field, tag=kind, kw_only=True, gc=False
    )
