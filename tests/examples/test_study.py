import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "experiments.md").read_text(encoding="utf-8")
STUDY = ROOT / "examples" / "study"


def figures(page):
    return re.findall(r"-->\n(\|.*?)\n<!-- end", page, re.DOTALL)


def test_the_page_shows_the_tournament_that_is_played():
    assert (STUDY / "tournament.toml").read_text(encoding="utf-8").partition("\n")[2] in PAGE


@pytest.mark.slow
def test_the_study_gives_the_very_figures_on_its_page(tmp_path):
    page = tmp_path / "experiments.md"
    page.write_text(re.sub(r"\d", "0", PAGE), encoding="utf-8")
    subprocess.run([sys.executable, STUDY / "study.py", "--page", page], cwd=tmp_path, check=True)
    assert len(figures(PAGE)) == 3
    assert figures(page.read_text(encoding="utf-8")) == figures(PAGE), (
        "run it with --page docs/experiments.md"
    )
