"""Anyone can check a score: what `verify` and `leaderboard` make of a folder that someone has been at."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

import arena
from arena.benching.folder import read_folder
from arena.benching.positions.suite import Suite
from arena.cli.main import app
from tests.support.bench import forge, rows, run_bench, sheet_of, shrink
from tests.support.matches import ARENA
from tests.support.model_server import ModelServer

RELEASED = Path(__file__).parents[1] / "released" / "format_2"
SECRET = "five plain words, unguessed"


@pytest.fixture(scope="module")
def honest(tmp_path_factory):
    folder = tmp_path_factory.mktemp("honest")
    with pytest.MonkeyPatch.context() as patch, ModelServer(mistakes=0.2) as server:
        shrink(patch)
        run_bench([server.player(name="mine"), "greedy"], folder)
    return folder


@pytest.fixture
def folder(small, honest, tmp_path):
    return shutil.copytree(honest, tmp_path / "lab")


def verified(*paths):
    done = CliRunner().invoke(app, ["verify", *map(str, paths), "--json"], catch_exceptions=False)
    found = json.loads(done.stdout)
    assert done.exit_code == bool(found["problems"])
    return found


def assert_refused(folder, words):
    [problem] = verified(folder)["problems"]
    assert words in problem
    copies = folder.with_name("copies")
    for use, out in (
        (arena.leaderboard, folder / "page.html"),
        (arena.redact, copies),
        (arena.export, copies),
    ):
        with pytest.raises(arena.InputError, match=words):
            use(folder, out=out)
    assert not (folder / "page.html").exists()


def edit_cache(folder, **changes):
    cache = json.loads((folder / "bench.json").read_bytes())
    rows(cache)["mine"].update(changes)
    (folder / "bench.json").write_text(json.dumps(cache), encoding="utf-8")


def last_call(lines):
    return max(place for place, line in enumerate(lines) if line.startswith(b'{"record":"call"'))


def test_verify_works_each_score_out_again_from_the_replies(folder):
    stored = {
        name: row["score"] for name, row in rows(json.loads((folder / "bench.json").read_bytes())).items()
    }
    (folder / "bench.json").unlink()
    assert verified(folder) == {
        "verified": 1,
        "unfinished": [],
        "problems": [],
        "scores": {str(folder): stored},
    }
    arena.verify(folder)


def test_a_reply_with_no_legal_move_gets_its_positions_worst_mark(folder):
    sheet = read_folder(folder).players["mine"]
    marks, positions = sheet.marks(), Suite().positions("quick")
    illegal = [each for each in positions if sheet.given(each).answer is None]
    assert illegal and all(marks[each.id] == each.worst < 0 for each in illegal)
    assert all(marks[each.id] >= each.worst for each in positions)


@pytest.mark.parametrize(
    "changes", [{"score": 84.0}, {"cost": 0.0}, {"legal_rate": 1.0}, {"spec": "openai/other"}, {"parts": {}}]
)
def test_an_edited_bench_json_is_refused(folder, changes):
    edit_cache(folder, **changes)
    assert_refused(folder, f"as its `{next(iter(changes))}`")


@pytest.mark.parametrize(
    "change",
    [
        lambda lines, at: lines.__setitem__(at, lines[at].replace(b'"reply":"', b'"reply":" ')),
        lambda lines, at: lines.__setitem__(0, lines[0].replace(b"openai/m", b"openai/x")),
        lambda lines, at: lines.pop(at - 5),
        lambda lines, at: lines.append(lines[at]),
    ],
    ids=["a reply edited", "the model renamed", "a line dropped", "a line doubled"],
)
def test_an_edited_sheet_is_refused_even_with_no_other_file_to_go_by(folder, change):
    sheet = sheet_of(folder, "mine")
    lines = sheet.read_bytes().splitlines(keepends=True)
    change(lines, last_call(lines))
    sheet.write_bytes(b"".join(lines))
    for name in ("bench.json", ".ledger"):
        (folder / name).unlink()
    assert_refused(folder, "was edited")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda records: records.append(records[-1]), "twice"),
        (lambda records: records.append({**records[-1], "key": "boss-9999-001-0"}), "never asked"),
        (lambda records: records.pop(), "are missing"),
        (lambda records: records[0]["pins"].clear(), "other rules or weights"),
        (
            lambda records: [each.update(reply="") for each in records[-20:] if "reply" in each],
            "its replies give",
        ),
    ],
)
def test_sealing_a_sheet_again_does_not_hide_a_position_played_twice_or_missing(folder, change, words):
    forge(sheet_of(folder, "mine"), change)
    assert_refused(folder, words)


def test_a_second_copy_of_a_sheet_is_refused(folder):
    shutil.copy(sheet_of(folder, "mine"), folder / "calls" / "copy.calls")
    assert_refused(folder, "both hold 'mine'")


def test_a_sheet_saved_with_windows_line_ends_still_verifies(folder):
    for file in (sheet_of(folder, "mine"), folder / "bench.json"):
        file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    assert not verified(folder)["problems"]


def test_a_row_with_no_replies_is_unchecked_and_has_no_tier(folder):
    sheet_of(folder, "mine").unlink()
    edit_cache(folder, score=44.0)
    page = arena.leaderboard(folder, out=folder / "page.html")
    assert (rows(page)["mine"]["checked"], page["tiers"]) == (False, [["greedy"]])
    assert "unchecked" in page["warnings"][0] and "unchecked" in verified(folder)["problems"][0]


def test_a_link_out_of_the_folder_is_not_followed(folder, honest):
    sheet = sheet_of(folder, "mine")
    sheet.unlink()
    sheet.symlink_to(honest / "calls" / sheet.name)
    assert_refused(folder, "not a file of that folder")


@pytest.mark.slow
def test_a_private_suite_verifies_without_its_secret_and_never_holds_it(monkeypatch, tmp_path):
    shrink(monkeypatch, quick=8)
    ranking = run_bench(["greedy"], tmp_path, secret=SECRET)
    page = arena.leaderboard(tmp_path, out=tmp_path / "page.html")
    secrets = [SECRET.encode(), Suite.named(f"2:{SECRET}").key.encode()]
    assert not [file for file in tmp_path.rglob("*.*") for each in secrets if each in file.read_bytes()]
    assert page["replays"] == 0 and '<details class="position"' not in (tmp_path / "page.html").read_text(
        "utf-8"
    )
    assert verified(tmp_path)["scores"] == {str(tmp_path): {"greedy": ranking["players"][0]["score"]}}
    with pytest.raises(arena.InputError, match="holds suite 2-"):
        run_bench(["greedy"], tmp_path)
    (tmp_path / "page.html").unlink()
    (file := tmp_path / "suite" / "quick.positions").write_bytes(file.read_bytes() + b"\0")
    assert_refused(tmp_path, "was edited")


def test_a_folder_of_suite_1_shows_the_scores_that_it_stored_as_unchecked(tmp_path):
    page = arena.leaderboard(
        RELEASED / "disk" / "bench", RELEASED / "disk" / "killed-bench", out=tmp_path / "p.html"
    )
    for old in json.loads((RELEASED / "expected.json").read_bytes())["bench"]["players"]:
        row = rows(page)[old["name"]]
        for key in ("score", "legal_rate", "calls", "cost", "served", "date"):
            assert row[key] == (old[key] if key in ("served", "date") else pytest.approx(old[key]))
        assert {key: each["score"] for key, each in row["parts"].items()} == pytest.approx(
            {key: each["score"] for key, each in old["parts"].items()}
        )
    assert rows(page)["killed"]["score"] is None and not page["tiers"]
    assert not any(row["checked"] for row in page["players"])


def test_suite_1_never_shares_a_table_or_a_folder_with_suite_2(folder, tmp_path):
    old = shutil.copytree(RELEASED / "disk" / "killed-bench", tmp_path / "old")
    with pytest.raises(arena.InputError, match="cannot be compared"):
        arena.leaderboard(old, folder, out=tmp_path / "page.html")
    stored = (old / "bench.json").read_bytes()
    with pytest.raises(arena.InputError, match="no longer played"):
        run_bench(["fair"], old)
    assert (old / "bench.json").read_bytes() == stored


@pytest.mark.slow
def test_the_transcripts_of_suite_1_verify_and_show():
    found = verified(RELEASED / "disk" / "bench", RELEASED / "disk" / "killed-bench")
    assert found["verified"] > 62 and not found["problems"]
    episode = next((RELEASED / "disk" / "bench" / "matches").glob("benched-*/boss-0001.jsonl"))
    assert "benched" in CliRunner().invoke(app, ["show", str(episode)], catch_exceptions=False).stdout


def _old_with(change):
    results = json.loads((RELEASED / "disk" / "bench" / "bench.json").read_bytes())
    change(results["players"][0])
    return json.dumps(results)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is Linux's")
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("bench.json", lambda: '{"players":[' + "{}," * 40_000_000 + "{}]}"),
        ("bench.json", lambda: '{"players":[' + "{}," * 10_000_000 + "{}]}"),
        ("bench.json", lambda: '{"format":2,"players":[{"settings":{"a":[' + "{}," * 1_000_000 + "{}]}}]}"),
        ("bench.json", lambda: '{"format":2,"suite":"2","pins":' + "[" * 1_000_000),
        ("bench.json", lambda: _old_with(lambda player: player.update(whole_blocks={"boss": 10**10}))),
        ("bench.json", lambda: _old_with(lambda player: player.update(whole_blocks=10**10))),
        ("calls/a.calls", lambda: '{"record":"bench","more":[' + "{}," * 20_000_000 + "{}]}\n"),
        ("calls/a.calls", lambda: '{"record":"bench"}\n' * 6_000_000),
    ],
)
def test_an_oversized_file_is_refused_under_a_cap_on_memory(tmp_path, name, text):
    import resource

    (tmp_path / "calls").mkdir()
    (tmp_path / name).write_text(text(), encoding="utf-8")
    done = subprocess.run(
        [*ARENA, "leaderboard", tmp_path, "--out", tmp_path / "page.html"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (2**29, 2**29)),
        capture_output=True,
        encoding="utf-8",
        check=False,
        timeout=100,
    )
    assert done.returncode == 2 and name in done.stderr and "Traceback" not in done.stderr
