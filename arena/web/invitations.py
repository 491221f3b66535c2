"""One link with which friends take a table's free seats."""

from typing import Any

from arena.seats.names import UNNAMED
from arena.seats.refusal import Refusal
from arena.web.hosted_table import Table


def free_seats(table: Table) -> list[int]:
    """People's seats whose link nobody has opened."""
    recorded, stored = table.live.recorded, table.stored
    if stored.status != "open" or stored.participant:
        return []
    people = [seat for seat, player in enumerate(recorded.players) if player["spec"] == "human"]
    return [seat for seat in people if seat not in stored.taken and not recorded.moves_made[seat]]


def invitation(table: Table) -> dict[str, Any]:
    """All that the holder of the link is told. Bots and models are not named."""
    free, names = free_seats(table), table.live.names()
    seats = [
        {"name": None if player["name"] == UNNAMED else names[seat], "free": seat in free}
        for seat, player in enumerate(table.live.recorded.players)
    ]
    game = table.live.recorded.game
    return {"game": game.id, "title": game.title, "open": table.stored.status == "open", "seats": seats}


def choose_seat(table: Table, wanted: int | None) -> int:
    """With no wish, the last one that has no name: the host usually means to sit first."""
    free, players = free_seats(table), table.live.recorded.players
    choices = [
        seat for seat in free if (players[seat]["name"] == UNNAMED if wanted is None else seat == wanted)
    ]
    if not choices:
        raise Refusal(409, "seat_taken", "That seat is no longer free. Choose another, or ask the host.")
    return choices[-1]
