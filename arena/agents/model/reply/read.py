"""From a model's reply to an answer. In doubt it is asked again, which is cheaper than a wrong move."""

import json
from typing import Any

from arena.agents.model.reply.coerce import Coercer, as_list, spelled, squash, whole_number
from arena.agents.model.reply.extract import Found, values_in
from arena.agents.model.reply.loose_json import MAX_DEPTH, MAX_VALUES, Broken, TooLarge, table_of
from arena.agents.model.reply.shapes import move_shapes
from arena.agents.model.reply.unwrap import BESIDE, Pairs, Table, Unwrapped, unwrap
from arena.agents.player import Mistake
from engine.errors import IllegalMove
from engine.game import Game
from engine.state import View
from engine.validation import brief, unknown

MAX_CHARACTERS = 500_000

_REMARKS = {
    "reasoning", "reason", "thought", "thoughts", "thinking", "rationale", "explanation", "analysis",
    "justification", "strategy", "comment", "confidence",
}  # fmt: skip
_ARGUMENTS = ("arguments", "args", "parameters", "params", "fields")
_EVERYONE = ("all", "everyone", "everybody", "public", "table")
_EMPTY: tuple[object, ...] = (None, "", [])


def read_reply(game: Game, text: str, view: View) -> dict[str, Any]:
    """The one answer in `text`, for `game.read_answer`. Whether its move is legal is the engine's to say.

    Raises `Mistake`, of the kind `unreadable` or `cut_off`.
    """
    try:
        if len(text) > MAX_CHARACTERS:
            raise TooLarge(f"it is longer than {MAX_CHARACTERS:,} characters")
        return _only_answer(game, view, _values(text))
    except TooLarge as error:
        raise _unreadable(f"The reply is too large: {error}.") from None
    except Broken as error:
        raise _unreadable(f"The JSON is unclear: {error}.") from None
    except IllegalMove as refusal:
        raise _unreadable(refusal.message) from None


def _unreadable(reason: str) -> Mistake:
    return Mistake("unreadable", reason)


_decode = json.JSONDecoder(object_pairs_hook=table_of).decode


def _values(text: str, encodings_left: int = 2) -> list[Found]:
    """Clean JSON is read at C speed, if it is plainly within the limits. All else is scanned."""
    body = text.strip("\ufeff \t\r\n")
    if body.startswith("```") and body.endswith("```"):
        body = body[3:-3].removeprefix("json").strip()
    if body.count("{") + body.count("[") <= MAX_DEPTH and body.count(",") < MAX_VALUES:
        try:
            value = _decode(body)
        except ValueError:
            pass
        else:
            if isinstance(value, str) and encodings_left:
                return _values(value, encodings_left - 1)
            return [Found(value, meant=True)]
    return values_in(text.rstrip())


def _only_answer(game: Game, view: View, values: list[Found]) -> Table:
    fitter = Coercer(view)
    answers, meant = [], []
    for found in values:
        for item in found.value if isinstance(found.value, list) else [found.value]:
            if isinstance(item, dict) and (answer := _answer(game, item, fitter)):
                if found.hushed and answer["say"] and not answer["to"]:
                    raise _unreadable("To whisper, put seat numbers in `to`. Write nothing outside the JSON.")
                answers.append(answer)
                if found.meant:
                    meant.append(answer)
    if not answers:
        raise _unreadable("The reply holds no JSON object with a move.")
    if not meant:
        raise _unreadable("The reply mentions a move, but does not give it as its answer.")
    return answers[0] if len(answers) == 1 else _agreed(answers, meant)


def _agreed(answers: list[Table], meant: list[Table]) -> Table:
    """One move written several times counts once, with the last words that came with it."""
    if any(answer["move"] != answers[0]["move"] for answer in answers):
        raise _unreadable("The reply holds more than one move. Choose one.")
    if len({tuple(answer["to"]) for answer in answers if answer["say"] or answer["to"]}) > 1:
        raise _unreadable("The reply holds several answers, for different listeners. Choose one.")
    merged = dict(meant[0])
    for answer in meant[1:]:
        merged.update({key: value for key, value in answer.items() if value})
    return merged


def _answer(game: Game, table: Table, fitter: Coercer) -> Table | None:
    """None if the object is about something else."""
    shapes = move_shapes(game)
    found = unwrap(table, shapes)
    if found is None:
        if any(squash(key) in ("say", "to", "move") for key in table):
            raise _unreadable('Each answer needs a "move": an object with a "type" from the legal moves.')
        return None
    if (name := spelled(found.type, shapes)) not in shapes:
        raise _unreadable(f"There is an {unknown('move', found.type, shapes)}")
    given, beside, strangers = _sorted_out(found, {squash(field) for field in shapes[name]["properties"]})
    move = fitter.fit(table_of([("type", name), *given]), shapes[name])
    game.read_move(move)
    speech = _speech(table_of(beside))
    # A key that we do not know may be the model's way of asking for a whisper.
    if strangers and speech["say"] and not speech["to"]:
        odd = brief(strangers[0][0])
        raise _unreadable(f"{odd} does not belong in an answer. To whisper, put seat numbers in `to`.")
    return {"move": move, **speech}


def _sorted_out(found: Unwrapped, fields: set[str]) -> tuple[Pairs, Pairs, Pairs]:
    """The move's own keys, those that go beside it, and any others, on whichever level each was put."""
    given: Pairs = []
    beside: Pairs = []
    strangers: Pairs = []
    inner: Pairs = []
    for key, value in found.inner:
        holds_fields = key in _ARGUMENTS and key not in fields and isinstance(value, dict)
        inner += value.items() if holds_fields else [(key, value)]
    for is_inner, pairs in ((True, inner), (False, found.outer)):
        for key, value in pairs:
            word = squash(key)
            if word in BESIDE and not (is_inner and word in fields):
                beside += [(word, value)] if value not in _EMPTY else []
            elif word in fields or (is_inner and word not in _REMARKS):
                given.append((key, value))
            elif word not in _REMARKS and value not in _EMPTY:
                strangers.append((key, value))
    return given, beside, strangers


def _speech(given: Table) -> Table:
    say, note = given.get("say", ""), given.get("note", "")
    if not isinstance(say, str):
        raise _unreadable("`say` must be one string.")
    to = [whole_number(seat, "seat") for seat in as_list(given.get("to"))]
    if len(to) == 1 and isinstance(to[0], str) and squash(to[0]) in _EVERYONE:
        to = []
    if not all(type(seat) is int for seat in to):
        if say:
            raise _unreadable("`to` must be a list of seat numbers, or [] to speak to all.")
        to = []
    return {
        "say": say,
        "to": to,
        "note": note if isinstance(note, str) else json.dumps(note, ensure_ascii=False),
    }
