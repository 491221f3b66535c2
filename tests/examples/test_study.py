import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
STUDY = ROOT / "examples" / "study"


def test_the_study_runs_and_writes_each_figure_into_its_page(tmp_path):
    plan = (STUDY / "tournament.toml").read_text(encoding="utf-8").replace("blocks = 40", "blocks = 3")
    (tmp_path / "small.toml").write_text(plan + "\n[options.boss]\ndeals = 7\n", encoding="utf-8")
    page = tmp_path / "study.md"
    page.write_bytes((ROOT / "docs" / "study.md").read_bytes())
    flags = ["--tournament", "small.toml", "--page", page]
    printed = subprocess.check_output(
        [sys.executable, STUDY / "study.py", *flags], cwd=tmp_path, encoding="utf-8"
    )
    written = re.findall(r"-->\n(\|.*?)\n<!-- end", page.read_text(encoding="utf-8"), re.DOTALL)
    assert len(written) == 3 and written == printed.strip().split("\n\n")
    assert "n = 12 |" in written[0] and "<svg" in (tmp_path / "images" / "study.svg").read_text(
        encoding="utf-8"
    )
