"""What guests can do at a hosted table, beside playing: take a seat, or ask for another game."""

from typing import Annotated

from fastapi import Request

from arena.seats.guard import bearer
from arena.seats.http import Routes
from arena.seats.names import UNNAMED
from arena.seats.refusal import Refusal
from arena.seats.routes import AnyPlace
from arena.seats.schemas import Accepted, Data
from arena.web import schemas
from arena.web.hosted_table import HostedTable
from arena.web.requests import renewed_link, tables_of

router = Routes("Seats")

Inviting = Annotated[HostedTable, lambda request: tables_of(request).inviting(bearer(request.headers))]


@router.serve("GET /join", schemas.Invitation)
async def read_invitation(table: Inviting) -> Data:
    """The table that an invitation's token is for, and its free seats. Bots and models are not named."""
    free, names, game = table.free_seats(), table.live.names(), table.live.recorded.game
    seats = [
        {"name": None if player["name"] == UNNAMED else names[seat], "free": seat in free}
        for seat, player in enumerate(table.live.recorded.players)
    ]
    return {"game": game.id, "title": game.title, "open": table.stored.status == "open", "seats": seats}


# The token is checked before the body, and again after, as it may have been replaced while that came.
@router.serve("POST /join", schemas.Link, 409, 422)
async def join(_: Inviting, body: schemas.SeatWanted, table: Inviting, request: Request) -> Data:
    """Take a free seat with an invitation's token. The seat's earlier link, which nobody opened, ends."""
    free, players = table.free_seats(), table.live.recorded.players
    # With no wish, it is the last one that has no name: the host usually means to sit first.
    unnamed = [each for each in free if players[each]["name"] == UNNAMED]
    seat = max(unnamed, default=-1) if body.seat is None else body.seat
    if seat not in free:
        raise Refusal(409, "seat_taken", "That seat is no longer free. Choose another, or ask the host.")
    table.stored.taken.add(seat)
    return renewed_link(request, table, seat)


@router.serve("POST /seat/again", Accepted, 403, 409)
async def ask_to_play_again(place: AnyPlace, request: Request) -> None:
    """Ask for another game. With people and bots only, it starts once every person has asked."""
    tables, live, again = tables_of(request), place.live, place.live.hosting.again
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
