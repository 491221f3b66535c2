import asyncio

from arena.analysis.analyse import analyse
from tests.support.tournaments import run_tournament

EXPERIMENT = {
    "games": ["furnace"],
    "players": ["fair", "greedy", "random"],
    "seats": 3,
    "blocks": 2,
    "seed": 1,
    "conditions": {"talk": {"options": {"talk": "private"}}, "silent": {"options": {"talk": "none"}}},
}


def test_scoring_a_folder_agrees_with_its_tournament_and_knows_what_its_plan_lacks(tmp_path):
    outcome = asyncio.run(run_tournament(EXPERIMENT, tmp_path))
    found = analyse([tmp_path]).as_json()
    assert found == outcome.standings.as_json()
    assert [(each["baseline"], each["pairs"]) for each in found["experiments"]] == [("talk", 6)]

    lost, broken, *_ = sorted((tmp_path / "matches").iterdir())
    lost.unlink()
    broken.write_text("???\n", encoding="utf-8")
    found = analyse([tmp_path]).as_json()
    assert found["matches"] == {"finished": 10, "unfinished": 2}
    assert {each["path"]: each["reason"] for each in found["unfinished"]} == {
        str(lost): "not begun",
        str(broken): "damaged",
    }
    assert len(found["tables"]) == 2

    (tmp_path / "plan.json").write_text("{", encoding="utf-8")
    found = analyse([tmp_path]).as_json()
    assert found["matches"] == {"finished": 10, "unfinished": 0}
    assert str(tmp_path / "plan.json") in [each["path"] for each in found["damaged"]]
