"""What guests can do at a hosted table, beside playing: take a seat, or ask for another game."""

from fastapi import APIRouter, Request, Response

from arena.seats.guard import bearer
from arena.seats.http import documented, json_response, read_body
from arena.seats.names import UNNAMED
from arena.seats.refusal import Refusal
from arena.seats.routes import find_place
from arena.seats.schemas import Accepted
from arena.web import schemas
from arena.web.requests import renewed_link, tables_of

router = APIRouter(prefix="/api", tags=["Seats"])


@router.get("/join", **documented(schemas.Invitation))
async def read_invitation(request: Request) -> Response:
    """The table that an invitation's token is for, and its free seats. Bots and models are not named."""
    table = tables_of(request).inviting(bearer(request.headers))
    free, names, game = table.free_seats(), table.live.names(), table.live.recorded.game
    seats = [
        {"name": None if player["name"] == UNNAMED else names[seat], "free": seat in free}
        for seat, player in enumerate(table.live.recorded.players)
    ]
    is_open = table.stored.status == "open"
    return json_response({"game": game.id, "title": game.title, "open": is_open, "seats": seats})


@router.post("/join", **documented(schemas.Link, 409, 422, body=schemas.SeatWanted))
async def join(request: Request) -> Response:
    """Take a free seat with an invitation's token. The seat's earlier link, which nobody opened, ends."""
    tables, token = tables_of(request), bearer(request.headers)
    tables.inviting(token)
    wanted = (await read_body(request, schemas.SeatWanted)).seat
    table = tables.inviting(token)  # it may have been replaced while the body came
    free, players = table.free_seats(), table.live.recorded.players
    # With no wish, it is the last one that has no name: the host usually means to sit first.
    unnamed = [each for each in free if players[each]["name"] == UNNAMED]
    seat = max(unnamed, default=-1) if wanted is None else wanted
    if seat not in free:
        raise Refusal(409, "seat_taken", "That seat is no longer free. Choose another, or ask the host.")
    table.stored.taken.add(seat)
    return json_response(renewed_link(request, table, seat))


@router.post("/seat/again", **documented(Accepted, 403, 409))
async def ask_to_play_again(request: Request) -> Response:
    """Ask for another game. With people and bots only, it starts once every person has asked."""
    place, tables = find_place(request), tables_of(request)
    live, again = place.live, place.live.hosting.again
    if place.seat is None or not live.holds(place.seat):
        raise Refusal(403, "spectator", "Only those who played to the end can ask for another game.")
    if again is None:
        raise Refusal(409, "not_finished", "This game is not over, or cannot be played again.")
    table = tables.find(live.id)
    table.stored.again_wanted = sorted({*again["wanted"], place.seat})
    table.publish()
    people = [seat for seat in range(live.recorded.state.seats) if live.holds(seat)]
    if table.stored.again_wanted == people and not again["needs_host"]:
        tables.play_again(table)
    return json_response({"accepted": True})
