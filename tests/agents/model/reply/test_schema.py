import json
from functools import cache
from random import Random

import pytest
from jsonschema import Draft202012Validator

from arena.agents.model.reply.read import read_reply
from arena.agents.model.reply.schema import NARROWED_NOTE, NARROWED_SPEECH, narrowed_schema, portable_schema
from arena.engine.answer import Answer
from arena.engine.errors import IllegalMove
from arena.registry import find_game
from tests.support.harbour import Harbour

PORTABLE_KEYWORDS = {"type", "properties", "required", "additionalProperties", "items", "enum", "anyOf"}
TABLES = [
    ("boss", 3, "deals=6"),
    ("boss", 6, "deals=2"),
    ("furnace", 4, "trading=true"),
    ("furnace", 2, "rounds=6"),
]


def parts(schema, level=1):
    """Every subschema, with how many objects and arrays deep it is."""
    yield schema, level
    for choice in schema.get("anyOf", ()):
        yield from parts(choice, level)
    for inner in [*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])]:
        yield from parts(inner, level + 1)


@cache
def positions(game_id, seats, option):
    game, rng, found = find_game(game_id), Random(1), []
    state = game.start(seats, 1, dict([option.split("=")]))
    while decision := state.decision():
        found += [(state.clone(), seat, state.view(seat)) for seat in decision.seats]
        state.apply({seat: Answer(game.sample_move(state.view(seat), rng)) for seat in decision.seats})
    return game, found


def answer_with(move, **beside):
    return {"move": move, "say": "", "to": [], "note": "", **beside}


def in_one_order(move):
    """Lists whose order means nothing, as the narrowed schema spells them."""
    if move["type"] == "propose":
        return move | {"partners": sorted(move["partners"], key=lambda partner: partner["seat"])}
    return move | {"cards": sorted(move["cards"])} if move["type"] == "discard" else move


def drawn_from(schema, rng):
    """What a model that knows nothing would write under this grammar."""
    if "anyOf" in schema:
        return drawn_from(rng.choice(schema["anyOf"]), rng)
    if "enum" in schema:
        return rng.choice(schema["enum"])
    if "properties" in schema:
        return {name: drawn_from(inner, rng) for name, inner in schema["properties"].items()}
    if schema["type"] == "array":
        items = schema.get("prefixItems") or [schema["items"]] * rng.randint(
            schema["minItems"], schema["maxItems"]
        )
        return [drawn_from(item, rng) for item in items]
    return rng.randint(schema["minimum"], schema["maximum"]) if schema["type"] == "integer" else ""


@pytest.mark.parametrize(
    "game", [find_game("boss"), find_game("furnace"), Harbour()], ids=["boss", "furnace", "other"]
)
def test_the_portable_schema_is_within_every_providers_limits(game):
    schema = portable_schema(game)
    Draft202012Validator.check_schema(schema)
    everything = list(parts(schema))
    for part, _ in everything:
        assert part.keys() <= PORTABLE_KEYWORDS
        assert "anyOf" not in part or len(part) == 1
        if part.get("type") == "object":
            assert part["required"] == list(part["properties"]) and part["additionalProperties"] is False
    assert sum(len(part.get("properties", ())) for part, _ in everything) <= 100
    assert max(level for part, level in everything if part.get("type") in ("object", "array")) <= 5
    assert sum("anyOf" in part for part, _ in everything) <= 16
    tags = [next(iter(move["properties"].items())) for move in schema["properties"]["move"]["anyOf"]]
    assert {key for key, _ in tags} == {"type"}
    assert sorted(name for _, tag in tags for name in tag["enum"]) == sorted(game.move_models)
    assert portable_schema(game) is schema


@pytest.mark.parametrize("table", TABLES, ids=str)
def test_no_schema_shuts_out_a_legal_move(table):
    game, found = positions(*table)
    rng, portable = Random(2), Draft202012Validator(portable_schema(game))
    for _, _, view in found:
        narrowed = Draft202012Validator(narrowed_schema(game, view))
        moves = [game.default_move(view), *(game.sample_move(view, rng) for _ in range(3))]
        for move in moves:
            assert narrowed.is_valid(answer_with(in_one_order(move.model_dump()))), move
        assert portable.is_valid(answer_with(moves[-1].model_dump()))


@pytest.mark.parametrize("table", TABLES, ids=str)
def test_nearly_all_that_the_narrowed_schema_allows_is_legal(table):
    game, found = positions(*table)
    rng, refusals = Random(3), []
    for state, seat, view in found:
        schema = narrowed_schema(game, view)
        assert "uniqueItems" not in (text := json.dumps(schema)) and len(text) < 80_000
        for _ in range(10):
            try:
                state.check(seat, game.read_answer(drawn_from(schema, rng)))
            except IllegalMove as refusal:
                refusals.append(refusal.code)
    assert len(refusals) < 0.1 * 10 * len(found)
    if table[:2] == ("boss", 3):
        assert set(refusals) <= {"over_pot"}, "only the sum of a proposal's amounts is left open"


@pytest.mark.parametrize(
    ("talk", "beside", "allowed"),
    [
        ("private", {"say": "x" * NARROWED_SPEECH, "to": [1, 2], "note": "x" * NARROWED_NOTE}, True),
        ("private", {"to": [3]}, False),
        ("private", {"say": "x" * (NARROWED_SPEECH + 1)}, False),
        ("private", {"note": "x" * (NARROWED_NOTE + 1)}, False),
        ("public", {"say": "Hello."}, True),
        ("public", {"to": [1]}, False),
        ("none", {"say": "Hello."}, False),
        ("none", {"note": "Mine."}, True),
    ],
)
def test_speech_is_bounded_and_follows_the_talk_option(talk, beside, allowed):
    game = find_game("boss")
    schema = narrowed_schema(game, game.start(3, 1, {"talk": talk}).view(0))
    assert Draft202012Validator(schema).is_valid(answer_with({"type": "roll"}, **beside)) == allowed


@pytest.mark.parametrize("table", [("boss", 3, "deals=2"), ("furnace", 2, "rounds=2")], ids=str)
def test_every_pledge_that_the_narrowed_schema_allows_is_legal_and_fits_the_portable_one(table):
    game, found = positions(*table)
    optional, rng, kinds = ("pledge", "wait"), Random(4), set()
    portable = portable_schema(game, optional)
    assert all(part.keys() <= PORTABLE_KEYWORDS for part, _ in parts(portable))
    for state, seat, view in found:
        nothing, *choices = narrowed_schema(game, view, optional)["properties"]["pledge"]["anyOf"]
        assert nothing == {"type": "null"}
        for pledge in (drawn_from(choice, rng) for choice in choices):
            state.check_pledge(seat, game.read_pledge(pledge))
            padded = dict.fromkeys(portable["properties"]["pledge"]["anyOf"][1]["properties"]) | pledge
            assert Draft202012Validator(portable["properties"]["pledge"]).is_valid(padded)
            reply = json.dumps({"move": game.default_move(view).model_dump(), "pledge": padded})
            assert read_reply(game, reply, view, optional).answer["pledge"] == pledge
            kinds.add(pledge["type"])
    assert kinds == set(game.pledge_models)
