"""The host's routes."""

import segno
from fastapi import Request

from arena.agents.scripted import bots_of
from arena.engine.errors import InputError
from arena.registry import find_game, game_ids
from arena.seats.http import Routes
from arena.seats.refusal import Refusal
from arena.seats.schemas import Data, TableSettings
from arena.seats.tokens import digest, new_token
from arena.web import schemas as shapes
from arena.web.hosted_table import HostedTable
from arena.web.requests import BaseUrl, Host, HostsTable, link_to, renewed_link, tables_of
from arena.web.table_file import StoredTable
from arena.web.table_row import table_row
from arena.web.table_store import ENDED_LISTED, new_table_id, timestamp

router = Routes("Host")


def _must_be_open(table: HostedTable) -> None:
    if table.stored.status != "open":
        raise Refusal(409, "table_ended", f"This table is {table.stored.status}.")


def _seat_named(table: HostedTable, seat: str | int) -> int:
    seats = table.live.recorded.state.seats
    if str(seat) not in map(str, range(seats)):
        raise Refusal(404, "no_such_seat", f"The seats are 0 to {seats - 1}.")
    return int(seat)


@router.serve("POST /tables", shapes.MadeTable, 403, 422)
async def make_table(tables: Host, request: Request, body: shapes.NewTable) -> Data:
    """Make a table. Play starts at once."""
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
    table = tables.create(
        new_table_id(setup.game), stored, setup, players, body.seed, names_shown=body.names_shown
    )
    return {
        "id": table.id,
        "seats": [link_to(request, seat, token) for seat, token in tokens.items()],
        "watch_url": link_to(request, None, watch)["url"],
        "watch_token": watch,
        "join_url": link_to(request, None, join, "/join")["url"],
    }


@router.serve("GET /tables", shapes.TableList, 403)
async def list_tables(tables: Host, base_url: BaseUrl, query: shapes.ListQuery) -> Data:
    """The tables, with who is waited for, the spend, and what holds any of them up."""
    rows = [table_row(table, base_url) for table in tables.listed(query.skip)]
    ended = sum(stored.status != "open" for stored in tables.stored.values())
    return {"tables": rows, "ended": ended, "page_size": ENDED_LISTED}


@router.serve("GET /games", shapes.Offer, 403)
async def list_games(tables: Host, request: Request) -> Data:
    """The games, their bots and options, and the host's named players."""
    config, games = tables.config, []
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
    return {"games": games, "players": players, "study": bool(request.app.state.study)}


@router.serve("POST /tables/{table_id}/seats/{seat}", shapes.TableRow, 403, 404, 409, 422)
async def hand_over(table: HostsTable, request: Request, base_url: BaseUrl, body: shapes.NewPlayer) -> Data:
    """Hand a seat to another player, at once. A person's old link can still watch it."""
    seat = _seat_named(table, request.path_params["seat"])
    async with table.busy:
        _must_be_open(table)
        await table.hand_over(seat, body.player)
    return table_row(table, base_url)


@router.serve("POST /tables/{table_id}/resume", shapes.TableRow, 403, 404, 409)
async def go_on(table: HostsTable, base_url: BaseUrl, body: shapes.GoOn) -> Data:
    """Go on after a pause, with a new spend cap if one is given."""
    async with table.busy:
        _must_be_open(table)
        if "budget" in body.model_fields_set:
            if table.terms.budget:
                raise Refusal(409, "in_study", "A study's budget is set in its file.")
            table.set_budget(body.budget)
        await table.go_on()
    return table_row(table, base_url)


@router.serve("POST /tables/{table_id}/links", shapes.Link, 403, 404, 409)
async def replace_link(table: HostsTable, request: Request, body: shapes.SeatWanted) -> Data:
    """A new link for a seat or for the spectators. The old one ends, and so does a name typed with it."""
    if body.seat is not None and not table.live.holds(_seat_named(table, body.seat)):
        raise Refusal(409, "not_outside", "A bot or a model holds that seat, so it has no link.")
    return renewed_link(request, table, "watch" if body.seat is None else body.seat)


@router.serve("POST /tables/{table_id}/invitation", shapes.Link, 403, 404, 409)
async def replace_invitation(table: HostsTable, request: Request) -> Data:
    """A new link with which friends take the free seats. The old one stops working."""
    _must_be_open(table)
    return renewed_link(request, table, "join")


@router.serve("DELETE /tables/{table_id}/replay_link", shapes.TableRow, 403, 404)
@router.serve("POST /tables/{table_id}/replay_link", shapes.TableRow, 403, 404)
async def change_replay_link(table: HostsTable, request: Request, base_url: BaseUrl) -> Data:
    """End the replay's link. POST makes a new one, and after DELETE only the seats can see the replay."""
    table.stored.count_renewal("replay")
    table.stored.replay_withdrawn = request.method == "DELETE"
    table.publish()
    return table_row(table, base_url)


@router.serve("POST /tables/{table_id}/again", shapes.TableRow, 403, 404, 409, 422)
async def play_again(table: HostsTable, request: Request, base_url: BaseUrl) -> Data:
    """A new game after a finished one, with its players and rules. Its links now open the new game."""
    return table_row(tables_of(request).play_again(table), base_url)


@router.serve("DELETE /tables/{table_id}", shapes.TableRow, 403, 404)
async def close_table(table: HostsTable, base_url: BaseUrl) -> Data:
    """End play at a table. Its transcript stays, unfinished."""
    async with table.busy:
        table.close()
    return table_row(table, base_url)


@router.serve("POST /qr", shapes.QrCode, 403, 422)
async def draw_qr_code(_: Host, body: shapes.QrWanted) -> Data:
    """A link as a QR code."""
    return {"rows": ["".join(map(str, row)) for row in segno.make_qr(body.url, error="m").matrix]}
