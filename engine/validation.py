"""Checking what users write, with errors of one line that name the key and the mend."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from arena.engine.errors import InputError

Model = TypeVar("Model", bound=BaseModel)


def brief(value: object, limit: int = 60) -> str:
    """A value as it can safely stand in an error message: escaped and short."""
    text = repr(value)
    return text if len(text) <= limit else text[: limit - 1] + "…"


def require_seats(named: Iterable[int], seats: int) -> None:
    for seat in named:
        if seat not in range(seats):
            raise InputError(f"there is no seat {brief(seat)}; this match has seats 0 to {seats - 1}")


def unknown(what: str, name: object, known: Iterable[str]) -> str:
    """The message for a name that is not among `known`, with the nearest one that is."""
    choices = list(known)
    nearest = get_close_matches(str(name)[:100].lower(), choices, n=1)
    mend = f"did you mean {nearest[0]!r}?" if nearest else f"choose from {', '.join(choices)}"
    return f"unknown {what} {brief(name)}; {mend}"


def fold(text: Any) -> Any:
    """A keyword in the form that we compare: `Max-Rounds ` is `max_rounds`. Other values pass."""
    return text.strip().lower().replace("-", "_").replace(" ", "_") if isinstance(text, str) else text


def fold_keys(table: Mapping[Any, Any]) -> dict[Any, Any]:
    folded: dict[Any, Any] = {}
    for key, value in table.items():
        if fold(key) in folded:
            raise ValueError(f"key {brief(key)} is given twice; keep one")
        folded[fold(key)] = value
    return folded


def _refuse_bool(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError(f"should be a whole number, not {str(value).lower()}")
    return value


Whole = Annotated[int, BeforeValidator(_refuse_bool)]
AnyCase = BeforeValidator(fold)


class UserModel(BaseModel):
    """A table that a user writes: keys in any letter case, and no key that we do not know."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        if not isinstance(data, Mapping):
            return data
        table = fold_keys(data)
        for key in table:
            if key not in cls.model_fields:
                raise ValueError(unknown("key", key, cls.model_fields))
        return table


def explain(error: ValidationError) -> str:
    """Pydantic's first complaint as one line."""
    first = error.errors(include_url=False)[0]
    parts = (f"[{part}]" if isinstance(part, int) else f".{brief(part)[1:-1]}" for part in first["loc"])
    place = "".join(parts).lstrip(".")
    if first["type"] == "missing":
        return f"{place} is missing; add it"
    if first["type"] == "extra_forbidden":
        return f"{place} does not belong here; remove it"
    if first["type"] == "value_error":
        problem = first["msg"].removeprefix("Value error, ")
    elif first["type"] in ("model_type", "dict_type"):
        problem = f"should be a table of keys and values, not {brief(first['input'])}"
    else:
        problem = f"{first['msg'].removeprefix('Input ')}, not {brief(first['input'])}"
    return f"{place}: {problem}" if place else problem


def validated(model: type[Model], data: object, where: str) -> Model:
    """`data` as a `model`, or an `InputError` that begins with `where`."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise InputError(f"{where}: {explain(error)}") from None
