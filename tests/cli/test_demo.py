import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

import arena
from arena.cli.commands import demo
from arena.cli.main import app
from arena.cli.render.output import results
from tests.support.bench import shrink


def run_demo(*arguments):
    done = CliRunner().invoke(app, ["demo", *arguments], catch_exceptions=False)
    assert done.exit_code == 0
    return done.stdout


@pytest.fixture
def short(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shrink(monkeypatch, quick=4)
    monkeypatch.setitem(demo.TOURNAMENT, "blocks", 1)
    monkeypatch.setitem(demo.TOURNAMENT, "options", {"boss": {"deals": 1}})


@pytest.mark.slow
def test_the_demo_shows_a_ranking_a_betrayal_and_a_turning_point(tmp_path):
    printed = run_demo("--out", str(tmp_path))
    tiers = {row["name"]: set(row["tiers"]) for row in arena.score(tmp_path)["games"]["boss"]}
    assert not tiers["diplomat"] & tiers["conceder"] and not tiers["conceder"] & tiers["random"]
    assert re.search(r"diplomat +(\d+) of \1 ", printed) and 'liar says: "' in printed
    assert "Turning points" in printed and "→" in printed
    assert re.search(r"And on the bench\?.*\ndiplomat +[-+]\d.*\nrandom +-\d\d", printed, re.DOTALL)
    assert (tmp_path / "report.html").stat().st_size


def test_each_demo_gets_a_folder_of_its_own(short):
    Path("runs", "demo").mkdir(parents=True)
    assert str(Path("runs", "demo-2", "report.html")) in run_demo()


def test_a_narrow_terminal_cuts_no_figure_of_the_ranking(short, monkeypatch):
    monkeypatch.setattr(results(), "_width", 50)
    assert re.search(r"Wins +Score +Share\n", run_demo())
