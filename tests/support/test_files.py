import errno

import pytest

from arena.support.files import replacing


def test_a_failed_write_keeps_the_old_file_names_it_and_leaves_no_draft(tmp_path):
    path = tmp_path / "report.html"
    path.write_bytes(b"good")
    with pytest.raises(OSError, match=r"report\.html'") as caught, replacing(path) as file:
        file.write(b"ha")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert caught.value.errno == errno.ENOSPC
    assert [(each, each.read_bytes()) for each in tmp_path.iterdir()] == [(path, b"good")]


def test_a_draft_that_a_killed_process_left_is_taken_over(tmp_path):
    (tmp_path / "a.csv.part").write_bytes(b"half of something")
    with replacing(tmp_path / "a.csv") as file:
        file.write(b"new")
    assert [(each.name, each.read_bytes()) for each in tmp_path.iterdir()] == [("a.csv", b"new")]
