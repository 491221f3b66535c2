import json
from functools import cache
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.agents.model.reply.read import read_reply
from arena.agents.player import Mistake
from arena.registry import find_game
from benchmarks.prompts import Table, observations

PIECES = [
    *"{}[]\"',:\\\n#`",
    "<think>",
    "</think>",
    "//",
    "/*",
    "\u201c",
    "\u201d",
    '{"type": "pass"}',
    "null",
    "7",
]
quick = settings(max_examples=150, derandomize=True, deadline=None, database=None)
words = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=8).map("".join)

NOTATIONS = [json.dumps, repr, lambda data: json.dumps(data, indent=2, ensure_ascii=False)]
SURROUNDINGS = [
    "%s",
    "```json\n%s\n```",
    "Here is my move:\n%s\nGood luck!",
    '<think>Perhaps {"type": "pass"}, or {"type": </think>\n%s',
    'First I thought {"type": "pass"}.</think>%s',
]


@cache
def legal_moves():
    found = []
    for table in (
        Table("boss", 4, "random", options={"deals": 2}),
        Table("furnace", 3, "random", options={"trading": True}),
    ):
        game = find_game(table.game)
        for seen in observations(table, seed=1):
            found.append((game, seen.view, game.sample_move(seen.view, Random(seen.seed)).model_dump()))
    return found


@st.composite
def answers(draw):
    game, view, move = legal_moves()[draw(st.integers(0, len(legal_moves()) - 1))]
    to = draw(st.lists(st.integers(0, 2), max_size=2))
    return game, view, {"move": move, "say": draw(words), "to": to, "note": draw(words)}


@quick
@given(answers(), st.sampled_from(NOTATIONS[::2]), st.sampled_from(SURROUNDINGS))
def test_an_answer_is_read_back_whole_whatever_its_speech_and_surroundings(case, notation, surroundings):
    game, view, answer = case
    assert read_reply(game, surroundings % notation(answer), view).answer == answer


@quick
@given(answers(), st.sampled_from(NOTATIONS), st.floats(0, 1, exclude_max=True))
def test_no_beginning_of_an_answer_is_an_answer(case, notation, share):
    game, view, answer = case
    text = notation(answer)
    with pytest.raises(Mistake) as raised:
        read_reply(game, text[: max(1, int(len(text) * share))], view)
    assert raised.value.kind == "cut_off"


values = st.recursive(
    st.sampled_from([None, True, 2, 2.5, "", "pass", "offer", "buy", "B", '{"type": "pass"}', "{"]),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(
            st.sampled_from(["move", "type", "name", "action", "say", "to", "ask", "pass"]), inner, max_size=4
        )
    ),
)


@quick
@given(values, st.sampled_from(["boss", "furnace"]))
def test_any_json_gives_an_answer_or_a_mistake(value, game_id):
    game = find_game(game_id)
    try:
        answer = read_reply(game, json.dumps(value), {}).answer
    except Mistake as mistake:
        assert mistake.kind in ("unreadable", "cut_off")
    else:
        assert game.read_answer(answer).move.type in json.dumps(value)


def test_damage_to_a_whisper_never_changes_its_move_or_makes_it_public():
    rng, game, read = Random(1), find_game("boss"), 0
    answer = {"move": {"type": "play_recruit", "investor": "B"}, "say": "secret", "to": [2], "note": "mine"}
    damage = [piece for piece in PIECES if piece not in ("#", "//", "7")]  # those make another valid answer
    for _ in range(4000):
        text = rng.choice(SURROUNDINGS[:3]) % rng.choice(NOTATIONS)(answer)
        at = rng.randrange(len(text))
        text = text[:at] + rng.choice(damage) + text[at:]
        try:
            got = read_reply(game, text, {}).answer
        except Mistake:
            continue
        read += 1
        assert got["move"] == answer["move"], text
        assert got["to"] == [2] or "sec" not in got["say"], text
    assert read > 400
