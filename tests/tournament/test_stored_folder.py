"""A folder as format 1 wrote it: one match finished, one begun and one planned. Never record it again."""

import shutil
from pathlib import Path

import arena


def test_a_folder_of_format_1_is_scored_and_resumed(tmp_path):
    folder = shutil.copytree(Path(__file__).with_name("format_1"), tmp_path / "folder")
    assert arena.score(folder)["matches"] == {"finished": 1, "unfinished": 2}
    assert arena.run_tournament(folder / "tournament.toml", folder)["matches"] == {
        "finished": 3,
        "unfinished": 0,
    }
