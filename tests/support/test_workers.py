import os
import subprocess
import sys

import pytest

from arena.errors import Stopped
from arena.support.workers import ProcessPool


def test_a_dead_worker_costs_only_its_own_job():
    with ProcessPool(1) as pool:
        first = pool.submit(os.getpid).result()
        with pytest.raises(ValueError, match="invalid literal"):
            pool.submit(int, "x").result()
        assert pool.submit(print, "a bot that prints").result() is None
        assert pool.submit(os.getpid).result() == first != os.getpid()
        with pytest.raises(Stopped, match="a worker process died"):
            pool.submit(os._exit, 1).result()
        assert pool.submit(os.getpid).result() != first


def test_a_script_needs_no_main_guard_and_its_folder_shadows_nothing(tmp_path):
    (tmp_path / "pickle.py").write_text("raise SystemExit('shadowed')", encoding="utf-8")
    script = tmp_path / "elsewhere" / "script.py"
    script.parent.mkdir()
    lines = "from arena.support.workers import ProcessPool", "with ProcessPool(1) as pool:"
    script.write_text("\n".join(lines) + " print(pool.submit(abs, -2).result())", encoding="utf-8")
    assert subprocess.check_output([sys.executable, script], cwd=tmp_path).split() == [b"2"]
