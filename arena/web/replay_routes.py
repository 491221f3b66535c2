"""The replay of a table and its grades. Both show every secret, so both wait for the end."""

import asyncio
import secrets
from typing import Literal

from fastapi import APIRouter, Request, Response

from arena.record.read import read_transcript
from arena.seats.guard import bearer
from arena.seats.http import documented, json_response
from arena.seats.refusal import Refusal
from arena.seats.routes import find_place
from arena.seats.schemas import Exact, Replay
from arena.seats.tokens import digest
from arena.viewer.data import packed_replay
from arena.web.hosted_table import Table
from arena.web.requests import as_host, tables_of

router = APIRouter(prefix="/api", tags=["Seats"])

_REQUESTS_A_REPLAY_COSTS = 20


class Grading(Exact):
    """Once it is `graded`, the replay holds the grades. While it is `grading`, ask again."""

    status: Literal["grading", "graded", "failed"]


@router.get("/tables/{table_id}/replay", **documented(Replay, 403, 404, 409))
async def replay_of_table(request: Request, table_id: str) -> Response:
    """An ended match, for the replay viewer. Takes the host's token, or the key in its `replay_url`."""
    return await _replay(_named_table(request, table_id))


@router.get("/seat/replay", **documented(Replay, 403, 409))
async def replay_for_seat(request: Request) -> Response:
    """The same for a seat or a spectator: every hand, whisper and note, but not the seed."""
    return await _replay(_own_table(request))


@router.post("/tables/{table_id}/grades", **documented(Grading, 403, 404, 409))
async def grade_table(request: Request, table_id: str) -> Response:
    """Have a match graded, for its replay. Waits up to 20 seconds."""
    return await _grading(request, _named_table(request, table_id))


@router.post("/seat/grades", **documented(Grading, 403, 409))
async def grade_for_seat(request: Request) -> Response:
    """The same for a seat or a spectator."""
    return await _grading(request, _own_table(request))


def _named_table(request: Request, table_id: str) -> Table:
    """The host may also look back on a table that it closed before the end."""
    tables, token = tables_of(request), bearer(request.headers)
    stored = tables.stored.get(table_id)
    if not (stored and secrets.compare_digest(digest(token), digest(stored.replay_key))):
        table = as_host(request).find(table_id)
        return table if table.stored.status == "closed" else _finished(table)
    table = tables.find(table_id)
    table.replays.take()
    table.replays.give(-_REQUESTS_A_REPLAY_COSTS)
    return _finished(table)


def _own_table(request: Request) -> Table:
    place = find_place(request)
    place.requests.give(-_REQUESTS_A_REPLAY_COSTS)
    if not place.live.rules.replay:
        raise Refusal(403, "no_replay", "This table shows its replay only to the host.")
    return _finished(tables_of(request).find(place.live.id))


def _finished(table: Table) -> Table:
    if not table.live.finished:
        raise Refusal(409, "not_finished", "A replay shows every secret, so it waits for the end.")
    return table


async def _replay(table: Table) -> Response:
    packed = await asyncio.to_thread(lambda: packed_replay(read_transcript(table.transcript_path)))
    return json_response({"packed": packed})


async def _grading(request: Request, table: Table) -> Response:
    return json_response({"status": await request.app.state.reviews.status(table.transcript_path)})
