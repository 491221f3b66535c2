"""The shapes of the seat API. Answers are built as plain data, for speed; a test holds them to these."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field, StrictInt

from arena.engine.answer import Wait
from arena.seats.limits import MAX_WAIT_SECONDS

Data = dict[str, Any]

_PLEDGE = "A promise, threat or claim from `view.pledge_menu`. It is heard by `to`, and binds nobody."
_WAIT = "A standing order to pass: until the seat is `involved`, or for the rest of the `deal` or round."


class Exact(BaseModel):
    model_config = ConfigDict(extra="forbid")


class TableSettings(BaseModel):
    """What the host chooses for a table, beside the game and its players."""

    model_config = ConfigDict(allow_inf_nan=False)

    window_seconds: float = Field(
        1.0, ge=0.01, le=60, description="The least time of a window in which it is a secret who is asked."
    )
    pace_seconds: float = Field(0.0, ge=0, le=10, description="How long a bot waits, so people can follow.")
    clock_seconds: float | None = Field(None, gt=0, le=86_400, description="The time for each move.")
    budget: float | None = Field(None, ge=0, description="A cap on the table's model calls, in dollars.")
    hints: bool = Field(True, description="Whether a seat may ask for the best move found.")
    reveal: bool = Field(True, description="Whether the end shows seats the replay, and who sat where.")
    whispers_shown: bool = Field(False, description="Whether the replay shows people's whispers to everyone.")
    coach: bool = Field(False, description="A first game: the page teaches as it goes.")


class MatchQuery(BaseModel):
    match: str | None = Field(None, description="Which match. Only a tournament's token needs it.")


class WaitQuery(BaseModel):
    wait: float = Field(
        0, ge=0, allow_inf_nan=False, description=f"Seconds to hold for news; {MAX_WAIT_SECONDS} at most."
    )


class SeatQuery(MatchQuery, WaitQuery):
    after: int = Field(0, ge=0, description="How many of its events this seat already has.")
    since: str | None = Field(None, description="The last `table.version`; empty at first.")
    ready: bool = Field(True, description="False while a person reads the welcome: their clock waits.")


class MoveBody(BaseModel):
    """An answer to the open decision."""

    model_config = ConfigDict(extra="allow")  # a move's fields may be written flat, beside these

    decision: str = Field(description="The open decision's `id`.")
    move: Data | None = Field(None, description="A move with a `type` from `view.menu`.")
    say: str | None = Field(None, description="Speech, heard when the move is.")
    to: list[StrictInt] | None = Field(None, description="The seats that hear it. Empty: everyone.")
    note: str | None = Field(None, description="Private memory, given back as `table.note`.")
    pledge: Data | None = Field(None, description=_PLEDGE)
    wait: Wait | None = Field(None, description=_WAIT)


class SayBody(Exact):
    """Free talk: words, a pledge, or both."""

    say: str = ""
    pledge: Data | None = Field(None, description=_PLEDGE)
    to: list[StrictInt] | None = Field(None, description="The seats that hear it. Empty: everyone.")


class WaitBody(Exact):
    """A standing order for the seat's later decisions."""

    wait: Wait | None = Field(description=f"{_WAIT} Null cancels it.")


class NameBody(Exact):
    """The name that the table sees, and that the match is rated under."""

    name: str
    key: str | None = Field(
        None, max_length=100, description="A secret of the person's own. The same key means the same person."
    )


class PreviewBody(Exact):
    """A move that is not yet made."""

    move: Data


class OpenDecision(Exact):
    """What this seat must answer now."""

    id: str = Field(description="Opaque. Send it back with the move.")
    kind: str
    seconds_left: float | None = Field(description="Until the default move is made. Null with no clock.")


class LogLine(Exact):
    """An event as a sentence of plain text."""

    text: str
    tone: str = Field(description="heading, move, attack, money, speech, pledge, private or quiet.")
    speaker: str | None = Field(None, description="Of speech, if the seat has since changed hands.")


class Outcome(Exact):
    """By seat. The best rank is 1, and equal scores share a rank."""

    scores: list[int]
    ranks: list[int]
    reason: str


class Again(Exact):
    """Another game with the same people, rules and links."""

    wanted: list[int] = Field(description="The seats that have asked for it.")
    needs_host: bool = Field(description="Only the host can start it, since it may cost money.")


class AtTable(Exact):
    """What is true of the table, beside the game."""

    id: str
    title: str
    names: list[str] = Field(description="By seat. `Seat N` where the player is not shown.")
    paused: str | None = Field(description="Why play has stopped, such as `outage` or `budget`.")
    playing: bool = Field(description="False for a spectator, and once the seat is handed to a bot.")
    needs_name: bool
    note: str
    sealed: Data | None = Field(description="This seat's move, while it waits for the others'.")
    wait: Wait | None = Field(description="This seat's standing order to pass.")
    missed: str | None = Field(
        description="In words, the move that the clock made, until the seat moves again."
    )
    window_seconds: float
    clock_seconds: float | None
    hints: bool
    replay: bool
    talk_open: bool = Field(description="At a hosted table, talk goes on after the game.")
    coach: bool = Field(description="A first game, in which the page teaches.")
    notice: str | None = Field(description="Which seat is slow or failing, as a sentence.")
    replay_url: str | None = Field(description="After the end: a link to the replay that opens no seat.")
    last_game_url: str | None = Field(description="In a rematch: the page of the last game's replay.")
    whispers_shown: bool = Field(description="The replay will show people's whispers to everyone.")
    closed_for: str | None = Field(description="Why the table was closed: `closed` if the host chose to.")
    next_url: str | None = Field(description="In a study: where to go after the game, plus `#TOKEN`.")
    again: Again | None = Field(description="After the end, where POST /api/seat/again is possible.")
    waiting: list[int] | None = Field(None, description="With `since`: who has yet to answer. Null: secret.")
    version: str = Field("", description="With `since`: the value for the next request.")
    sealed_words: str | None = Field(None, description="With `since`: `sealed` in words.")
    glossary: Data | None = Field(None, description="With `since`, if `after` is 0: facts for the drawing.")


class Seat(Exact):
    """All that this seat may know."""

    view: Data = Field(description="The position, and in `menu` the legal moves.")
    events: list[Data] = Field(description="Those past this seat's first `after`.")
    lines: list[LogLine | None] = Field(description="One for each of `events`.")
    decision: OpenDecision | None
    result: Outcome | None
    table: AtTable


class MatchRow(Exact):
    """One seat of one match."""

    match: str = Field(description="The value for `?match=`.")
    game: str
    seat: int | None
    decision: OpenDecision | None
    finished: bool


class Matches(Exact):
    """The matches of one token."""

    matches: list[MatchRow]
    done: bool = Field(description="No match is left, and none is to come.")


class Accepted(Exact):
    """It is in the transcript."""

    accepted: bool


class Rules(Exact):
    """The rules under the options in force."""

    text: str = Field(description="Markdown.")
    tree: list[Any] = Field(description="The same for a page: each node is text, or `[tag, *nodes]`.")
    moves: dict[str, Data] = Field(description="The JSON Schema of each type of move.")
    pledges: dict[str, Data] = Field(description="The same for pledges. Empty where they are off.")


class Hint(Exact):
    """The best move found, from only what this seat sees."""

    move: Data
    words: str


class Preview(Exact):
    """What a move would lead to."""

    preview: Data | None = Field(description="The game's own account. Null if it gives none.")
    refusal: str | None = Field(description="Why the move would be illegal, if it would.")
    code: str | None = Field(None, description="The `code` of that refusal.")
