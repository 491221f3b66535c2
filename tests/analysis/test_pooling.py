import pytest

from arena.analysis.analyse import analyse
from arena.analysis.pooling import Pooling
from arena.engine.errors import InputError
from tests.support.results import block_records, paid_call, records, save


def scored(folder, matches, **pooling):
    for lines in matches:
        save(folder / f"{lines[0]['match_id']:>8}.jsonl", lines)
    return analyse([folder], pooling=Pooling(**pooling)).as_json()


def rows(found):
    (table,) = found["tables"]
    return {row["name"]: row for row in table["rows"]}


def answered_by(*versions, scores=(2, 1), **header):
    calls = [line for n, version in enumerate(versions) for line in paid_call(0, n, 0.1, model=version)]
    return records("ab", list(scores), calls, **header)


def test_a_change_of_model_version_is_told_and_can_be_split(tmp_path):
    matches = [answered_by("old", "old"), answered_by("old", "new"), answered_by("new", scores=(1, 2))]
    found = scored(tmp_path, matches)
    assert rows(found)["a"]["model_versions"] == {"old": 3, "new": 2}
    assert "old (3 calls) and new (2 calls). --split-versions" in found["tables"][0]["notes"][0]
    apart = rows(scored(tmp_path, [], split_versions=True))
    assert {name: (row["wins"], row["rating"] is not None) for name, row in apart.items()} == {
        "a (old)": (1, True),
        "a (new)": (0, True),
        "a (new + old)": (1, False),
        "b": (1, True),
    }


def test_an_experiment_says_if_the_model_changed_between_its_conditions(tmp_path):
    matches = [
        answered_by(version, condition=version, block=0, rotation=0, seed=0) for version in ("v1", "v2")
    ]
    assert "v1 (1 call) and v2 (1 call)" in scored(tmp_path, matches)["experiments"][0]["notes"][0]


def test_an_anchor_stays_at_1000_and_the_others_have_the_interval_of_their_gap_to_it(tmp_path):
    found = scored(tmp_path, block_records({"a": 4, "b": 2, "fair": 0}, 9), anchor="FAIR")
    gap = next(gap for gap in found["tables"][0]["gaps"] if (gap["better"], gap["worse"]) == ("a", "fair"))
    ends = {name: [row[key] for key in ("rating", "low", "high")] for name, row in rows(found).items()}
    assert ends["fair"] == [1000, None, None]
    assert ends["a"] == pytest.approx([1000 + gap[key] for key in ("value", "low", "high")])


def test_an_anchor_that_never_played_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"anchor.*'fiar'.*fair"):
        scored(tmp_path, [records(["a", "fair"], [1, 2])], anchor="fiar")


def test_one_identity_under_two_names_is_pointed_out_and_can_be_rated_as_one(tmp_path):
    matches = [records(["mini#x", "b"], [2, 1]), records(["theirs#x", "b"], [1, 2])]
    assert "mini and theirs are the same player" in " ".join(scored(tmp_path, matches)["tables"][0]["notes"])
    found = scored(tmp_path, [], merge_names=True, anchor="theirs")
    assert (rows(found)["mini"]["matches"], found["merged"]) == (2, {"mini": ["theirs"]})


def test_people_are_never_merged_though_they_share_an_identity(tmp_path):
    matches = [records([f"{name}#x", "b"], [2, 1]) for name in ("ann", "bo")]
    for lines in matches:
        lines[0]["players"][0]["spec"] = "human"
    assert set(rows(scored(tmp_path, matches, merge_names=True))) == {"ann", "bo", "b"}
