"""The replay of a table and its grades. Both show every hand, so both wait for the end."""

import asyncio
import secrets
from typing import Literal

from fastapi import APIRouter, Request, Response
from pydantic import Field

from arena.grading import reviews
from arena.record.read import read_transcript
from arena.seats.guard import bearer
from arena.seats.http import documented, json_response
from arena.seats.refusal import Refusal
from arena.seats.routes import find_place
from arena.seats.schemas import Exact
from arena.seats.tokens import digest
from arena.viewer.data import pack, replay_data
from arena.web.hosted_table import HostedTable
from arena.web.requests import as_host, tables_of
from arena.web.whispers import withhold_whispers

router = APIRouter(prefix="/api", tags=["Seats"])

_REQUESTS_A_REPLAY_COSTS = 20


class Replay(Exact):
    """A finished match, for the replay viewer."""

    packed: str
    url: str | None = Field(description="The link to share, which opens no seat. Null if it is withdrawn.")


class Grading(Exact):
    """Once it is `graded`, the replay holds the grades. While it is `grading`, ask again."""

    status: Literal["grading", "graded", "failed"]


@router.get("/tables/{table_id}/replay", **documented(Replay, 403, 404, 409))
async def replay_of_table(request: Request, table_id: str) -> Response:
    """An ended match, for the replay viewer: every hand, but not the seed, nor others' private whispers.

    Takes the key in its `replay_url`, the host's token, or a token that played or watched this very game.
    """
    return await _replay(*_named_table(request, table_id))


@router.get("/seat/replay", **documented(Replay, 403, 409))
async def replay_for_seat(request: Request) -> Response:
    """The same for the game that a seat's or a spectator's token opens now."""
    return await _replay(*_named_table(request, find_place(request).live.id))


@router.post("/tables/{table_id}/grades", **documented(Grading, 403, 404, 409))
async def grade_table(request: Request, table_id: str) -> Response:
    """Have a match graded, for its replay. Waits up to 20 seconds."""
    table, _ = _named_table(request, table_id)
    return json_response({"status": await reviews.status(table.transcript_path)})


@router.post("/seat/grades", **documented(Grading, 403, 409))
async def grade_for_seat(request: Request) -> Response:
    """The same for the game that a seat's or a spectator's token opens now."""
    return await grade_table(request, find_place(request).live.id)


def _named_table(request: Request, table_id: str) -> tuple[HostedTable, int | None]:
    """The table, if this request may see its replay, and the seat that the request holds there."""
    tables, token = tables_of(request), bearer(request.headers)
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


async def _replay(table: HostedTable, seat: int | None) -> Response:
    """The host is one more who did not hear a whisper, since the host may have played."""
    holders = enumerate(map(table.live.seat_names.holders, range(table.live.recorded.state.seats)))
    people = [place for place, players in holders if any(each["spec"] == "human" for each in players)]

    def packed() -> str:
        replay = replay_data(read_transcript(table.transcript_path))
        if not table.stored.settings.whispers_shown:
            withhold_whispers(replay, people, seat)
        return pack(replay)

    return json_response({"packed": await asyncio.to_thread(packed), "url": table.replay_url})
