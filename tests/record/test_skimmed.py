import gc
import json

import pytest

from arena.analysis.metrics.measure import measure
from arena.analysis.summary import summarise
from arena.engine.errors import InputError
from arena.record.format import EventRecord, MoveRecord
from arena.record.play import StoredEvent, StoredMove
from arena.record.read import read_transcript, skim_transcript
from arena.record.skimmed import Skimmed
from tests.record.test_quick import SAMPLE, changed, one_of_each_kind
from tests.support.matches import play

KINDS = one_of_each_kind()
FULL_MOVE = KINDS["move"] | {
    "pledge": {"type": "promise"},
    "wait": "deal",
    "mistakes": [{"kind": "illegal", "reason": "No."}],
    "seconds": 1.5,
}
HEADER, MOVE, EVENT, REQUEST, RESULT = (
    json.dumps(KINDS[kind]).encode() + b"\n" for kind in ("header", "move", "event", "request", "result")
)
CALL = json.dumps(KINDS["call"] | {"request": KINDS["request"]["id"]}).encode() + b"\n"


def outcome(read, path):
    try:
        found = read(path)
    except InputError as error:
        return str(error)
    facts = found.header, found.result, found.last_step, found.torn, list(found.lines), found.of("call")
    return *facts, [move.step for move in found.play.moves], found.records


def reads_alike(path, raw):
    path.write_bytes(raw)
    return outcome(skim_transcript, path) == outcome(read_transcript, path)


def with_field(row, value):
    return row[:-2] + b',"x":' + value + b"}\n"


def test_stored_moves_and_events_have_the_fields_of_the_format():
    assert {"record", *StoredMove.__struct_fields__} == set(MoveRecord.__annotations__) == set(FULL_MOVE)
    assert {"record", *StoredEvent.__struct_fields__} == set(EventRecord.__annotations__)


@pytest.mark.parametrize(
    "record", [FULL_MOVE, KINDS["event"], KINDS["call"]], ids=lambda each: each["record"]
)
def test_a_missing_or_odd_field_reads_alike_or_gives_the_same_error(tmp_path, record):
    for each in (record, *changed(record)):
        assert reads_alike(tmp_path / "a.jsonl", HEADER + json.dumps(each).encode() + b"\n"), each


ODD_FILES = {
    "empty": b"",
    "no header": MOVE + RESULT,
    "header second": EVENT + HEADER,
    "two headers": HEADER + MOVE + HEADER,
    "move after the result": HEADER + RESULT + MOVE,
    "newer format": json.dumps(KINDS["header"] | {"format": 99}).encode() + b"\n" + MOVE,
    "late reply": HEADER + REQUEST + MOVE + with_field(CALL, b'0,"late":true'),
    "blank line": HEADER + b"\n" + MOVE,
    "joined": HEADER + MOVE[:-1] + EVENT,
    "torn": HEADER + MOVE + EVENT[:20],
    "windows": (HEADER + MOVE + RESULT).replace(b"\n", b"\r\n"),
    "return in a row": HEADER + MOVE.replace(b", ", b",\r", 1),
    "byte order mark": b"\xef\xbb\xbf" + HEADER + MOVE,
    "not UTF-8": HEADER + with_field(MOVE, b'"\xff"'),
    "half a character": HEADER + with_field(MOVE, b'"\\ud800"'),
    "deep": HEADER + with_field(EVENT, b"[" * 300 + b"]" * 300),
    "very deep": HEADER + with_field(EVENT, b"[" * 9000 + b"]" * 9000),
    "long number": HEADER + with_field(MOVE, b"1" * 5000),
    "huge number": HEADER + with_field(MOVE, b"1e999"),
}


@pytest.mark.parametrize("name", ODD_FILES)
def test_an_odd_file_reads_alike_or_gives_the_same_error(tmp_path, name):
    assert reads_alike(tmp_path / "a.jsonl", ODD_FILES[name])


def test_a_move_that_no_earlier_file_held_is_still_skimmed(tmp_path):
    for word in ("roll", "juggle", "juggle"):
        move = KINDS["move"] | {"move": {"type": word}, "legal": [word]}
        (path := tmp_path / "a.jsonl").write_bytes(HEADER + json.dumps(move).encode())
        found = skim_transcript(path)
        assert isinstance(found, Skimmed)
        assert (found.play.moves[0].move.type, found.play.moves[0].legal) == (word, (word,))


@pytest.mark.parametrize("name", ["boss", "furnace-model"])
def test_a_skimmed_transcript_has_the_same_summary_wherever_it_ends(tmp_path, name):
    rows = SAMPLE.with_stem(name).read_bytes().splitlines(keepends=True)
    for end in (1, 30, 31, 32, len(rows)):
        (path := tmp_path / "a.jsonl").write_bytes(b"".join(rows[:end]))
        assert summarise(skim_transcript(path)) == summarise(read_transcript(path))


@pytest.fixture(params=[("boss", {"deals": 5}), ("furnace", {"trading": True})], ids=lambda each: each[0])
def stored(request, tmp_path):
    game, options = request.param
    records = play(game, ["diplomat", "liar", "random"], 1, options).records
    (path := tmp_path / "a.jsonl").write_text("".join(json.dumps(each) + "\n" for each in records))
    return path


def test_a_skimmed_match_has_the_same_measures_without_its_records_being_made(stored):
    skimmed = skim_transcript(stored)
    summarise(skimmed)
    ours, expected = measure(skimmed), measure(read_transcript(stored))
    assert "records" not in vars(skimmed)
    assert ours.cases
    assert (ours.cases, ours.moments) == (expected.cases, expected.moments)
    assert ours.pairs.tolist() == expected.pairs.tolist()
    assert {panel: rows.tolist() for panel, rows in ours.sums.items()} == {
        panel: rows.tolist() for panel, rows in expected.sums.items()
    }


def test_measuring_a_match_leaves_nothing_for_the_cycle_collector(stored):
    measure(skim_transcript(stored))  # the first one fills caches
    gc.collect()
    gc.disable()
    try:
        measure(skim_transcript(stored))
        assert gc.collect() == 0
    finally:
        gc.enable()
