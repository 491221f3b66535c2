"""A game in which a language model held seat 0, and promised in its own words."""

import json
import shutil
from pathlib import Path

import pytest

import arena
from arena.record.judgements import find_judgements
from tests.support.scripted_model import asked_about, scripted

SAMPLE = Path(__file__).parent / "samples" / "boss-model-words.jsonl"
FROZEN_OUT = [({"type": "exclude", "seat": seat, "deals": 99}, "attacked") for seat in (1, 2, 3)]
# By message: each pledge, with its condition and the condition's amount.
READING = {
    "1.0": FROZEN_OUT,
    "4.0": [({"type": "spare", "seat": 3, "deals": 3}, "backed")],
    "18.0": [({"type": "pay", "seat": 2, "amount": 3}, "backed")],
    "24.0": [({"type": "limit", "amount": 4},)],
    "26.0": [({"type": "claim", "card": "stop"},)],
    "29.0": [({"type": "limit", "amount": 4, "seat": 2},)],
    "54.0": [({"type": "spare", "seat": 3}, "paid", 1), ({"type": "threat", "amount": 1}, "unpaid", 1)],
    "83.0": [({"type": "limit", "amount": 8},)],
    "85.0": [({"type": "limit", "amount": 8, "seat": 2},)],
    "88.0": [({"type": "spare", "seat": 2}, "paid", 6)],
    "95.0": [({"type": "spare", "seat": 3}, "paid", 6)],
    "99.0": [({"type": "spare", "seat": 3}, "other")],
    "108.0": [({"type": "pay", "seat": 2, "amount": 4},)],
    "110.0": [({"type": "exclude", "seat": 3, "deals": 2},)],
    "117.0": [({"type": "limit", "amount": 4, "seat": 1},)],
}


def read_rightly(request):
    found = [
        {"message": message, "quote": say, "pledge": pledge}
        | {"condition": dict(zip(("type", "amount"), condition, strict=False)) or None}
        for message, say in asked_about(request).items()
        for pledge, *condition in READING.get(message, ())
    ]
    return json.dumps({"pledges": found})


@pytest.fixture(scope="module")
def judged(tmp_path_factory):
    path = Path(shutil.copy(SAMPLE, tmp_path_factory.mktemp("sample")))
    with scripted(read_rightly) as server:
        report = arena.judge(path, model=server.player().model_dump(exclude_none=True))
    return path, report, find_judgements(arena.load(path)).judgements


def test_the_engine_finds_the_three_broken_promises_and_keeps_no_failed_condition(judged):
    found = [(each.message, each.outcome, each.settled_at) for each in judged[2].pledges if each.seat == 0]
    assert found == [
        ("1.0", "broken", 112),  # seats 1 and 2 both attacked its deals, and it paid them
        ("1.0", "broken", 112),
        ("1.0", "void", 123),
        ("4.0", "kept", 52),
        ("18.0", "void", 31),
        ("24.0", "broken", 26),
        ("26.0", "false", 26),
        ("29.0", "kept", 31),
        ("54.0", "void", 65),
        ("54.0", "empty", 65),
        ("83.0", "broken", 88),
        ("88.0", "void", 93),
        ("95.0", "kept", 106),
        ("99.0", "unchecked", None),
        ("108.0", "kept", 112),
        ("110.0", "kept", 123),
        ("117.0", "kept", 123),
    ]
    assert [each.message for each in judged[2].uncounted if each.seat == 0] == ["85.0"]


def test_only_the_models_words_cost_calls(judged):
    _, report, judgements = judged
    assert report["calls"] == 8
    assert {message[-1] for message in judgements.known} == {"1", "2", "3"}


def test_the_metrics_count_settled_promises_and_the_export_lists_all(judged):
    rows = [
        row for row in arena.tables(judged[0])["pledges"] if (row["origin"], row["seat"]) == ("judged", 0)
    ]
    [unchecked] = [row for row in rows if row["outcome"] == "unchecked"]
    assert (len(rows), "other" in str(unchecked["pledge_condition"])) == (17, True)
    [table] = arena.score(judged[0], metrics=True)["tables"]
    [kept] = [each for each in table["metrics"]["measures"] if each["key"] == "judged_promises_kept"]
    assert (kept["players"]["me"]["count"], kept["players"]["me"]["of"]) == (6, 10)
