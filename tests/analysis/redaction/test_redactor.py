import json
import unicodedata

import pytest

import arena
from arena.analysis.redaction.redactor import Redactor
from tests.support.boss_table import PASS, offer
from tests.support.scripts import BossScript, seated

URL = "https://gpu7.lab.example:8443/v1"
PLAYERS = [
    seated("model", "openai/m", base_url=URL, persona="Beat Zoë.", prompts="C:\\Users\\zmiller\\tough"),
    seated("Zoë Miller", "human", "human"),
    seated("human", "human"),
    seated("/home/zmiller/bot.py:Bot", "/home/zmiller/bot.py:Bot", "bot"),
]
REDACTOR = Redactor(
    [*PLAYERS, *(seated(name, "human") for name in ("Ann", "王芳", "علی", "A.(b", "Jo O'Neill"))]
)


@pytest.mark.parametrize(
    ("text", "clean"),
    [
        ("ZOË MILLER, zoe and Miller's friend", "person-1, person-1 and person-1's friend"),
        (unicodedata.normalize("NFD", "Hi Zoë!"), "Hi person-1!"),
        (json.dumps("Deal?\nZoë… “Ann”"), '"Deal?\\nperson-1\\u2026 \\u201cperson-2\\u201d"'),
        (json.dumps(json.dumps("ZOË 🙂 O\u2019Neill")), json.dumps(json.dumps("person-1 🙂 person-6"))),
        ("#TeamMiller, ZoeMiller, zoemiller, Neill", "#Teamperson-1, person-1, person-1, person-6"),
        ("Ann, not Anne or planned; ann_2", "person-2, not Anne or planned; person-2_2"),
        ("我觉得王芳在骗Ann吧", "我觉得person-3在骗person-2吧"),
        ("سلام علي", "سلام person-4"),
        ("a.(b is human", "person-5 is human"),
        (f"POST {URL}/chat failed.", "POST [address] failed."),
        ('{"say": "see http:\\/\\/a.example\\/x"}', '{"say": "see [address]"}'),
        ("gpu7.lab.example is 192.0.2.7:8080, ask z@lab.example", "[address] is [address], ask [address]"),
        ("打开https://a.example/x看看", "打开[address]看看"),
        ("I take 3.5 of 12.", "I take 3.5 of 12."),
    ],
)
def test_names_and_addresses_are_taken_out_however_they_are_written(text, clean):
    assert REDACTOR.clean(text) == clean


@pytest.mark.parametrize("shape", ["csv", "parquet", "chat"])
def test_nothing_personal_is_left_anywhere_in_an_export(tmp_path, shape):
    secrets = "Zoë Miller and Priya, at gpu7.lab.example"
    game = BossScript(players=PLAYERS, header={"tournament": "zoe-night", "condition": "vs Priya"}).deal()
    game.recorded.change_seat(2, seated("Priya", "human", "human"))
    game.call(0, reply=json.dumps({"say": secrets}), prompt=secrets).play(
        {1: offer("B", 3, say=secrets, note=secrets)}
    )
    game.save(tmp_path / "zmiller" / "b.jsonl")
    BossScript().deal({1: {**PASS, "say": "Priya told me."}}).save(tmp_path / "zmiller" / "a.jsonl")

    def exported(redact):
        arena.export(tmp_path / "zmiller", out=(out := tmp_path / str(redact)), format=shape, redact=redact)
        return "".join(map(text_of, out.iterdir())).lower()

    plain, redacted = exported(False), exported(True)
    assert all(secret in plain for secret in ("zoë", "miller", "priya", "gpu7"))
    assert [
        word for word in ("zoë", "zoe", "zo\\", "miller", "priya", "gpu7", "8443") if word in redacted
    ] == []
    assert "person-1 and person-2, at [address]" in redacted


def text_of(file):
    from pyarrow.parquet import read_table

    return (
        str(read_table(file).to_pylist()) if file.suffix == ".parquet" else file.read_text(encoding="utf-8")
    )


def test_a_name_that_is_also_a_word_of_the_game_leaves_the_moves_alone(tmp_path):
    players = [
        seated("Offer", "human"),
        seated("B", "human"),
        seated("fair"),
        seated("/x/bot.py:Bot", "/x/bot.py:Bot"),
    ]
    tables = arena.tables(
        BossScript(players=players).deal({1: offer("B", 3)}).save(tmp_path / "m.jsonl"), redact=True
    )
    assert [row["player"] for row in tables["seats"]] == ["person-1", "person-2", "fair", "bot.py:Bot"]
    assert (tables["moves"][1]["type"], json.loads(tables["moves"][1]["move"])) == ("offer", offer("B", 3))
