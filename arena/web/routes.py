"""The host's routes."""

from typing import Any

import segno
from fastapi import APIRouter, Request, Response

from arena.agents.scripted import bots_of
from arena.engine.errors import InputError
from arena.registry import find_game, game_ids
from arena.seats.http import documented, json_response, read_body, read_query
from arena.seats.refusal import Refusal
from arena.seats.tokens import digest, new_token
from arena.web import schemas as shapes
from arena.web.hosted_table import HostedTable
from arena.web.requests import as_host, base_url, link_to, renewed_link
from arena.web.table_file import StoredTable, TableSettings
from arena.web.table_row import table_row
from arena.web.table_store import ENDED_LISTED, new_table_id, timestamp

router = APIRouter(prefix="/api", tags=["Host"])


def _must_be_open(table: HostedTable) -> None:
    if table.stored.status != "open":
        raise Refusal(409, "table_ended", f"This table is {table.stored.status}.")


def _must_have_seat(table: HostedTable, seat: int) -> None:
    if not 0 <= seat < table.live.recorded.state.seats:
        raise Refusal(404, "no_such_seat", f"The seats are 0 to {table.live.recorded.state.seats - 1}.")


@router.post("/tables", **documented(shapes.MadeTable, 403, 422, body=shapes.NewTable))
async def make_table(request: Request) -> Response:
    """Make a table. Play starts at once."""
    tables = as_host(request)
    body = await read_body(request, shapes.NewTable)
    setup = tables.config.setup(body.game, len(body.players), body.options or {})
    players = [tables.config.requested_player(text) for text in body.players]
    settings = TableSettings(**body.model_dump(include=set(TableSettings.model_fields)))
    tokens = {seat: new_token() for seat, each in enumerate(players) if each.kind in ("human", "remote")}
    watch, join = new_token(), new_token()
    stored = StoredTable(
        created=timestamp(),
        settings=settings,
        seat_hashes={seat: digest(token) for seat, token in tokens.items()},
        watch_hash=digest(watch),
        join_hash=digest(join),
    )
    shown: dict[str, Any] = {"names_shown": True} if body.names_shown else {}
    table = tables.create(new_table_id(setup.game), stored, setup, players, body.seed, **shown)
    return json_response(
        {
            "id": table.id,
            "seats": [link_to(request, seat, token) for seat, token in tokens.items()],
            "watch_url": link_to(request, None, watch)["url"],
            "watch_token": watch,
            "join_url": link_to(request, None, join, "/join")["url"],
        }
    )


@router.get("/tables", **documented(shapes.TableList, 403, query=shapes.ListQuery))
async def list_tables(request: Request) -> Response:
    """The tables, with who is waited for, the spend, and what holds any of them up."""
    tables = as_host(request)
    skip = read_query(request, shapes.ListQuery).skip
    rows = [table_row(table, base_url(request)) for table in tables.listed(skip)]
    ended = sum(stored.status != "open" for stored in tables.stored.values())
    return json_response({"tables": rows, "ended": ended, "page_size": ENDED_LISTED})


@router.get("/games", **documented(shapes.Offer, 403))
async def list_games(request: Request) -> Response:
    """The games, their bots and options, and the host's named players."""
    config = as_host(request).config
    games = []
    for game_id in game_ids():
        try:
            game = find_game(game_id)
        except InputError:
            continue  # one broken package must not close the lobby
        bots = bots_of(game.id)
        games.append(
            {
                "id": game.id,
                "title": game.title,
                "seats": list(game.seat_counts),
                "bots": {name: bot.about for name, bot in bots.items()},
                "usual_bot": next((name for name, bot in bots.items() if bot.usual), "random"),
                "options": game.options_model.model_json_schema()["properties"],
                "defaults": config.setup(game.id, game.seat_counts[0], {}).options.model_dump(mode="json"),
            }
        )
    players = [{"name": player.name, "spec": player.spec} for player in config.players.values()]
    return json_response({"games": games, "players": players, "study": bool(request.app.state.study)})


@router.post(
    "/tables/{table_id}/seats/{seat}",
    **documented(shapes.TableRow, 403, 404, 409, 422, body=shapes.NewPlayer),
)
async def hand_over(request: Request, table_id: str, seat: int) -> Response:
    """Hand a seat to another player, at once. A person's old link can still watch it."""
    table = as_host(request).find(table_id)
    body = await read_body(request, shapes.NewPlayer)
    _must_have_seat(table, seat)
    async with table.busy:
        _must_be_open(table)
        await table.hand_over(seat, body.player)
    return json_response(table_row(table, base_url(request)))


@router.post("/tables/{table_id}/resume", **documented(shapes.TableRow, 403, 404, 409, body=shapes.GoOn))
async def go_on(request: Request, table_id: str) -> Response:
    """Go on after a pause, with a new spend cap if one is given."""
    table = as_host(request).find(table_id)
    body = await read_body(request, shapes.GoOn)
    async with table.busy:
        _must_be_open(table)
        if "budget" in body.model_fields_set:
            if table.terms.budget:
                raise Refusal(409, "in_study", "A study's budget is set in its file.")
            table.set_budget(body.budget)
        await table.go_on()
    return json_response(table_row(table, base_url(request)))


@router.post("/tables/{table_id}/links", **documented(shapes.Link, 403, 404, 409, body=shapes.LinkWanted))
async def replace_link(request: Request, table_id: str) -> Response:
    """A new link for a seat or for the spectators. The old one ends, and so does a name typed with it."""
    tables = as_host(request)
    seat = (await read_body(request, shapes.LinkWanted)).seat
    table = tables.find(table_id)
    if seat is not None:
        _must_have_seat(table, seat)
        if not table.live.holds(seat):
            raise Refusal(409, "not_outside", "A bot or a model holds that seat, so it has no link.")
    return json_response(renewed_link(request, table, "watch" if seat is None else seat))


@router.post("/tables/{table_id}/invitation", **documented(shapes.Link, 403, 404, 409))
async def replace_invitation(request: Request, table_id: str) -> Response:
    """A new link with which friends take the free seats. The old one stops working."""
    table = as_host(request).find(table_id)
    _must_be_open(table)
    return json_response(renewed_link(request, table, "join"))


@router.delete("/tables/{table_id}/replay_link", **documented(shapes.TableRow, 403, 404))
@router.post("/tables/{table_id}/replay_link", **documented(shapes.TableRow, 403, 404))
async def change_replay_link(request: Request, table_id: str) -> Response:
    """End the replay's link. POST makes a new one, and after DELETE only the seats can see the replay."""
    table = as_host(request).find(table_id)
    table.stored.count_renewal("replay")
    table.stored.replay_withdrawn = request.method == "DELETE"
    table.publish()
    return json_response(table_row(table, base_url(request)))


@router.post("/tables/{table_id}/again", **documented(shapes.TableRow, 403, 404, 409, 422))
async def play_again(request: Request, table_id: str) -> Response:
    """A new game after a finished one, with its players and rules. Its links now open the new game."""
    tables = as_host(request)
    return json_response(table_row(tables.play_again(tables.find(table_id)), base_url(request)))


@router.delete("/tables/{table_id}", **documented(shapes.TableRow, 403, 404))
async def close_table(request: Request, table_id: str) -> Response:
    """End play at a table. Its transcript stays, unfinished."""
    table = as_host(request).find(table_id)
    async with table.busy:
        table.close()
    return json_response(table_row(table, base_url(request)))


@router.post("/qr", **documented(shapes.QrCode, 403, 422, body=shapes.QrWanted))
async def draw_qr_code(request: Request) -> Response:
    """A link as a QR code."""
    as_host(request)
    code = segno.make_qr((await read_body(request, shapes.QrWanted)).url, error="m")
    return json_response({"rows": ["".join(map(str, row)) for row in code.matrix]})
