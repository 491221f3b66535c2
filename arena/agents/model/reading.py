"""From a model's reply to an answer. In doubt it is asked again, which is cheaper than a wrong move."""

import json
from typing import Any

from arena.agents.model.fitting import Fitter, as_list, spelled, squash, whole_number
from arena.agents.model.loose_json import MAX_DEPTH, MAX_VALUES, Broken, TooLarge, table_of
from arena.agents.model.scanning import Found, values_in
from arena.agents.model.shapes import move_shapes
from arena.agents.player import Mistake
from engine.errors import IllegalMove
from engine.game import Game
from engine.state import View
from engine.validation import brief, unknown

MAX_CHARACTERS = 500_000

Table = dict[str, Any]

# Keys are compared squashed. A move is looked for under the wrappers, and under no other key.
_WRAPPERS = frozenset(
    "move action answer finalanswer finalmove mymove response reply result output decision "
    "arguments args parameters input function functioncall toolcall toolcalls".split()
)
_ENVELOPE_TYPES = ("function", "tool_use", "function_call", "tool_call")
_REMARKS = frozenset(
    "reasoning reason thought thoughts thinking rationale explanation analysis justification strategy "
    "comment confidence".split()
)
_BESIDE = ("say", "to", "note")
_EVERYONE = ("all", "everyone", "everybody", "public", "table")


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
    fitter = Fitter(view)
    answers, meant = [], []
    for found in values:
        for item in found.value if isinstance(found.value, list) else [found.value]:
            if isinstance(item, dict) and (answer := _answer(game, item, fitter)):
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


def _answer(game: Game, table: Table, fitter: Fitter) -> Table | None:
    """None if the object is about something else."""
    shapes = move_shapes(game)
    kind, inner, outer = _unwrap(game, table)
    if kind is None:
        if any(squash(key) in ("say", "to", "move") for key in table):
            raise _unreadable('Each answer needs a "move": an object with a "type" from the legal moves.')
        return None
    if (name := spelled(kind, shapes)) not in shapes:
        raise _unreadable(f"There is an {unknown('move', kind, shapes)}")
    fields = {squash(field) for field in shapes[name]["properties"]}
    move, beside, strangers = [], [], []
    for is_inner, pairs in ((True, inner), (False, outer)):
        for key, value in pairs:
            word = key if key in _BESIDE or key in fields else squash(key)
            if word in _BESIDE and not (is_inner and word in fields):
                beside.append((word, value))
            elif word not in _REMARKS or word in fields:
                (move if is_inner or word in fields else strangers).append((key, value))
    fitted = fitter.fit(table_of([("type", name), *move]), shapes[name])
    game.read_move(fitted)
    speech = _speech(table_of([(key, value) for key, value in beside if value not in (None, "", [])]))
    # A key that we do not know may be the model's way of asking for a whisper.
    if (
        speech["say"]
        and not speech["to"]
        and (odd := [key for key, value in strangers if value not in (None, "", [])])
    ):
        raise _unreadable(
            f"{brief(odd[0])} does not belong in an answer. To whisper, put seat numbers in `to`."
        )
    return {"move": fitted, **speech}


Pairs = list[tuple[str, Any]]


def _unwrap(game: Game, table: Table, depth: int = 4) -> tuple[str | None, Pairs, Pairs]:
    """The move's type, the keys of the object that names it, and those of the objects around that."""
    keys = {key: key if key in ("move", "type", *_BESIDE) else squash(key) for key in table}

    def without(*used: str) -> Pairs:
        return [(key, value) for key, value in table.items() if key not in used]

    tags = [key for key in table if keys[key] == "type" and table[key] not in _ENVELOPE_TYPES]
    if tags:
        kind = table_of([("type", table[key]) for key in tags])["type"]
        if not isinstance(kind, str):
            raise _unreadable('"type" must be the name of one move.')
        return kind, without(*tags), []
    if depth == 0:
        return None, [], []
    wrapped = {key: inner for key in table if keys[key] in _WRAPPERS and (inner := _opened(table[key]))}
    unwrapped = {
        key: found for key, inner in wrapped.items() if (found := _unwrap(game, inner, depth - 1))[0]
    }
    if len(unwrapped) > 1:
        raise _unreadable("The reply holds more than one move. Choose one.")
    envelope = [key for key in table if keys[key] in ("type", "name", "id")]
    for key, (kind, inner, outer) in unwrapped.items():
        return kind, inner, outer + without(key, *envelope)
    # No `type` anywhere: {"move": "offer", …}, {"name": "offer", "arguments": {…}} or {"offer": {…}}.
    shapes = move_shapes(game)
    for label in ("move", "name", "action"):
        for key in table:
            if keys[key] == label and isinstance(table[key], str) and spelled(table[key], shapes) in shapes:
                arguments = [pair for inner in wrapped.values() for pair in inner.items()]
                return table[key], arguments + without(key, *wrapped, *envelope), []
    named = [key for key in table if keys[key] not in _BESIDE]
    if len(named) == 1 and spelled(named[0], shapes) in shapes and isinstance(table[named[0]], dict):
        return named[0], list(table[named[0]].items()), without(named[0])
    return None, [], []


def _opened(value: Any) -> Table | None:
    """The object in a wrapper, also when it comes as a list of one or as a string of JSON."""
    if isinstance(value, str) and value.lstrip().startswith("{"):
        value = [found.value for found in _values(value, 0) if found.meant]
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    return value if isinstance(value, dict) else None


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
