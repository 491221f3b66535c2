import ast
import subprocess
import sys
from pathlib import Path

import pytest

import run
from tests.support.matches import run_arena

ROOT = Path(__file__).parents[1]
# Their strings describe the API and the exported tables, and are printed as no hint.
NOT_HINTS = ("arena/api/", "arena/analysis/table_schema.py")


def test_hints_and_usage_name_the_command_as_the_user_ran_it(tmp_path):
    through_script = {"cwd": tmp_path, "env": {"ARENA_LAUNCHER": "python3 run.py"}}
    refused = run_arena("play", "boss", "-p", "remote", "-p", "fair", "-p", "fair", **through_script)
    assert "`python3 run.py serve`" in refused.stderr
    helped = run_arena("--help", **through_script).stdout
    assert "Usage: python3 run.py " in helped and "python3 run.py demo" in helped


def test_the_script_passes_on_how_it_was_started(monkeypatch):
    monkeypatch.setattr(sys, "orig_argv", ["python3.12", "-u", "my arena/run.py", "demo"])
    monkeypatch.setattr(sys, "argv", ["my arena/run.py", "demo"])
    assert run.launcher().replace('"', "'") == "python3.12 'my arena/run.py'"


def test_no_message_spells_out_the_commands_name():
    spelling = set()
    for path in (ROOT / "arena").rglob("*.py"):
        if "`arena " in (source := path.read_text(encoding="utf-8")):
            nodes = list(ast.walk(ast.parse(source)))
            docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
            texts = [
                node.value for node in nodes if isinstance(node, ast.Constant) and node not in docstrings
            ]
            if any("`arena " in str(text) for text in texts):
                spelling.add(path.relative_to(ROOT).as_posix())
    assert [name for name in spelling if not name.startswith(NOT_HINTS)] == []


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot replace a process")
def test_the_script_becomes_the_command_so_that_killing_it_leaves_nothing_running():
    script = "import run, sys; run.become([sys.executable, '-c', 'import os; print(os.getpid())'])"
    with subprocess.Popen([sys.executable, "-c", script], cwd=run.ROOT, stdout=subprocess.PIPE) as process:
        assert int(process.stdout.read()) == process.pid
