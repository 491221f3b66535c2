"""The built-in deck, and the buildings files that users write."""

import json
from typing import get_args

import pytest

from arena.engine.conformance import check_conformance
from arena.engine.errors import InputError
from arena.engine.furnace.content import EffectKind
from arena.engine.furnace.game import FURNACE
from tests.support.furnace_table import DECK

CLEAN = """\
[buildings]
steam_engine = { era = 1, copies = 8, cost = { dollars = 5 }, points = 2, input = { coal = 1 }, output = { dollars = 7 } }

[buildings.pit]
era = 2
cost = { iron = 1, coal = 2 }
points = 3
effect = { kind = "coal_mine", amount = 2 }
"""  # noqa: E501


def load(tmp_path, text, encoding="utf-8", seats=4):
    path = tmp_path / "deck.toml"
    path.write_bytes(text.encode(encoding))
    return FURNACE.setup(seats, {"content": str(path)})


def test_the_built_in_deck_has_thirty_buildings_an_era():
    assert [len(set(deck)) for deck in FURNACE.setup(4).content.decks] == [30, 30]


def test_the_furnace_and_the_steam_engine_are_as_the_rules_name_them():
    buildings = FURNACE.setup(4).plain_content["buildings"]
    furnace, engine = buildings["furnace"], buildings["steam_engine"]
    assert (furnace["era"], furnace["input"], furnace["output"]) == (1, {"iron": 1}, {"dollars": 2})
    assert (engine["era"], engine["cost"], engine["name"]) == (1, {"dollars": 5}, "Steam Engine")


def test_every_seat_can_afford_any_building_of_the_opening_row():
    state = FURNACE.start(4, 1)
    assert all(state.factories[0].stock.covers(state.cards[name].cost) for name in state.content.decks[0])


def test_the_built_in_deck_uses_every_effect():
    assert {card.effect for card in FURNACE.setup(4).content.cards.values()} == {None, *get_args(EffectKind)}


def test_the_rules_conform_on_decks_with_copies_and_on_decks_that_run_out(tmp_path):
    options = []
    for name, text in {"short.toml": CLEAN, "cheap.json": json.dumps({"buildings": DECK})}.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
        options += [
            {"content": tmp_path / name, "trading": True, "talk": talk} for talk in ("none", "private")
        ]
    check_conformance(FURNACE, options=options)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8-sig"),
        (CLEAN, "utf-16"),
        (CLEAN.replace("\n", "\r\n\r\n"), "utf-8"),
        (CLEAN.upper(), "utf-8"),
        (CLEAN + 'name = ""', "utf-8"),
        (CLEAN.replace("steam_engine", '"Steam Engine"').replace("coal_mine", "Coal-Mine"), "utf-8"),
        (CLEAN.replace("iron = 1, coal = 2", "coal = 2, dollars = 0, iron = 1"), "utf-8"),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, text, encoding):
    assert json.dumps(load(tmp_path, text, encoding).plain_content) == json.dumps(
        load(tmp_path, CLEAN).plain_content
    )


def test_a_name_is_the_same_however_its_accents_and_spaces_were_typed(tmp_path):
    setup = load(tmp_path, CLEAN + 'name = "Fosse\xa0Rene\u0301"')
    assert setup.plain_content["buildings"]["pit"]["name"] == "Fosse Ren\xe9"


def test_the_order_of_a_file_changes_no_deal():
    buildings = FURNACE.setup(4).plain_content["buildings"]
    backwards = FURNACE.setup(4, content={"buildings": dict(reversed(buildings.items()))})
    assert backwards.content_hash == FURNACE.setup(4).content_hash
    assert FURNACE.new_state(backwards, 5).decks == FURNACE.start(4, 5).decks


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("era = 2", "era = 3", r"buildings\.pit\.era: should be less than or equal to 2"),
        ("points = 3\n", "", r"buildings\.pit\.points is missing"),
        ("points = 3", "pionts = 3", "did you mean 'points'"),
        ("points = 3", "points = true", "whole number"),
        ("points = 3", "points = 2.5", "valid integer"),
        ("iron = 1", "iron = -1", r"pit\.cost\.iron: should be greater than or equal to 0"),
        ("iron = 1", "tokens = 1", r"pit\.cost: unknown key 'tokens'"),
        ("iron = 1", "Coal = 1", "given twice"),
        ("{ dollars = 5 }", "5", r"steam_engine\.cost: should be a table"),
        ("coal_mine", "coalmine", "did you mean 'coal_mine'"),
        (", output = { dollars = 7 }", "", "has an input but no output"),
        ("buildings.pit", 'buildings."<b>pit</b>"', "cannot be an id"),
        ("buildings.pit", "buildings.Steam-Engine", "given twice"),
        ("era = 2", 'era = 2\nname = "Pit\\u001b[2J"', "control character"),
        ("copies = 8", "copies = 5", "4 seats open with 6 Era I buildings and this deck has 5"),
        ("copies = 8", "copies = 1000000", "less than or equal to 20"),
        ("amount = 2 }", "amount = ", "not valid TOML"),
        (CLEAN, "", "buildings is missing"),
        (CLEAN, "[[buildings]]\nera = 1", "buildings: should be a table"),
    ],
)
def test_a_damaged_file_gets_one_line_that_names_the_fault(tmp_path, old, new, complaint):
    with pytest.raises(InputError, match=complaint) as refused:
        load(tmp_path, CLEAN.replace(old, new))
    assert str(refused.value).isprintable()
