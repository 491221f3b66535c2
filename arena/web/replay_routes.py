"""The replay of a table and its grades. Both show every hand, so both wait for the end."""

import asyncio
import secrets
from typing import Annotated, Literal

from fastapi import Request
from pydantic import Field

from arena.grading import reviews
from arena.record.read import read_transcript
from arena.seats.guard import bearer
from arena.seats.http import Routes
from arena.seats.refusal import Refusal
from arena.seats.routes import find_place
from arena.seats.schemas import Data, Exact
from arena.seats.tokens import digest
from arena.viewer.data import pack, replay_data
from arena.web.hosted_table import HostedTable
from arena.web.requests import as_host, tables_of
from arena.web.whispers import withhold_whispers

router = Routes("Seats")

_REQUESTS_A_REPLAY_COSTS = 20


class Replay(Exact):
    """A finished match, for the replay viewer."""

    packed: str
    url: str | None = Field(description="The link to share, which opens no seat. Null if it is withdrawn.")


class Grading(Exact):
    """Once it is `graded`, the replay holds the grades. While it is `grading`, ask again."""

    status: Literal["grading", "graded", "failed"]


def _table_to_replay(request: Request) -> tuple[HostedTable, int | None]:
    """The table, if this request may see its replay, and the seat that the request holds there."""
    tables, token = tables_of(request), bearer(request.headers)
    table_id = request.path_params.get("table_id") or find_place(request).live.id
    stored, seat, may_be_closed = tables.stored.get(table_id), None, False
    if stored and stored.replay_key and secrets.compare_digest(digest(token), digest(stored.replay_key)):
        tables.find(table_id).replays.take(_REQUESTS_A_REPLAY_COSTS)
    elif stored and digest(token) in stored.hashes():
        find_place(request).requests.take(_REQUESTS_A_REPLAY_COSTS)  # a link that was replaced fails here
        seat = stored.hashes()[digest(token)]
        if not stored.settings.reveal or (seat is None and not stored.replay_key):
            raise Refusal(403, "no_replay", "The host does not show you this table's replay.")
    else:
        as_host(request)
        may_be_closed = True
    table = tables.find(table_id)
    if not (table.live.finished or (may_be_closed and table.stored.status == "closed")):
        raise Refusal(409, "not_finished", "A replay shows every hand, so it waits for the end.")
    return table, seat


Viewing = Annotated[tuple[HostedTable, int | None], _table_to_replay]


@router.serve("GET /seat/replay", Replay, 403, 409)
@router.serve("GET /tables/{table_id}/replay", Replay, 403, 404, 409)
async def read_replay(viewing: Viewing) -> Data:
    """An ended match, for the replay viewer: every hand, but not the seed, nor others' private whispers.

    A table's route takes the key in its `replay_url`, the host's token, or a token that played or watched
    this very game. The seat's route is for the game that a seat's or a spectator's token opens now.
    """
    table, seat = viewing  # the host is one more who did not hear a whisper, since the host may have played
    holders = enumerate(map(table.live.seat_names.holders, range(table.live.recorded.state.seats)))
    people = [place for place, players in holders if any(each["spec"] == "human" for each in players)]

    def packed() -> str:
        replay = replay_data(read_transcript(table.transcript_path))
        if not table.stored.settings.whispers_shown:
            withhold_whispers(replay, people, seat)
        return pack(replay)

    return {"packed": await asyncio.to_thread(packed), "url": table.replay_url}


@router.serve("POST /seat/grades", Grading, 403, 409)
@router.serve("POST /tables/{table_id}/grades", Grading, 403, 404, 409)
async def grade_table(viewing: Viewing) -> Data:
    """Have a match graded, for its replay, with any token that opens that. Waits up to 20 seconds."""
    table, _ = viewing
    return {"status": await reviews.status(table.transcript_path)}
