import codecs
import json
import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.engine.boss.content import lineups
from arena.engine.boss.game import BOSS
from arena.engine.conformance import check_conformance
from arena.engine.errors import InputError

TEXT = BOSS.content_file.read_text(encoding="utf-8")
BUILT_IN = BOSS.setup(4)


def setup_from(folder, raw):
    path = folder / "board.toml"
    path.write_bytes(raw.encode() if isinstance(raw, str) else raw)
    return BOSS.setup(4, {"content": str(path)})


@pytest.mark.parametrize(
    ("needs", "ways"),
    [("C, F", 1), ("A, B, C and 2 of DEF", 3), ("1 of AB, 1 of CD and 1 of EF", 8), ("4 of ABCDEF", 15)],
)
def test_a_space_is_met_in_every_way_that_its_words_allow(needs, ways):
    assert len(set(lineups(needs))) == ways


def test_a_space_has_one_share_more_than_the_investors_that_it_needs():
    assert [space.shares - len(lineups(space.needs)[0]) for space in BUILT_IN.content.spaces] == [1] * 16


@pytest.mark.parametrize(
    "saved",
    [
        codecs.BOM_UTF8 + TEXT.encode(),
        TEXT.replace("\n", "\r\n\r\n"),
        TEXT.encode("utf-16"),
        TEXT.upper(),
        TEXT.lower().replace("ends_on", "ends-on"),
        re.sub(r"= (\d+)", r'= "\1"', TEXT),
        json.dumps(BUILT_IN.plain_content),
    ],
    ids=["bom", "crlf and blank lines", "utf-16", "upper case", "lower case", "quoted numbers", "json"],
)
def test_a_components_file_reads_the_same_however_it_was_saved(tmp_path, saved):
    assert setup_from(tmp_path, saved).content_hash == BUILT_IN.content_hash


@pytest.mark.parametrize(
    ("damaged", "complaint"),
    [
        (
            TEXT.replace("shares = 3", "share = 3", 1),
            r"spaces\[3\]: unknown key 'share'; did you mean 'shares'",
        ),
        (TEXT.replace("C, F", "C, G", 1), r"spaces\[3\].needs: cannot read 'C, G'"),
        (TEXT.replace("C, F", "C, C", 1), "names an investor twice"),
        (TEXT.replace("C, F", "3 of CF", 1), "more investors than it lists"),
        (TEXT.replace("price = 2", "price = true", 1), "whole number"),
        (TEXT.replace("tiles = [", "tiles = [{ price = 1 },"), "16 tiles need more than 16 spaces"),
        (TEXT.replace("stop = 10", ""), "cards.stop is missing"),
        (TEXT.replace("stop = 10", "stop = 10\nStop = 9"), "given twice"),
        (TEXT.replace('"C, F"', "\u201cC, F\u201d"), "straight quotes"),
        (b"# caf\xe9\n" + TEXT.encode(), "line 1: this is not UTF-8"),
        ("a = " + "[" * 5000, "nests deeper than 32"),
        ("#" * 1_000_001, "larger than the limit"),
    ],
    ids=range(12),
)
def test_a_damaged_components_file_names_the_cause(tmp_path, damaged, complaint):
    with pytest.raises(InputError, match=complaint):
        setup_from(tmp_path, damaged)


def test_a_tiny_board_with_a_thin_deck_keeps_the_contract(tmp_path):
    cards = {"clan": 1, "travel": 0, "wild_travel": 2, "recruit": 6, "boss": 2, "stop": 1}
    tiny = {"spaces": [{"needs": "2 of ABC", "shares": 1}] * 2, "tiles": [{"price": 1}], "cards": cards}

    class Tiny(type(BOSS)):
        content_file = tmp_path / "tiny.json"

    Tiny.content_file.write_text(json.dumps(tiny), encoding="utf-8")
    check_conformance(Tiny())


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.integers(0, len(TEXT)), st.integers(0, 12), st.text('[]{}"=,.\n\\ 019-AZaz\x00é', max_size=6))
def test_an_edited_components_file_is_refused_or_can_be_played(tmp_path_factory, start, length, typed):
    with suppress(InputError):
        setup = setup_from(tmp_path_factory.getbasetemp(), TEXT[:start] + typed + TEXT[start + length :])
        BOSS.new_state(setup, 1).check_invariants()


def test_a_components_path_may_begin_with_a_tilde(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    (tmp_path / "mine.toml").write_bytes(BOSS.content_file.read_bytes().replace(b"stop = 10", b"stop = 7"))
    assert BOSS.setup(4, {"content": "~/mine.toml"}).content.cards.stop == 7
