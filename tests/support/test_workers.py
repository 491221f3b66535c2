import os
import subprocess
import sys
import time
from functools import partial
from itertools import islice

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


def test_a_job_past_its_time_is_killed_and_the_next_worker_is_set_up_again(tmp_path):
    with ProcessPool(1, partial(os.chdir, tmp_path)) as pool:
        with pytest.raises(TimeoutError):
            pool.submit_timed(partial(time.sleep, 60), 0.05).result()
        assert pool.submit(os.getcwd).result() == str(tmp_path)


def test_a_stream_keeps_its_order_and_runs_only_a_little_ahead():
    items = iter(range(0, -100, -1))
    with ProcessPool(1) as pool:
        assert list(islice(pool.stream(abs, items), 3)) == [0, 1, 2]
    assert next(items) == -5
