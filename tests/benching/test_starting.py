import errno

import pytest

from arena.errors import Stopped
from arena.record.room import cannot_write
from tests.support.bench import run_bench


def test_a_stop_before_the_folder_is_read_is_reported_as_a_stop(monkeypatch, tmp_path):
    def full_disk(folder):
        raise cannot_write(folder, OSError(errno.ENOSPC, "No space left on device"))

    monkeypatch.setattr("arena.running.folder.make_folder", full_disk)
    with pytest.raises(Stopped, match="No space left"):
        run_bench(["fair"], tmp_path)


def test_no_port_is_opened_unless_a_person_or_a_remote_program_is_benched(
    monkeypatch, small, server, tmp_path
):
    monkeypatch.setattr("arena.tournament.remote_seats.serving", lambda *_: pytest.fail("a server started"))
    assert run_bench([server.player()], tmp_path)["stopped"] is None
