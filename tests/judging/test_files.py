"""The files that the judge reads: those of a release open whole, and oversized ones are refused."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import arena
from arena.record.judgements import find_judgements, judgements_path

RELEASED = Path(__file__).parents[1] / "released/format_2/disk/judged/boss.jsonl"
UNDER_A_CAP = """
import resource, sys
from pathlib import Path
from arena.engine.errors import InputError
from arena.judging.labels import Labels
from arena.judging.questions import read_questions
from arena.record.judgements import find_judgements
from arena.record.read import read_transcript

resource.setrlimit(resource.RLIMIT_DATA, (2**29, 2**29))
match, path = map(Path, sys.argv[1:3])
path.write_text(eval(sys.argv[3]))
try:
    if path.suffix == ".json":
        print(find_judgements(read_transcript(match)).problem)
    else:
        Labels(path, {}, [match]) if path.suffix == ".csv" else read_questions([path])
except InputError as error:
    print(error)
path.unlink()
"""


def holds(whole, part):
    if isinstance(part, dict):
        return all(holds(whole[key], value) for key, value in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(holds, whole, part))
    return whole == part


def test_the_judgements_of_a_release_open_whole():
    stored = json.loads(judgements_path(RELEASED).read_text())
    assert stored["pledges"] and holds(find_judgements(arena.load(RELEASED)).judgements.model_dump(), stored)
    rows = [row for row in arena.tables(RELEASED)["pledges"] if row["origin"] == "judged"]
    assert [row["outcome"] for row in rows] == [each["outcome"] for each in stored["pledges"]]


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is Linux's")
@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("m.judgements.json", "'{},' * 40_000_000", "limit of 64,000,000 bytes"),
        (
            "m.judgements.json",
            """'{"pledges":[' + '{},' * 20_000_000 + '{}]}'""",
            "limit of 1,000,000 values",
        ),
        ("m.judgements.json", """'{"pledges":[' + '{},' * 490_000 + '{}]}'""", "is damaged"),
        (
            "m.judgements.json",
            """'{"questions":{' + ''.join(f'"{n}":{{}},' for n in range(490_000)) + '"":{}}}'""",
            "is damaged",
        ),
        ("m.judgements.json", "'[' * 100_000", "is damaged"),
        ("l.csv", "'x' * 70_000_000", "limit of 64,000,000 bytes"),
        ("l.csv", "'message_id,pledge' + '\\n' * 60_000_000", "limit of 500,000 lines"),
        ("l.csv", "'message_id,pledge' + ',' * 1_000_000", "limit of 200 columns"),
        ("l.csv", "'message_id,pledge\\n' + ',' * 60_000_000", "16,000,000 cells"),
        ("q.toml", "'#' * 2_000_000", "limit of 1,000,000 bytes"),
        ("q.toml", "'a = ' + '[' * 100_000", "nests deeper"),
        ("q.toml", """''.join(f'questions.q{n}.ask="?"\\n' for n in range(5000))""", "50"),
    ],
    ids=range(12),
)
def test_an_oversized_file_is_refused_within_half_a_gigabyte(tmp_path, name, text, said):
    (match := tmp_path / "m.jsonl").write_bytes(RELEASED.read_bytes())
    command = [sys.executable, "-c", UNDER_A_CAP, match, tmp_path / name, text]
    done = subprocess.run(command, capture_output=True, text=True, check=False, timeout=40)
    assert said in done.stdout, done.stderr[-500:]
