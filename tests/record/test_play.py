import gc
import json
from pathlib import Path

import msgspec
import pytest

from arena.analysis.metrics.measure import measure
from arena.analysis.summary import summarise
from arena.engine.errors import InputError
from arena.record.format import StoredEvent, StoredMove, Typed
from arena.record.read import parse_transcript, read_transcript
from arena.record.transcript import Transcript
from tests.support.matches import play

SAMPLE = Path(__file__).parents[2] / "transcripts" / "furnace-model.jsonl"
ODD = (
    None,
    True,
    -1,
    0,
    1.5,
    2e15,
    10**30,
    "",
    "agent",
    [],
    [0],
    ["x"],
    [{}],
    {},
    {"type": 1},
    {"type": "x"},
)


def one_of_each_kind():
    return {record["record"]: record for record in map(json.loads, SAMPLE.read_bytes().splitlines())}


def changed(data):
    """With each field, at any depth, left out or given an odd value."""
    for key, value in data.items():
        yield {other: data[other] for other in data if other != key}
        inner = changed(value) if isinstance(value, dict) and key != "content" else ()
        yield from ({**data, key: odd} for odd in (*ODD, *inner))


KINDS = one_of_each_kind()
FULL_MOVE = KINDS["move"] | {
    "pledge": {"type": "promise"},
    "wait": "deal",
    "mistakes": [{"kind": "illegal", "reason": "No."}],
    "seconds": 1.5,
}
HEADER, MOVE, EVENT, RESULT = (
    json.dumps(KINDS[kind]).encode() + b"\n" for kind in ("header", "move", "event", "result")
)


def with_field(row, value):
    return row[:-2] + b',"x":' + value + b"}\n"


@pytest.mark.parametrize("record", [FULL_MOVE, KINDS["move"], KINDS["event"]], ids=["full", "move", "event"])
def test_moves_and_events_are_taken_just_when_the_format_allows_them(record):
    for each in (record, *changed(record)):
        row = json.dumps(each).encode() + b"\n"
        try:
            if type(stored := msgspec.convert(each, StoredMove | StoredEvent)) is StoredEvent:
                msgspec.convert(stored.event, Typed)
            assert each.get("seat", 0) < len(KINDS["header"]["players"])
        except (msgspec.ValidationError, AssertionError):
            with pytest.raises(InputError, match="line 2"):
                parse_transcript(HEADER + row)
        else:
            found = parse_transcript(HEADER + row)
            assert ([one.step for one in found.play.in_order], found.records[1]) == ([each["step"]], each)


DAMAGED = {
    "no header": MOVE + RESULT,
    "header second": EVENT + HEADER,
    "move after the result": HEADER + RESULT + MOVE,
    "joined": HEADER + MOVE[:-1] + EVENT,
    "not UTF-8": HEADER + with_field(MOVE, b'"\xff"'),
    "half a character": HEADER + with_field(MOVE, b'"\\ud800"'),
    "deep": HEADER + with_field(EVENT, b"[" * 300 + b"]" * 300),
    "very deep": HEADER + with_field(EVENT, b"[" * 9000 + b"]" * 9000),
    "long number": HEADER + with_field(MOVE, b"1" * 5000),
}


@pytest.mark.parametrize("name", DAMAGED)
def test_damage_in_a_move_or_an_event_is_found_before_its_record_is_asked_for(name):
    with pytest.raises(InputError, match=r"line \d"):
        parse_transcript(DAMAGED[name])


@pytest.mark.parametrize("name", ["boss", "furnace-model"])
def test_a_transcript_has_the_summary_of_its_records_wherever_it_ends(name):
    rows = SAMPLE.with_stem(name).read_bytes().splitlines(keepends=True)
    for end in (1, 30, 31, 32, len(rows)):
        in_memory = Transcript(list(map(json.loads, rows[:end])))
        assert summarise(parse_transcript(b"".join(rows[:end]))) == summarise(in_memory)


@pytest.fixture(params=[("boss", {"deals": 5}), ("furnace", {"trading": True})], ids=lambda each: each[0])
def stored(request, tmp_path):
    game, options = request.param
    records = play(game, ["diplomat", "liar", "random"], 1, options).records
    (path := tmp_path / "a.jsonl").write_text("".join(json.dumps(each) + "\n" for each in records))
    return path


def test_a_stored_match_has_the_same_measures_without_its_records_being_made(stored):
    lazy = read_transcript(stored)
    summarise(lazy)
    ours, expected = measure(lazy), measure(Transcript(read_transcript(stored).records, stored))
    assert "records" not in vars(lazy)
    assert ours.cases
    assert (ours.cases, ours.moments) == (expected.cases, expected.moments)
    assert ours.pairs.tolist() == expected.pairs.tolist()
    assert {panel: rows.tolist() for panel, rows in ours.sums.items()} == {
        panel: rows.tolist() for panel, rows in expected.sums.items()
    }


def test_measuring_a_match_leaves_nothing_for_the_cycle_collector(stored):
    measure(read_transcript(stored))  # the first one fills caches
    gc.collect()
    gc.disable()
    try:
        measure(read_transcript(stored))
        assert gc.collect() == 0
    finally:
        gc.enable()
