import re

from arena.analysis.report.write import write_report
from tests.support.scripts import Script, made


def test_the_report_links_default_moves_to_the_first_of_them(tmp_path):
    script = Script("furnace", 2, rounds=1, talk="none")
    plan, dig = {"type": "plan", "action": "extract"}, {"type": "extract", "iron": 3, "coal": 3}
    script.play({0: plan, 1: plan}, dig, made("timeout", dig))
    write_report([script.save(tmp_path / "a.jsonl")], tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert re.search(
        r'1 \(1\) ran out of time. It had 1 default move in this match.</p>\s*<a [^>]*step=2&amp;move=1"',
        page,
    )
