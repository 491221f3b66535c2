"""A bench's folder, redacted or exported."""

import asyncio
import csv
import json
import shutil
from pathlib import Path

import pytest

import arena
from arena.agents.settings import PlayerSettings
from arena.api.calling import Seating
from tests.support import model_server
from tests.support.bench import bench_run, forge, rows, run_bench, sheet_of, shrink

CANARIES = ("Zebedee", "Quillfeather", "zq@example.org", "127.0.0.1", "/home/zq")
WORDS = "Zebedee Quillfeather (zq@example.org) of /home/zq/notes"
RELEASED = Path(__file__).parents[1] / "released" / "format_2" / "disk"


class Person:
    def act(self, observation):
        move = arena.find_game(observation.view["game"]).default_move(observation.view)
        if observation.view["game"] == "furnace" and observation.seed % 2:
            raise ValueError(WORDS)
        return {"move": move.model_dump(), "say": WORDS, "note": WORDS}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """A person and a model, with the person's name in every field that can hold free text."""
    folder, seating = tmp_path_factory.mktemp("bench") / "Quillfeather", Seating()
    agent = seating.settings(Person)
    with pytest.MonkeyPatch.context() as patch, model_server.ModelServer(speech=WORDS, faults=0.1) as server:
        shrink(patch, quick=12)
        server.set(fault_kinds=["429"])
        model = server.player(name="Zebedee's model", persona=f"You play for {WORDS}.")
        run = bench_run([PlayerSettings(spec="human", name="Zebedee Quillfeather"), model], folder)
        asyncio.run(run.run(outside=lambda _: seating.seat(agent)))

        def everywhere(records):
            for record in records:
                record.update({key: WORDS for key in ("reasoning", "reason", "model") if key in record})

        forge(sheet_of(folder, model.name), everywhere)
        (folder / "bench.json").unlink()
        run_bench(["fair"], folder)
    return folder


@pytest.fixture
def folder(monkeypatch, original):
    shrink(monkeypatch, quick=12)
    return original


def leaks(folder):
    texts = {
        path: f"{path.relative_to(folder)} {path.read_text('utf-8')}"
        for path in folder.rglob("*")
        if path.is_file()
    }
    return [
        (path.name, each) for path, text in texts.items() for each in CANARIES if each.lower() in text.lower()
    ]


def scores(folder, page):
    return sorted(
        (row["score"], row["legal_rate"], row["checked"])
        for row in arena.leaderboard(folder, out=page)["players"]
    )


def test_a_redacted_folder_names_nobody_and_makes_the_same_leaderboard(folder, tmp_path):
    assert {each for _, each in leaks(folder)} == set(CANARIES)
    done = arena.redact(folder.parent, out=tmp_path / "shared")
    assert (done["redacted"], done["problems"], done["other_files"]) == (1, [], [])
    assert scores(tmp_path / "shared", tmp_path / "shared" / "page.html") == scores(
        folder, tmp_path / "own.html"
    )
    assert leaks(tmp_path / "shared") == []
    arena.verify(Path(done["files"][0]).parent)


def test_a_name_that_is_a_word_of_the_game_changes_no_score(folder, tmp_path):
    arena.redact(folder, out=tmp_path / "shared", names=["Offer", "Pass", "Move"])
    assert scores(tmp_path / "shared", tmp_path / "a.html") == scores(folder, tmp_path / "b.html")


def test_a_row_with_no_replies_is_redacted_too(folder, tmp_path):
    (bare := tmp_path / "bare").mkdir()
    shutil.copy(folder / "bench.json", bare)
    arena.redact(bare, out=tmp_path / "shared")
    assert leaks(bare) and leaks(tmp_path / "shared") == []


def test_an_original_is_never_overwritten_by_a_copy(folder, tmp_path):
    shutil.copytree(folder, tmp_path / "other")
    with pytest.raises(arena.InputError, match="no redacted copy"):
        arena.redact(folder, out=tmp_path / "other")


def test_a_redacted_folder_of_suite_1_still_makes_its_leaderboard(tmp_path):
    (old := tmp_path / "old").mkdir()
    text = (RELEASED / "bench" / "bench.json").read_text("utf-8")
    person = text.replace('"name": "greedy"', '"name": "Zebedee Quillfeather"').replace(
        '"spec": "greedy"', '"spec": "human"'
    )
    (old / "bench.json").write_text(person, "utf-8")
    arena.redact(old, out=tmp_path / "shared")
    assert scores(tmp_path / "shared", tmp_path / "shared" / "a.html") == scores(old, tmp_path / "b.html")
    assert leaks(old) and leaks(tmp_path / "shared") == []


def test_the_export_has_each_answer_with_its_mark_and_can_be_redacted(folder, tmp_path):
    tables = arena.tables(folder)
    stored, answers = rows(json.loads((folder / "bench.json").read_bytes())), tables["bench_answers"]
    whole = {row["player"]: row["score"] for row in tables["bench_scores"] if row["part"] == "all"}
    assert whole == {name: row["score"] for name, row in stored.items()} and len(answers) == 3 * 12
    assert all(row["mark"] == row["fair_mark"] for row in answers if row["player"] == "fair")
    assert any(row["move"] == "null" and row["problem"] for row in answers)
    assert {"bench_scores", "bench_answers"} <= {row["table"] for row in tables["dictionary"]}
    for kind in ("csv", "parquet"):
        arena.export(folder, out=tmp_path / kind, format=kind, redact=True)
    with (tmp_path / "csv" / "bench_answers.csv").open(encoding="utf-8-sig", newline="") as file:
        assert sorted(float(row["mark"]) for row in csv.DictReader(file)) == sorted(
            row["mark"] for row in answers
        )
    assert leaks(tmp_path / "csv") == [] and "Zebedee" not in str(arena.tables(folder, redact=True))
