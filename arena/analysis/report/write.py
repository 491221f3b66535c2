"""Writing a report, and its figures if they are wanted."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from arena.analysis.pooling import Pooling
from arena.analysis.report.page import render_page
from arena.analysis.report.replays import choose_replays
from arena.analysis.report.sections import build_sections
from arena.analysis.report.shell import check_places, write_page
from arena.analysis.standings import Standings
from arena.analysis.study import study
from arena.engine.errors import InputError


class Written(NamedTuple):
    standings: Standings
    replays: int
    figures: list[Path]
    warnings: list[str]


def write_report(
    paths: Iterable[Path | str],
    out: Path | str,
    figures: Path | str | None = None,
    forks: bool = False,
    parallel: bool = False,
    pooling: Pooling | None = None,
) -> Written:
    """One HTML file at `out`, and with `figures` each plot as SVG and PDF. See `Matches` for `parallel`."""
    page, folder = Path(out), None if figures is None else Path(figures)
    check_places("report", page, folder)
    found = study(paths, metrics=True, forks=forks, parallel=parallel, pooling=pooling)
    if not found.standings.tables:
        raise InputError("these transcripts are all forks; add --forks to report on them")
    sections, experiments = build_sections(found)
    replays = choose_replays(found)
    write_page(page, render_page(found, sections, experiments, replays))
    if folder is None:
        return Written(found.standings, len(replays), [], [])
    from arena.analysis.report.figures import write_figures  # matplotlib is slow to import

    charts = [(each.key, each.table.title, each.charts) for each in sections]
    charts += [(each.key, each.experiment.title, each.charts) for each in experiments]
    return Written(found.standings, len(replays), *write_figures(charts, folder))
