"""How an exported table is declared. The declaration is also its data dictionary."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

Row = dict[str, Any]
Kind = Literal["text", "json", "integer", "number", "boolean"]  # `json` is written as text


class Column(NamedTuple):
    name: str
    kind: Kind
    about: str
    personal: bool = False  # free text, which may hold a person's name or an address
    identifying: bool = False  # could be matched to a person, so a redacted export leaves it empty


MATCH_ID = Column("match_id", "text", "The match. Joins every table.")
STEP = Column("step", "integer", "The step; `arena show FILE --from STEP` opens it.")
SEAT = Column("seat", "integer", "The seat, from 0. With `match_id`, joins `seats`.")
PLAYER = Column("player", "text", "The name of whoever held the seat at that step.", personal=True)
SOURCE = Column(
    "source",
    "text",
    "`agent`, or how the move was made for it: `fallback`, `timeout`, `forced`, `standing` or `automatic`.",
)
INHERITED = Column("inherited", "boolean", "In a fork: copied from the parent, so not a new observation.")


@dataclass(frozen=True)
class Table:
    """`rows` takes a log of one match, and leaves `match_id`, `player` and `inherited` to be added.

    Keys that are no column are dropped. Tables with one name are one table, with the columns of all.
    """

    name: str
    about: str
    columns: Sequence[Column]
    rows: Callable[[Any], Iterable[Row]]


def table(*columns: Column) -> Callable[[Callable[[Any], Iterable[Row]]], Table]:
    """Make a function that yields rows a table. Its name is the table's, and its docstring is exported."""
    return lambda rows: Table(rows.__name__, " ".join((rows.__doc__ or "").split()), columns, rows)


def move_table(*columns: Column) -> Callable[[Callable[[Any], Iterable[Row]]], Table]:
    """Make a table whose rows are moves, with the columns that say who made each, when and how."""
    return table(MATCH_ID, STEP, SEAT, PLAYER, *columns, SOURCE, INHERITED)
