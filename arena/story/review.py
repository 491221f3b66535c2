"""The words of a review: a move that may never have been made, and where a score came from."""

import json
from collections.abc import Callable, Sequence
from typing import NamedTuple

from arena.registry import game_part
from arena.story.tell import Happened

Events = Sequence[Happened]
Names = Sequence[str]

_UNFIT = (LookupError, TypeError, ValueError, AttributeError)  # stored under other rules, or damaged


class Source(NamedTuple):
    """A part of one seat's score."""

    label: str
    amount: int


class Review(NamedTuple):
    """The `review` part of a game. The events are those of the match, at least up to the move."""

    move: Callable[[Happened, int, Events, Names], str]  # from a move and its seat; as an order, "Pass"
    sources: Callable[[Events, int], list[Source]]  # for one seat of a finished match
    amount: str  # how to write a score: {} stands for the number


def _any_move(move: Happened, *_: object) -> str:
    details = [
        f"{key} {json.dumps(value, ensure_ascii=False)}" for key, value in move.items() if key != "type"
    ]
    name = str(move["type"]).replace("_", " ").capitalize()
    return f"{name}: {', '.join(details)}" if details else name


def _review_of(game_id: str) -> Review:
    return game_part(game_id, "review") or Review(_any_move, lambda events, seat: [], "{}")


def move_in_words(game_id: str, move: Happened, seat: int, events: Events, names: Names) -> str:
    try:
        return _review_of(game_id).move(move, seat, events, names)
    except _UNFIT:
        return _any_move(move)


def score_sources(game_id: str, events: Events, seat: int) -> list[Source]:
    """Largest first. Empty if the game does not say."""
    try:
        sources = _review_of(game_id).sources(events, seat)
        return sorted((each for each in sources if each.amount), key=lambda each: -each.amount)
    except _UNFIT:
        return []


def amount_in_words(game_id: str, amount: float) -> str:
    return "-" * (amount < 0) + _review_of(game_id).amount.format(f"{round(abs(amount), 1):g}")
