import codecs
import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.engine.errors import InputError
from arena.registry import find_game
from arena.tournament.file import TournamentKeys, load_tournament
from arena.tournament.planning import make_plan

TEXT = """\
games = ["boss", "furnace"]
seats = { boss = 3, furnace = 4 }
blocks = 2
seed = 1

[options]
talk = "public"

[options.boss]
deals = 6

[players]
Fair = "fair"
"Zoë" = { spec = "openai/Some-Model", persona = "Be brief." }

[conditions.open]

[conditions.silent]
options = { talk = "none" }
players."Zoë" = { persona = "Be rude." }
"""


def load(tmp_path, text):
    path = tmp_path / "t.toml"
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_tournament(path)


def test_conditions_change_options_and_players_and_keep_the_rest(tmp_path):
    tables = load(tmp_path, TEXT).tables
    assert [(game, table.setup.seats) for game in tables for table in tables[game].values()] == [
        *[("boss", 3)] * 2,
        *[("furnace", 4)] * 2,
    ]
    opened, silent = tables["boss"].values()
    assert [(each.setup.options.talk, each.setup.options.deals) for each in (opened, silent)] == [
        ("public", 6),
        ("none", 6),
    ]
    assert list(opened.players) == ["Fair", "Zoë"]
    assert [each.players["Zoë"].persona for each in (opened, silent)] == ["Be brief.", "Be rude."]
    assert silent.players["Zoë"].spec == "openai/Some-Model"


@pytest.mark.parametrize(
    "saved",
    [
        codecs.BOM_UTF8 + TEXT.replace("\n", "\r\n").encode(),
        TEXT.encode("utf-16"),
        TEXT.replace("\n", " \n\n").encode(),
        re.sub(
            r"games|boss|options|players|talk|spec|conditions", lambda word: word[0].title(), TEXT
        ).encode(),
        TEXT.replace("blocks = 2", 'blocks = "2"').encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, saved):
    assert make_plan(load(tmp_path, saved)) == make_plan(load(tmp_path, TEXT))


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("blocks =", "block =", "unknown key 'block'; did you mean 'blocks'?"),
        ("blocks = 2", "blocks = 0", "blocks: should be greater than or equal to 1, not 0"),
        ("blocks = 2", "blocks = true", "blocks: should be a whole number"),
        ("blocks = 2", "blocks = 100000", "the limit is 200,000"),
        ("seed = 1", "budget = nan", "budget: should be a finite number"),
        ("seed = 1", "budget = true", "budget: should be a number of dollars"),
        ('"furnace"]', '"furnance"]', "unknown game 'furnance'; did you mean 'furnace'?"),
        ('"furnace"]', '"Boss"]', "a game is named twice"),
        ("boss = 3", "boss = 9", "seats: boss cannot be played with 9; choose from 3, 4, 5, 6"),
        ("boss = 3", "bos = 3", "seats: unknown game 'bos'; did you mean 'boss'?"),
        ("[options.boss]", "[options.bos]", "options: unknown game 'bos'"),
        ("deals", "deal", "unknown boss option 'deal'; did you mean 'deals'?"),
        ('"fair"', '"fairr"', "players.Fair: unknown boss player 'fairr'; did you mean 'fair'?"),
        ('"fair"', "7", "players.Fair: should be a spec"),
        ('Fair = "fair"', "budget = 5.0", "budget stands under [players]; move it above"),
        ('Fair = "fair"', 'gpt-4.1 = "openai/gpt-4.1"', 'put a name with a dot in quotes, as in "gpt-4.1"'),
        (
            'persona = "Be b',
            'personna = "Be b',
            "players.Zoë: unknown key 'personna'; did you mean 'persona'?",
        ),
        ('persona = "Be b', 'name = "Be b', "the key is the player's name"),
        ('talk = "none"', 'talk = "off"', "conditions.silent.options: boss options: talk: should be 'none'"),
        ('players."Zoë"', "players.Zoe", "conditions.silent.players: unknown player 'Zoe'"),
        ("options = {", "option = {", "conditions.silent: unknown key 'option'; did you mean 'options'?"),
        ("conditions.open", 'conditions."../up"', "goes into file names"),
        ("conditions.open", "conditions.Silent", "differ only in letter case"),
    ],
)
def test_a_mistake_names_its_key_and_the_mend(tmp_path, right, wrong, message):
    with pytest.raises(InputError, match=f"t.toml: .*{re.escape(message)}"):
        load(tmp_path, TEXT.replace(right, wrong))


@pytest.mark.parametrize("slash", "/\\")
def test_paths_are_relative_to_the_file(tmp_path, slash):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/agent.py").write_text("class Mine: ...", encoding="utf-8")
    (tmp_path / "parts/board.toml").write_bytes(find_game("boss").content_file.read_bytes())
    text = "games = 'boss'\noptions.content = 'parts/board.toml'\nplayers.me = 'parts/agent.py:Mine'"
    table = load(tmp_path, text.replace("/", slash)).tables["boss"][""]
    assert table.players["me"].spec == f"{tmp_path / 'parts' / 'agent.py'}:Mine"
    assert table.setup.content_hash == find_game("boss").setup(4).content_hash


WORDS = st.sampled_from(
    ["boss", "fair", "spec", "talk", "none", "options", "players", "content", "openai/m", ""]
)
ANYTHING = st.recursive(
    st.one_of(WORDS, st.text(max_size=5), st.integers(-1, 6), st.booleans(), st.floats()),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=6,
)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.dictionaries(st.sampled_from(list(TournamentKeys.model_fields)), ANYTHING, max_size=2))
def test_any_values_give_a_plan_or_one_line_of_error(changes):
    try:
        plan = make_plan(load_tournament({"games": ["boss"], "players": ["fair"], "blocks": 1, **changes}))
    except InputError as error:
        assert len(str(error).splitlines()) == 1
    else:
        assert len({match.name for match in plan.matches()}) == sum(1 for _ in plan.matches()) > 0


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.integers(0, len(TEXT)), st.integers(0, 12), st.binary(max_size=3))
def test_a_damaged_file_raises_nothing_but_input_errors(tmp_path_factory, start, length, noise):
    raw = TEXT.encode()
    with suppress(InputError):
        assert load(tmp_path_factory.getbasetemp(), raw[:start] + noise + raw[start + length :]).tables
