"""The routes that only a server of tables has: the host's, and the replays of finished tables."""

import asyncio
from typing import Any

from fastapi import APIRouter, Request, Response

from arena.agents.scripted import bots_of
from arena.record.read import read_transcript
from arena.registry import find_game, game_ids
from arena.seats.guard import bearer
from arena.seats.http import gives, json_response, read_body, takes
from arena.seats.refusal import Refusal
from arena.seats.routes import find_place
from arena.seats.schemas import Replay
from arena.viewer.data import packed_replay
from arena.web import schemas as shapes
from arena.web.hosted_table import Table
from arena.web.table_file import TableSettings
from arena.web.table_store import TableStore
from engine.errors import InputError

router = APIRouter(prefix="/api", tags=["Host"])

_REQUESTS_A_REPLAY_COSTS = 20


def _as_host(request: Request) -> TableStore:
    tables: TableStore = request.app.state.tables
    token = bearer(request.headers)
    if tables.is_host(token):
        tables.requests.take()
        return tables
    if grant := request.app.state.access.grant(token):
        grant.requests.take()
        raise Refusal(403, "not_host", "Only the host can do this.")
    raise Refusal(401, "unknown_token", "Send the host's token as `Authorization: Bearer TOKEN`.")


def _link(request: Request, seat: int | None, token: str) -> dict[str, Any]:
    """The token goes after `#`, which browsers never send, so it stays out of every log."""
    base = request.app.state.tables.public_url or f"{request.url.scheme}://{request.headers['host']}"
    return {"seat": seat, "token": token, "url": f"{base}/table#{token}"}


def _must_be_open(table: Table) -> None:
    if table.stored.status != "open":
        raise Refusal(409, "table_ended", f"This table is {table.stored.status}.")


def _must_have_seat(table: Table, seat: int) -> None:
    if not 0 <= seat < table.live.recorded.state.seats:
        raise Refusal(404, "no_such_seat", f"The seats are 0 to {table.live.recorded.state.seats - 1}.")


@router.post("/tables", responses=gives(shapes.MadeTable, 403, 422), openapi_extra=takes(shapes.NewTable))
async def make_table(request: Request) -> Response:
    """Make a table. Play starts at once."""
    tables = _as_host(request)
    body = await read_body(request, shapes.NewTable)
    setup = tables.config.setup(body.game, len(body.players), body.options or {})
    players = [tables.config.requested_player(text) for text in body.players]
    settings = TableSettings(**body.model_dump(include=set(TableSettings.model_fields)))
    table, tokens = tables.create(setup, players, settings, body.seed, body.names_shown)
    watch, *seats = (_link(request, seat, token) for seat, token in tokens.items())
    return json_response(
        {"id": table.id, "seats": seats, "watch_url": watch["url"], "watch_token": watch["token"]}
    )


@router.get("/tables", responses=gives(shapes.TableList, 403))
async def list_tables(request: Request) -> Response:
    """The tables, with who is waited for, the spend, and why any is paused."""
    return json_response({"tables": [table.summary() for table in _as_host(request).listed()]})


@router.get("/games", responses=gives(shapes.Offer, 403))
async def list_games(request: Request) -> Response:
    """The games, their bots and options, and the host's named players."""
    config = _as_host(request).config
    games = []
    for game_id in game_ids():
        try:
            game = find_game(game_id)
        except InputError:
            continue  # one broken package must not close the lobby
        games.append(
            {
                "id": game.id,
                "title": game.title,
                "seats": list(game.seat_counts),
                "bots": {name: bot.about for name, bot in bots_of(game.id).items()},
                "options": game.options_model.model_json_schema()["properties"],
                "defaults": config.setup(game.id, game.seat_counts[0], {}).plain_options,
            }
        )
    players = [{"name": player.name, "spec": player.spec} for player in config.players.values()]
    return json_response({"games": games, "players": players})


@router.post(
    "/tables/{table_id}/seats/{seat}",
    responses=gives(shapes.TableRow, 403, 404, 409, 422),
    openapi_extra=takes(shapes.NewPlayer),
)
async def hand_over(request: Request, table_id: str, seat: int) -> Response:
    """Hand a seat to another player, once calls in flight are in. A person's old link can still watch it."""
    tables = _as_host(request)
    table = tables.find(table_id)
    player = tables.config.requested_player((await read_body(request, shapes.NewPlayer)).player)
    _must_have_seat(table, seat)
    async with table.busy:
        _must_be_open(table)
        table.check_player(player)
        await table.go_on({seat: player})
    return json_response(table.summary())


@router.post(
    "/tables/{table_id}/resume",
    responses=gives(shapes.TableRow, 403, 404, 409),
    openapi_extra=takes(shapes.GoOn),
)
async def go_on(request: Request, table_id: str) -> Response:
    """Go on after a pause, with a new spend cap if one is given."""
    table = _as_host(request).find(table_id)
    body = await read_body(request, shapes.GoOn)
    async with table.busy:
        _must_be_open(table)
        if "budget" in body.model_fields_set:
            table.stored.settings.budget = body.budget
            table.save()
        await table.go_on()
    return json_response(table.summary())


@router.post(
    "/tables/{table_id}/links",
    responses=gives(shapes.Link, 403, 404, 409),
    openapi_extra=takes(shapes.LinkWanted),
)
async def replace_link(request: Request, table_id: str) -> Response:
    """A new link for a seat or for the spectators. The old one stops working."""
    tables = _as_host(request)
    seat = (await read_body(request, shapes.LinkWanted)).seat
    table = tables.find(table_id)
    if seat is not None:
        _must_have_seat(table, seat)
        if not table.live.holds(seat):
            raise Refusal(409, "not_outside", "A bot or a model holds that seat, so it has no link.")
    return json_response(_link(request, seat, tables.new_link(table, seat)))


@router.delete("/tables/{table_id}", responses=gives(shapes.TableRow, 403, 404))
async def close_table(request: Request, table_id: str) -> Response:
    """End play at a table. Its transcript stays, unfinished."""
    table = _as_host(request).find(table_id)
    async with table.busy:
        await table.leave(for_good=True)
    return json_response(table.summary())


@router.get("/tables/{table_id}/replay", responses=gives(Replay, 403, 404, 409))
async def replay_for_host(request: Request, table_id: str) -> Response:
    """A finished match, for the replay viewer."""
    return await _replay(_as_host(request).find(table_id))


@router.get("/seat/replay", responses=gives(Replay, 409), tags=["Seats"])
async def replay_for_seat(request: Request) -> Response:
    """The same for a seat or a spectator: every hand, whisper and note, but not the seed."""
    place = find_place(request)
    place.requests.give(-_REQUESTS_A_REPLAY_COSTS)
    return await _replay(request.app.state.tables.find(place.live.id))


async def _replay(table: Table) -> Response:
    if not table.live.finished:
        raise Refusal(409, "not_finished", "A replay shows every secret, so it waits for the end.")
    packed = await asyncio.to_thread(lambda: packed_replay(read_transcript(table.transcript_path)))
    return json_response({"packed": packed})
