"""The words of a review: a move that may never have been made, where it leads, and the parts of a score."""

import json
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from arena.engine.errors import IllegalMove
from arena.engine.state import View
from arena.registry import game_part
from arena.story.tell import Happened

Events = Sequence[Happened]
Names = Sequence[str]

_UNFIT = (LookupError, TypeError, ValueError, AttributeError)  # stored under other rules, or damaged


class ScorePart(NamedTuple):
    """A part of one seat's score."""

    label: str
    amount: int


class Review(NamedTuple):
    """The `review` part of a game."""

    move: Callable[[Happened, int, Events, Names], str]  # words a seat's move, after the events before it
    sources: Callable[[Events, int], list[ScorePart]]  # for one seat of a finished match
    amount: str  # how to write a score: {} stands for the number
    leads_to: Callable[[Happened, Any, Names], str] = lambda move, view, names: ""
    luck: tuple[str, ...] = ()  # the types of event that tell of a die or a shuffled deck


def _any_move(move: Happened, *_: object) -> str:
    details = [
        f"{key} {json.dumps(value, ensure_ascii=False)}" for key, value in move.items() if key != "type"
    ]
    name = str(move["type"]).replace("_", " ").capitalize()
    return f"{name}: {', '.join(details)}" if details else name


def review_of(game_id: str) -> Review:
    return game_part(game_id, "review") or Review(_any_move, lambda events, seat: [], "{}")


def move_in_words(game_id: str, move: Happened, seat: int, events: Events, names: Names) -> str:
    """Name a move as the table's own button does. `events` are those that came before it."""
    try:
        return review_of(game_id).move(move, seat, events, names)
    except _UNFIT:
        return _any_move(move)


def leads_to(move: Happened, view: View, names: Names) -> str:
    """Say what the rules make of a legal move, from the mover's view. Empty if the game does not say."""
    try:
        return review_of(view["game"]).leads_to(move, view, names)
    except (*_UNFIT, IllegalMove, StopIteration):
        return ""


def outlook_in_words(
    game_id: str, seat: int, placing: float, scores: Sequence[float], names: Names, rival: int | None = None
) -> str:
    """Say what a seat can expect when the game ends, and what one `rival` can."""
    own, other = (amount_in_words(game_id, round(scores[each])) for each in (seat, rival or 0))
    words = f"Likely to end ahead of {min(100, max(0, placing)):.0f}% of rivals, with about {own}"
    return words if rival is None else f"{words} ({names[rival]}: {other})"


def score_sources(game_id: str, events: Events, seat: int) -> list[ScorePart]:
    """List the parts of a seat's score, largest first. Empty if the game does not say."""
    try:
        sources = review_of(game_id).sources(events, seat)
        return sorted((each for each in sources if each.amount), key=lambda each: -each.amount)
    except _UNFIT:
        return []


def amount_in_words(game_id: str, amount: float) -> str:
    return "-" * (amount < 0) + review_of(game_id).amount.format(f"{round(abs(amount), 1):g}")
