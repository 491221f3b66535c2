"""A table as the lobby shows it. The host may be playing too, so a hidden window names no seat."""

from typing import Any

from arena.record.spend import dollars, spend
from arena.web.hosted_table import HostedTable
from arena.web.watched_seat import SLOW_SECONDS


def table_row(table: HostedTable, base_url: str) -> dict[str, Any]:
    live, recorded, stored = table.live, table.live.recorded, table.stored
    hidden, result = live.in_hidden_window and stored.status == "open", recorded.state.result()
    if not hidden:
        table.spent_shown = spend(recorded.paid).cost
    stop = None if result else live.stop
    problem = stop and ("play stopped in a window, so no seat is named" if hidden else stop.message)
    late = hidden and not stop and live.windows.age > stored.settings.window_seconds + SLOW_SECONDS
    return {
        "id": table.id,
        "game": recorded.game.id,
        "title": recorded.game.title,
        "created": stored.created,
        "status": "paused" if stop and stored.status == "open" else stored.status,
        "reason": stop and stop.reason,
        "problem": problem,
        "notice": "A window is taking long. Who is asked is a secret, so no seat is named." if late else None,
        "players": [_seat_row(table, seat) for seat in range(len(recorded.players))],
        "waiting": None if live.in_hidden_window else recorded.waiting(),
        "spent": dollars(table.spent_shown),
        "budget": stored.settings.budget,
        "result": result and result._asdict(),
        "first_table": stored.first_table or table.id,
        "next_table": stored.next_table,
        "renewals": stored.renewals,
        "free_seats": table.free_seats(),
        "replay_url": table.replay_url and base_url + table.replay_url,
        "again": live.hosting.again,
        "participant": stored.participant,
        "condition": stored.condition,
    }


def _seat_row(table: HostedTable, seat: int) -> dict[str, Any]:
    live = table.live
    player = live.recorded.players[seat]
    watched = table.watched_seats().get(seat)
    trouble = watched and watched.trouble()
    return {
        "name": player["name"],
        "spec": player["spec"],
        "arrived": live.has_arrived(seat),
        "ready": live.is_ready(seat),
        "has_link": seat in table.stored.seat_hashes,
        "trouble": trouble and trouble.detail,
        "earlier": [{"name": each["name"], "spec": each["spec"]} for each in table.earlier_holders(seat)],
    }
