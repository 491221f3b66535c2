import os

import pytest

from arena.analysis import loading
from arena.analysis.loading import Matches
from arena.engine.errors import InputError
from tests.support.results import move, paid_call, records, save


def test_of_copies_the_one_that_got_furthest_counts_once(tmp_path):
    whole = records("ab", [1, 2], [move(0), move(1)])
    save(tmp_path / "a-early.jsonl", whole[:2])
    text = save(tmp_path / "b.jsonl", whole).read_text(encoding="utf-8")
    (tmp_path / "c-from-windows.jsonl").write_text("\n" + text, encoding="utf-16", newline="\r\n")
    matches = Matches([tmp_path, tmp_path / "b.jsonl"])
    assert [(each.path.name, each.finished) for each in matches.summaries()] == [("b.jsonl", True)]
    assert matches.left_out.copies == 2


def test_two_runs_that_share_an_id_but_not_their_moves_both_count(tmp_path):
    for run in ("one", "two"):
        save(tmp_path / f"{run}.jsonl", records("ab", [1, 2], [move(0, say=run)], match_id="same"))
    assert [each.match_id for each in Matches([tmp_path]).summaries()] == ["same", "same~2"]


def test_a_second_run_with_the_same_ids_and_moves_is_counted_and_paid_for(tmp_path):
    for run, started in (("b", "2026-01-01"), ("a", "2026-01-02"), ("copy", "2026-01-02")):
        paid = [*paid_call(0, 0, 0.5), move(0)]
        save(tmp_path / f"{run}.jsonl", records("ab", [1, 2], paid, match_id="same", seed=1, started=started))
    matches = Matches([tmp_path])
    found = [(each.path.stem, each.match_id, each.seats[0].cost) for each in matches.summaries()]
    assert (found, matches.left_out.copies) == ([("b", "same", 0.5), ("a", "same~2", 0.5)], 1)


def test_forks_are_left_out_and_counted_unless_asked_for(tmp_path):
    save(tmp_path / "fork.jsonl", records("ab", [1, 2], parent={"match_id": "p", "step": 0}))
    without = Matches([tmp_path])
    assert (without.summaries(), without.left_out.forks) == ([], 1)
    assert len(Matches([tmp_path], forks=True).summaries()) == 1


def test_a_damaged_file_is_named_and_stops_nothing(tmp_path):
    good = save(tmp_path / "good.jsonl", records("ab", [1, 2]))
    (tmp_path / "bad.jsonl").write_bytes(good.read_bytes().replace(b"\n", b"\n???\n", 1))
    (tmp_path / "empty.jsonl").touch()
    save(tmp_path / "huge.jsonl", records("ab", [10**400, 2]))
    matches = Matches([tmp_path])
    assert [each.path for each in matches.summaries()] == [good]
    assert sorted(path.name for path, _ in matches.left_out.damaged) == [
        "bad.jsonl",
        "empty.jsonl",
        "huge.jsonl",
    ]
    assert all(path.name in problem for path, problem in matches.left_out.damaged)


def test_nothing_but_damage_is_an_error(tmp_path):
    (tmp_path / "bad.jsonl").write_text("hello\n", encoding="utf-8")
    with pytest.raises(InputError, match=r"bad\.jsonl, line 1"):
        Matches([tmp_path]).summaries()


def process_id(transcript):
    return os.getpid()


def test_all_cores_read_the_same_matches_in_the_same_order(tmp_path, monkeypatch):
    monkeypatch.setattr(loading, "PARALLEL_FROM_BYTES", 0)
    monkeypatch.setattr(loading, "cores", lambda: 2)
    for number in range(100):
        save(tmp_path / f"{number:03}.jsonl", records("ab", [number, 2]))
    (tmp_path / "bad.jsonl").touch()
    shared, alone = Matches([tmp_path], parallel=True), Matches([tmp_path])
    summaries, readers = zip(*shared.read(process_id), strict=True)
    assert (list(summaries), shared.left_out) == (alone.summaries(), alone.left_out)
    assert os.getpid() not in readers
