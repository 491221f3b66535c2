import json
import re
import shlex
import unicodedata

import pytest

from arena.analysis.find.folding import literal, spans
from arena.analysis.find.search import Search
from arena.engine.errors import InputError
from tests.support.boss_table import INVITE, PASS, TAKE_OVER, offer
from tests.support.matches import run_arena
from tests.support.scripts import BossScript, FurnaceScript, seated


def matched(query, text):
    return [text[start:end] for start, end, _ in spans(re.compile(literal(query)), text)]


@pytest.mark.parametrize(
    ("query", "text", "found"),
    [
        ("TRUST  me", "Trust\nme, trust me", ["Trust\nme", "trust me"]),
        ("strasse", "Die Straße!", ["Straße"]),
        ("café", unicodedata.normalize("NFD", "un CAFÉ noir"), [unicodedata.normalize("NFD", "CAFÉ")]),
        ("ΟΔΟΣ", "η οδός", ["οδός"]),
        ("istanbul", "İSTANBUL", ["İSTANBUL"]),
        ("نميكنم", "قبول نمی‌کنم.", ["نمی‌کنم"]),
        ("12", "۱۲ میلیون", ["۱۲"]),
        ("成交", "好的成交。", ["成交"]),
        ("カード", "ｶｰﾄﾞを", ["ｶｰﾄﾞ"]),
        ("don't", "I don\u2019t", ["don\u2019t"]),
        ("$5 (a.*", "pay $5 (a.* now", ["$5 (a.*"]),
        ("か", "がっこう", []),
        ("하", "한국", []),
        ("काम", "कम", []),
    ],
)
def test_text_matches_however_it_was_typed(query, text, found):
    assert matched(query, text) == found


@pytest.fixture(scope="module")
def game():
    players = [seated("Ana"), seated("mini", "openai/m"), seated("c"), seated("d")]
    game = BossScript(players=players).deal(hands={1: ["boss"]})
    game.play(
        {
            1: offer("B", 3, say="A fair offer.", note="Not fair at all."),
            2: {**PASS, "say": "FAIR?", "to": [0]},
        }
    )
    game.recorded.chat(0, "fair \x1b[31m[bold]enough\narena show x --from 1")
    return game.play(INVITE, {1: TAKE_OVER, 3: offer("", 1, say="Unfair!")}, {})


def found(game, /, text="fair", **filters):
    return [
        (hit.record["step"], hit.player, hit.place) for hit in Search(text, **filters).hits(game.transcript)
    ]


def test_speech_notes_and_moves_are_searched(game):
    speech = [(1, "mini", "speech"), (1, "c", "speech"), (2, "Ana", "speech"), (3, "d", "speech")]
    assert found(game) == [speech[0], (1, "mini", "notes"), *speech[1:]]
    assert found(game, places=("speech",)) == speech
    assert found(game, '"ask": 3') == [(1, "mini", "moves")]


@pytest.mark.parametrize("who", ["MINI", "openai/m", "1"])
def test_a_player_is_named_by_name_spec_or_seat(game, who):
    assert {player for _, player, _ in found(game, player=who)} == {"mini"}


def test_filters_work_with_no_text(game):
    assert found(game, "", move="Play-Boss") == [(3, "mini", "moves")]
    assert found(game, game="furnace") == []


@pytest.mark.parametrize(
    ("filters", "mend"),
    [({"player": "minni"}, "'mini'"), ({"move": "ofer"}, "'offer'"), ({"game": "bos"}, "'boss'")],
)
def test_a_filter_that_names_nothing_is_refused(game, filters, mend):
    search = Search("fair", **filters)
    assert list(search.hits(game.transcript)) == []
    with pytest.raises(InputError, match=f"did you mean {mend}"):
        search.check_filters()


def test_speech_comes_with_the_story_around_it_and_says_if_it_was_never_heard(game):
    first, *_, lapsed = Search("fair").hits(game.transcript)
    assert first.context(1) == (["mini (1) offers B for $3M."], ["c (2) passes."])
    assert (first.unheard, lapsed.unheard) == (False, True)


def test_the_command_gives_the_step_to_open_and_players_text_stays_text(game, tmp_path):
    game.save(tmp_path / "my $runs" / "m.jsonl")
    FurnaceScript().save(tmp_path / "my $runs" / "f.jsonl")
    (tmp_path / "my $runs" / "broken.jsonl").write_text('{"record": 1}\n', encoding="utf-8")
    done = run_arena("find", "fair", "my $runs", "--limit", 4, cwd=tmp_path)
    opens = [shlex.split(line)[2:] for line in done.stdout.splitlines() if line.startswith("arena show")]
    assert opens == [["my $runs/m.jsonl", "--from", step] for step in "1112"]
    assert "arena show 'my $runs" in done.stdout  # in double quotes, a shell would expand a `$`
    assert (
        "> Ana (0) says: fair \\u001b[31m[bold]enough arena show" in done.stdout and "\x1b" not in done.stdout
    )
    assert "5 hits in 1 of 2 matches (2 unfinished). Showing 4" in done.stdout
    assert "broken.jsonl, line 1" in done.stderr
    told = json.loads(run_arena("find", "fair?", "my $runs", "--json", "--in", "speech", cwd=tmp_path).stdout)
    assert [(hit["step"], hit["seat"], hit["to"], hit["text"]) for hit in told["hits"]] == [
        (1, 2, [0], "FAIR?")
    ]
