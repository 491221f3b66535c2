import io
import re

import pytest
from rich.cells import cell_len
from rich.console import Console

from arena.analysis.units import shown
from arena.cli.render.metrics import print_metrics
from tests.support.matches import play
from tests.support.scripts import findings_of

NAMES = ["openrouter/some-vendor/a-very-long-model-name-2026", "[bold]x", "王芳", "d", "e", "f", "g"]


@pytest.fixture(scope="module")
def findings():
    players = [f"{name}=fair" for name in NAMES * 2]
    return findings_of(play("boss", players[seed : seed + 4], seed, {"deals": 2}) for seed in range(7))


@pytest.mark.parametrize("width", [80, 100, 120])
def test_every_figure_is_printed_whole_within_the_width(findings, width):
    console = Console(file=io.StringIO(), width=width)
    print_metrics(console, findings, everything=True)
    text = console.file.getvalue()
    assert max(map(cell_len, text.splitlines())) <= width
    assert "[bold]x" in text and "王芳" in text
    for measure in findings.measures:
        for found in measure.players.values():
            assert f"{shown(found.value, measure.unit)} n=" in text
            assert found.low is None or f"..{shown(found.high, measure.unit).removesuffix('%')}" in text


def test_by_default_only_the_main_figures_on_ten_chances_are_printed(findings):
    console = Console(file=io.StringIO(), width=200)
    print_metrics(console, findings, everything=False)
    text = console.file.getvalue()
    chances = [int(each) for each in re.findall(r"[\d%] n=(\d+)", text)]
    main = [each for measure in findings.measures if measure.headline for each in measure.players.values()]
    assert sorted(chances) == sorted(each.of for each in main if each.of >= 10) != []
    assert "Speaks" not in text and "--all-metrics" in text
