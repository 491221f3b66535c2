"""The file of a suite's positions."""

import gzip
import json

import pytest

from arena.benching.positions.stored import MOST_BYTES, dump_positions, load_positions
from arena.benching.positions.suite import Suite
from arena.engine.errors import InputError

POSITIONS = Suite().positions("quick")[:8]


def edited(tmp_path, change):
    data = json.loads(gzip.decompress(dump_positions(POSITIONS)))
    change(data)
    (path := tmp_path / "positions.gz").write_bytes(gzip.compress(json.dumps(data).encode()))
    return path


def test_positions_read_back_as_they_were_written(tmp_path):
    assert list(map(vars, load_positions(edited(tmp_path, id)))) == list(map(vars, POSITIONS))


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"{}",
        gzip.compress(b"[" * 100_000),
        dump_positions(POSITIONS)[:-50],
        gzip.compress(b" " * (MOST_BYTES + 1), 1),
    ],
    ids=["empty", "not packed", "nested", "cut short", "too large"],
)
def test_a_file_that_is_no_suite_is_refused(tmp_path, content):
    (path := tmp_path / "positions.gz").write_bytes(content)
    with pytest.raises(InputError, match="cannot read the positions"):
        load_positions(path)


@pytest.mark.parametrize(
    ("table", "column", "value"),
    [
        ("matches", 0, "../up"),
        ("matches", 1, "chess"),
        ("matches", 2, "[1]"),
        ("matches", 2, "7"),
        ("matches", 4, ["alone"]),
        ("matches", 5, [[0]] * 500),
        ("positions", 0, 99),
        ("positions", 1, 9999),
        ("positions", 2, 7),
        ("positions", 5, -1e300),
    ],
)
def test_a_damaged_position_is_refused_with_a_reason(tmp_path, table, column, value):
    with pytest.raises(InputError):
        load_positions(edited(tmp_path, lambda data: data[table][0].__setitem__(column, value)))[0].start()


def test_stored_options_cannot_name_a_file_of_components(tmp_path):
    options = json.dumps({"content": str(tmp_path / "missing.toml")})
    position = load_positions(edited(tmp_path, lambda data: data["matches"][0].__setitem__(2, options)))[0]
    assert position.setup.content_hash == POSITIONS[0].setup.content_hash
