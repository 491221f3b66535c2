"""Writing a report, and its figures if they are wanted."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from arena.analysis.pooling import Pooling
from arena.analysis.report.page import render_page
from arena.analysis.report.replays import choose_replays
from arena.analysis.report.sections import build_sections
from arena.analysis.standings import Standings
from arena.analysis.study import study
from arena.support.files import replacing
from engine.errors import InputError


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
    _check_places(page, folder)
    found = study(paths, metrics=True, forks=forks, parallel=parallel, pooling=pooling)
    if not found.standings.tables:
        raise InputError("these transcripts are all forks; add --forks to report on them")
    sections, experiments = build_sections(found)
    replays = choose_replays(found)
    html = render_page(found, sections, experiments, replays)
    page.parent.mkdir(parents=True, exist_ok=True)
    with replacing(page) as file:
        file.write(html.encode(errors="replace"))
    if folder is None:
        return Written(found.standings, len(replays), [], [])
    from arena.analysis.report.figures import write_figures  # matplotlib is slow to import

    charts = [(each.key, each.table.title, each.charts) for each in sections]
    charts += [(each.key, each.experiment.title, each.charts) for each in experiments]
    return Written(found.standings, len(replays), *write_figures(charts, folder))


def _check_places(page: Path, folder: Path | None) -> None:
    """Before the reading, which can take minutes. The suffix also keeps transcripts from harm."""
    if page.suffix.lower() not in (".html", ".htm") or page.is_dir():
        raise InputError(f"the report is one HTML file, and {page} is not; give a name such as report.html")
    for place in filter(None, [page.parent, folder]):
        nearest = next(each for each in [place, *place.absolute().parents] if each.exists())
        if not nearest.is_dir():
            raise InputError(f"{nearest} is a file, not a folder; choose another place")
