import codecs
import json

import pytest

import arena
from arena.engine.errors import InputError
from arena.record.grades import find_grades, grades_path
from arena.record.read import find_transcripts
from arena.record.write import encode
from tests.support.grades import made_up_grades


@pytest.fixture
def match(tmp_path):
    played = arena.play("furnace", ["random"] * 2, seed=1, options={"rounds": 1}, out=tmp_path / "a.jsonl")
    made_up_grades(played, {(2, 0): 20})
    return played


def test_grades_outlast_other_line_ends_and_a_byte_order_mark(match):
    for file in (match.path, grades_path(match.path)):
        file.write_bytes(codecs.BOM_UTF8 + file.read_bytes().replace(b"\n", b"\r\n"))
    assert find_grades(arena.load(match.path)).grades.dearest()[0].loss == 20


def test_the_grades_of_a_changed_transcript_are_stale(match):
    match.path.write_bytes(encode(match.records[:-1]))
    grades, problem = find_grades(arena.load(match.path))
    assert grades is None and "a.grades.json is stale" in problem


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: "{",
        lambda data: '{"grades": ' + "[" * 5000,
        lambda data: json.dumps(data | {"net_losses": {"0": 1e300}}),
        lambda data: json.dumps(data | {"format": 2}),
        lambda data: json.dumps(data | {"chances": [[50]]}),
        lambda data: json.dumps(data | {"chances": data["chances"][:2]}),
        lambda data: json.dumps(data | {"grades": [data["grades"][0] | {"seat": 7}]}),
        lambda data: json.dumps(data | {"grades": [data["grades"][0] | {"loss": float("nan")}]}),
    ],
)
def test_damaged_grades_are_named_and_not_used(match, damage):
    path = grades_path(match.path)
    path.write_text(damage(json.loads(path.read_bytes())), encoding="utf-8")
    grades, problem = find_grades(match)
    assert grades is None and "is damaged" in problem


def test_a_file_far_larger_than_its_match_needs_is_refused_unread(match):
    grades_path(match.path).write_text('{"grades": [' + "{}," * 400_000 + "{}]}", encoding="utf-8")
    grades, problem = find_grades(match)
    assert grades is None and "a.grades.json is larger than the limit of 1,0" in problem


def test_grades_are_never_taken_for_a_transcript(match):
    folder = match.path.parent
    assert find_transcripts([folder]) == find_transcripts(folder.glob("*")) == [match.path]
    with pytest.raises(InputError, match="beside it"):
        find_transcripts([grades_path(match.path)])
