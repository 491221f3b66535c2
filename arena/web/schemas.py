"""The bodies of the host's routes."""

from pydantic import ConfigDict, Field, StrictInt

from arena.seats.schemas import Data, Exact, Outcome
from arena.web.table_file import TableSettings


class NewTable(TableSettings):
    """A table to make."""

    model_config = ConfigDict(extra="forbid")

    game: str = Field(max_length=100)
    players: list[str] = Field(
        max_length=100,
        description="By seat, `SPEC` or `NAME=SPEC`: human, remote, a bot, provider/model or a named one.",
    )
    options: Data | None = Field(None, description="The game's options, but for `content`.")
    seed: StrictInt | None = Field(None, description="Random unless given. Whoever knows it knows the deck.")
    names_shown: bool = Field(False, description="Show which bot or model sits where.")


class NewPlayer(Exact):
    """Who takes the seat."""

    player: str = Field(description="As in `players`.")


class GoOn(Exact):
    """Going on after a pause."""

    budget: float | None = Field(None, ge=0, allow_inf_nan=False, description="A new cap; null lifts it.")


class LinkWanted(Exact):
    """Whose link to replace."""

    seat: StrictInt | None = Field(None, description="Null: the spectators'.")


class Link(Exact):
    """The way into a seat. The server keeps only the token's hash."""

    seat: int | None
    token: str
    url: str


class MadeTable(Exact):
    """A table in play."""

    id: str
    seats: list[Link] = Field(description="One for each `human` or `remote` seat.")
    watch_url: str
    watch_token: str


class TableRow(Exact):
    """A table as its host sees it."""

    id: str
    game: str
    title: str
    created: str
    status: str = Field(description="open, paused, finished or closed.")
    reason: str | None
    problem: str | None
    players: list[Data]
    waiting: list[int] | None
    spent: str
    budget: float | None
    result: Outcome | None


class TableList(Exact):
    """The open tables and the latest of the others, newest first."""

    tables: list[TableRow]


class Offer(Exact):
    """What tables can be made of."""

    games: list[Data] = Field(description="Each with its seat counts, bots and options.")
    players: list[Data] = Field(description="The host's named players.")
