import json
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from arena.record.format import AnyRecord
from arena.record.quick import sound_records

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


def test_the_quick_reader_takes_just_the_lines_that_the_careful_one_takes():
    careful, taken = TypeAdapter(AnyRecord), 0
    for record in one_of_each_kind().values():
        for row in (json.dumps(each).encode() for each in (record, *changed(record))):
            try:
                expected = [careful.validate_json(row)]
            except ValidationError:
                expected = None
            assert sound_records([row]) == expected, row
            taken += bool(expected)
    assert taken > 100


def test_it_gives_up_on_blank_joined_deep_and_badly_encoded_lines():
    row = json.dumps(one_of_each_kind()["result"]).encode()
    deep = row[:-1] + b',"x":' + b"[" * 300 + b"]" * 300 + b"}"
    for odd in (b"\n", row + row, deep, row[:-1] + b',"x":"\xff"}', row[:-1] + b',"x":"\\ud800"}'):
        assert sound_records([row, odd]) is None
