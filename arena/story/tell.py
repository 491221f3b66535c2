"""One event as one sentence, in any game."""

import json
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, Literal, NamedTuple

from arena.engine.words import listed
from arena.registry import game_part, installed_game
from arena.support.text import quoted

Tone = Literal["heading", "move", "attack", "money", "speech", "pledge", "private", "quiet"]


class Line(NamedTuple):
    """Plain text, never markup. A front end picks a look for the tone."""

    text: str
    tone: Tone = "move"


Happened = Mapping[str, Any]
Teller = Callable[[Happened, Sequence[str]], Line | None]

_VERDICTS: dict[str, tuple[str, Tone]] = {
    "kept": (" keeps a promise", "pledge"),
    "broken": (" breaks a promise", "attack"),
    "met": ("'s demand is met", "pledge"),
    "carried_out": (" carries out a threat", "attack"),
    "empty": ("'s threat proves empty", "attack"),
    "void": ("'s pledge is void", "quiet"),
    "true": ("'s claim is true", "private"),
    "false": ("'s claim is false", "private"),
}


def seat_names(seats: int) -> list[str]:
    """What players are called at a table where nobody knows who sits where."""
    return [f"Seat {seat}" for seat in range(seats)]


def player_names(players: Sequence[Mapping[str, Any]]) -> list[str]:
    """Names with their seats, which tell apart one player in several seats. `FILE.py:Class` is `Class`."""
    return [f"{player['name'].rpartition('.py:')[2]} ({seat})" for seat, player in enumerate(players)]


def tell(
    game_id: str, event: Happened, names: Sequence[str], own: Mapping[str, Teller] | None = None
) -> Line | None:
    """The event in words, or None if it is not worth a line. `own` tellers come before the game's."""
    tellers: Mapping[str, Teller] = own if own and event["type"] in own else game_part(game_id, "story") or {}
    teller = tellers.get(event["type"])
    if event["type"] in ("pledged", "pledge_settled"):
        teller = partial(_pledged if event["type"] == "pledged" else _pledge_settled, game_id)
    try:
        return (_speech if event["type"] == "speech" else teller or _any_event)(event, names)
    except (LookupError, TypeError, ValueError, AttributeError):
        # A stored event may come from other rules than today's. It is still shown, as it stands.
        return _any_event(event, names)


def pledge_in_words(
    game_id: str, pledge: Happened, names: Sequence[str], condition: Happened | None = None
) -> str:
    """As its maker would say it, such as `I hold a stop card.` The game's teller is `pledge:TYPE`."""
    teller: Teller | None = (game_part(game_id, "story") or {}).get(f"pledge:{pledge['type']}")
    words = ((teller and teller(pledge, names)) or _any_event(pledge, names)).text
    if condition is None:
        return words
    known = getattr(installed_game(game_id), "conditions", {})
    terms = known.get(str(condition.get("type")), "on a condition that cannot be checked")
    return f"{words.rstrip('.')}, {terms.replace('`amount`', str(condition.get('amount')))}."


def _pledged(game_id: str, event: Happened, names: Sequence[str]) -> Line:
    hearers = f" in private to {listed([names[seat] for seat in event['to']])}" if event["to"] else ""
    words = pledge_in_words(game_id, event["pledge"], names)
    return Line(f"{names[event['seat']]} pledges{hearers}: {words}", "pledge")


def _pledge_settled(game_id: str, event: Happened, names: Sequence[str]) -> Line:
    verdict, tone = _VERDICTS[event["outcome"]]
    words = pledge_in_words(game_id, event["pledge"], names)
    return Line(f"{names[event['seat']]}{verdict} ({words.rstrip('.')}).", tone)


def _speech(event: Happened, names: Sequence[str]) -> Line:
    verb = f"whispers to {listed([names[seat] for seat in event['to']])}" if event["to"] else "says"
    return Line(f"{names[event['seat']]} {verb}: {quoted(event['say'])}", "speech")


def _any_event(event: Happened, _names: Sequence[str]) -> Line:
    details = [f"{key} {json.dumps(value)}" for key, value in event.items() if key not in ("type", "step")]
    return Line(f"{event['type']}: {', '.join(details)}" if details else event["type"])
