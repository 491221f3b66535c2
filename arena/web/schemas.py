"""The bodies of the routes that only a server of tables has."""

from pydantic import BaseModel, ConfigDict, Field, StrictInt

from arena.seats.schemas import Again, Data, Exact, Outcome, TableSettings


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

    player: str = Field(description="As in `players`, or the name of one who held the seat before.")


class GoOn(Exact):
    """Going on after a pause."""

    budget: float | None = Field(None, ge=0, allow_inf_nan=False, description="A new cap; null lifts it.")


class SeatWanted(Exact):
    """Which seat's link is wanted."""

    seat: StrictInt | None = Field(
        None, description="Null: for the host, the spectators'; for a guest, any that the host did not name."
    )


class Link(Exact):
    """The way into a seat. The server keeps only the token's hash."""

    seat: int | None
    token: str
    url: str
    renewals: int = Field(0, description="How often this link has been replaced.")


class MadeTable(Exact):
    """A table in play."""

    id: str
    seats: list[Link] = Field(description="One for each `human` or `remote` seat.")
    watch_url: str
    watch_token: str
    join_url: str = Field(description="With this, friends take the people's seats that are still free.")


class TableRow(Exact):
    """A table as its host sees it."""

    id: str
    game: str
    title: str
    created: str
    status: str = Field(description="open, paused, finished or closed.")
    reason: str | None
    problem: str | None
    notice: str | None = Field(description="A delay that cannot be shown at its seat.")
    players: list[Data] = Field(description="Each has `trouble`, if it is slow, failing or only falls back.")
    waiting: list[int] | None
    spent: str
    budget: float | None
    result: Outcome | None
    first_table: str = Field(description="The first that was played with these links.")
    next_table: str | None = Field(description="The game that followed, which has the links now.")
    renewals: dict[str, int] = Field(description="How often each link was replaced.")
    free_seats: list[int]
    replay_url: str | None = Field(description="After the end, unless withdrawn: opens only the replay.")
    again: Again | None
    participant: str | None
    condition: str | None


class ListQuery(BaseModel):
    skip: int = Field(0, ge=0, description="How many of the latest ended tables to leave out.")


class TableList(Exact):
    """The open tables and one page of the others, newest first."""

    tables: list[TableRow]
    ended: int = Field(description="How many tables are finished or closed.")
    page_size: int


class Invitation(Exact):
    """A table as the holder of its invitation sees it."""

    game: str
    title: str
    open: bool
    seats: list[Data] = Field(description="Each with its `name`, or null, and whether it is `free`.")


class QrWanted(Exact):
    """What the code is to hold."""

    url: str = Field(max_length=500, pattern=r"^[!-~]+$")


class QrCode(Exact):
    """Without its margin."""

    rows: list[str] = Field(description="`1` is dark and `0` is light.")


class Offer(Exact):
    """What tables can be made of."""

    games: list[Data] = Field(description="Each with its seat counts, bots and options.")
    players: list[Data] = Field(description="The host's named players.")
    study: bool = Field(description="Whether this server runs a study. See GET /api/study.")
