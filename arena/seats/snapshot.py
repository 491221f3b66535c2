"""All that a seat or a spectator is sent. It is built from allowed fields, and is the only way out."""

from collections.abc import Callable
from typing import Any

from arena.record.format import Record
from arena.seats.live_match import LiveMatch
from arena.seats.tokens import digest
from arena.story.review import move_in_words
from arena.story.tell import tell
from arena.viewer.browser import glossary


def snapshot(live: LiveMatch, seat: int | None, after: int, watching: bool) -> dict[str, Any]:
    """`watching` adds what a page needs to follow the table from moment to moment."""
    recorded = live.recorded
    state, names = recorded.state, live.names()
    events = live.seen_by(seat)[after:]
    result = state.result()
    own = None if seat is None else recorded.answers.get(seat)
    table: dict[str, Any] = {
        "id": live.id,
        "title": recorded.game.title,
        "names": names,
        "paused": live.paused,
        "playing": live.holds(seat),
        "needs_name": live.needs_name(seat),
        "note": "" if seat is None else state.notes[seat],
        "sealed": own and own.move.model_dump(),
        "wait": None if seat is None else recorded.orders.by_seat.get(seat),
        "missed": None if seat is None else in_words(live, seat, live.missed.get(seat)),
        "window_seconds": live.settings.window_seconds,
        "clock_seconds": live.clock_of(seat),
        "hints": live.settings.hints,
        "replay": live.settings.reveal,
        "coach": live.settings.coach,
        "whispers_shown": live.settings.whispers_shown,
        "talk_open": live.talk_open,
        **live.hosting.shown(),
    }
    if watching:
        table |= {"waiting": _waiting(live), "version": version(live, seat)}
        if seat is not None and table["sealed"]:
            table["sealed_words"] = in_words(live, seat, table["sealed"])
        if after == 0:
            table["glossary"] = glossary(recorded.game.id, state.setup.plain_content)
    return {
        "view": state.view(seat),
        "events": events,
        "lines": [_line(live, event, names) for event in events],
        "decision": live.decision_of(seat),
        "result": result and result._asdict(),
        "table": table,
    }


def in_words(live: LiveMatch, seat: int, move: Record | None) -> str | None:
    """One of the seat's own moves, worded from what that seat has seen."""
    if move is None:
        return None
    return move_in_words(live.recorded.game.id, move, seat, live.recorded.seen_by(seat), live.names())


def _line(live: LiveMatch, event: Record, names: list[str]) -> dict[str, Any] | None:
    """A line keeps the names of those who held the seats when it happened."""
    then = live.names(event) if live.seat_names.changed_hands else names
    line = tell(live.recorded.game.id, event, then)
    if line and event["type"] == "speech" and then[event["seat"]] != names[event["seat"]]:
        return {**line._asdict(), "speaker": then[event["seat"]]}
    return line and line._asdict()


def _waiting(live: LiveMatch) -> list[int] | None:
    return None if live.in_hidden_window else live.recorded.waiting()


def version(live: LiveMatch, seat: int | None) -> str:
    """Changes with the snapshot. A hash of what this seat is shown, since a counter would count secrets."""
    progress = live.recorded.state.step, len(live.seen_by(seat)), _waiting(live), live.asks(seat)
    order = None if seat is None else live.recorded.orders.by_seat.get(seat)
    own = live.holds(seat), live.is_timed(seat), order
    return digest(repr((progress, own, live.names(), live.paused, live.hosting.shown())))[:12]


def news_for(live: LiveMatch, seat: int | None, after: int, since: str | None) -> Callable[[], bool]:
    """What ends a wait: any change since a version, or else something that a player must act on."""
    if since is not None:
        return lambda: version(live, seat) != since
    return lambda: len(live.recorded.seen_by(seat)) > after or live.asks(seat) or live.finished
