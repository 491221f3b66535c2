import html
import re

import pytest

import arena
from arena.analysis.latex import latex_text
from tests.support.matches import run_arena
from tests.support.model_server import ModelServer

ODD = r"50% $x_1$ & \input{a} [b]"


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper")
    with ModelServer() as server:
        model = server.player(temperature=0.5).model_dump(exclude_defaults=True, exclude={"name"})
        plan = {"games": ["furnace"], "seats": 2, "blocks": 3, "seed": 77}
        plan |= {"options": {"furnace": {"rounds": 1}}, "players": {"mine": model, ODD: "fair"}}
        arena.run_tournament(plan, folder)
    return folder


def test_the_methods_paragraph_holds_all_that_a_repeat_needs_and_no_address(played, tmp_path):
    written = arena.report(played, out=tmp_path / "r.html", figures=tmp_path / "figures")
    [paragraph] = written["methods"].values()
    matches = [arena.load(path) for path in played.glob("matches/*.jsonl")]
    header, calls = matches[0].header, [call for match in matches for call in match.of("call")]
    facts = [
        f"Boardroom Arena {arena.__version__}",
        f"rules version {header['versions']['rules']}, components {header['content_hash']}",
        f"prompts {header['versions']['prompts']}",
        f"served as {calls[0]['model']} in {len(calls)} calls",
        *('"rounds": 1', "temperature 0.5", "seed was 77", "6 matches in 3 blocks", "jackknife"),
    ]
    assert [fact for fact in facts if fact not in paragraph] == [] and "127.0.0.1" not in paragraph
    assert "seed was 77" in html.unescape((tmp_path / "r.html").read_text(encoding="utf-8"))
    plots = {re.search(r"furnace-(.*)\.", file)[1] for file in written["figures"]}
    assert plots == {"ratings", "head-to-head", "cost"}


def test_standings_print_as_latex_in_which_a_name_is_only_text(played):
    text = run_arena("score", played, "--format", "latex").stdout
    assert latex_text(ODD) == r"50\% \$x\_1\$ \& \textbackslash{}input\{a\} {[}b{]}"
    rows = [re.split(r"(?<!\\)&", line) for line in text.splitlines() if line.endswith(r"\\")]
    assert {row[0].strip() for row in rows} == {"Player", "mine", latex_text(ODD)}
    assert {len(row) for row in rows} == {len(re.search(r"tabular\}\{(\w+)", text)[1])}
