"""From a model's reply to an answer: find the JSON, parse it, coerce its values, and check their form.

In doubt the model is asked again, which is cheaper than a wrong move.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from arena.agents.model.reply.coerce import Coercer, speech_and_note, standing_order
from arena.agents.model.reply.extract import Piece, values_in
from arena.agents.model.reply.loose_json import Broken, TooLarge
from arena.agents.model.reply.shapes import move_shapes, pledge_shapes
from arena.agents.model.reply.unwrap import JsonObject, Parts, unwrap
from arena.agents.player import Mistake
from arena.engine.errors import IllegalMove
from arena.engine.game import Game
from arena.engine.state import View
from arena.engine.validation import brief


class Reading(NamedTuple):
    answer: JsonObject  # for `game.read_answer`; whether it is legal is the engine's to say
    at_edge: bool  # it opens or ends the reply; with prose on both sides it may be a mere mention


def read_reply(
    game: Game,
    text: str,
    view: View,
    optional: Collection[str] = (),
    events: Sequence[Mapping[str, Any]] | None = None,
) -> Reading:
    """The one answer in `text`. `optional` names which of `pledge` and `wait` the model was offered.

    Give the `events` that the seat has seen, so that a quotation of them is refused. Leave them out only for
    a reply that has been played already. Raises `Mistake`, of the kind `unreadable` or `cut_off`.
    """

    def speech() -> list[str]:
        return [it["say"] for it in events or () if it["type"] == "speech" and it["seat"] != view["seat"]]

    try:
        readings = list(_readings(game, values_in(text, speech), view, optional))
        for key in () if events is None else ("say", "pledge"):
            if len({repr(each.answer[key]) for each in readings if each.answer.get(key)}) > 1:
                raise Mistake("unreadable", f"The reply holds more than one `{key}`. Choose one.")
        return _single(readings)
    except TooLarge as error:
        raise Mistake("unreadable", f"The reply is too large: {error}.") from None
    except Broken as error:
        raise Mistake("unreadable", f"The JSON is unclear: {error}.") from None
    except IllegalMove as refusal:
        raise Mistake("unreadable", refusal.message) from None


def _readings(game: Game, values: list[Piece], view: View, optional: Collection[str]) -> Iterator[Reading]:
    shapes, coercer = move_shapes(game), Coercer(view)
    for value, at_edge, quoted in values:
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, dict) and (parts := unwrap(item, shapes, optional)):
                move = coercer.fit(parts.move, shapes[parts.move["type"]])
                pledge = coercer.pledge(parts.beside.get("pledge"), pledge_shapes(game))
                more = {"pledge": pledge, "wait": standing_order(parts.beside.get("wait"))}
                answer = {"move": move, **speech_and_note(parts.beside, pledge is not None)}
                answer |= {key: value for key, value in more.items() if value is not None}
                _check_form(game, answer, parts)
                if quoted:
                    raise Mistake(
                        "unreadable", "The reply quotes JSON that another seat said. Send only your own."
                    )
                yield Reading(answer, at_edge)


def _check_form(game: Game, answer: JsonObject, parts: Parts) -> None:
    game.read_answer(answer)
    # A key that we do not know may be the model's way of asking for a whisper.
    if parts.strangers and _speaks(answer) and not answer["to"]:
        odd = brief(parts.strangers[0])
        raise Mistake(
            "unreadable", f"{odd} does not belong in an answer. To whisper, put seat numbers in `to`."
        )


def _speaks(answer: JsonObject) -> bool:
    return bool(answer["say"] or "pledge" in answer)


def _single(readings: list[Reading]) -> Reading:
    """One move written several times counts once, with the last words that came with it."""
    answers = [reading.answer for reading in readings]
    if not answers:
        raise Mistake("unreadable", "The reply holds no JSON object with a move.")
    if any(answer["move"] != answers[0]["move"] for answer in answers):
        raise Mistake("unreadable", "The reply holds more than one move. Choose one.")
    if len({tuple(answer["to"]) for answer in answers if _speaks(answer) or answer["to"]}) > 1:
        raise Mistake("unreadable", "The reply holds several answers, for different listeners. Choose one.")
    at_edge = [reading.answer for reading in readings if reading.at_edge]
    merged, *later = at_edge or answers
    for answer in later:
        merged |= {key: value for key, value in answer.items() if value}
    return Reading(merged, bool(at_edge))
