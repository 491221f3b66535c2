"""Writing a report, and its figures if they are wanted."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypedDict

from arena.analysis import units
from arena.analysis.analyse import analyse
from arena.analysis.metrics.findings import players_in
from arena.analysis.pooling import Pooling
from arena.analysis.ratings import notes, wording
from arena.analysis.report.methods import methods_of
from arena.analysis.report.metric_charts import metric_mark
from arena.analysis.report.replays import MAX_BYTES, choose_replays
from arena.analysis.report.sections import build_sections
from arena.analysis.report.shell import check_places, page_environment, write_page
from arena.engine.errors import InputError


class Report(TypedDict):
    page: str
    replays: int
    figures: list[str]
    methods: dict[str, str]  # a paragraph for each table, by its title
    notes: list[str]  # what was unfinished or left out


def write_report(
    paths: Sequence[Path],
    page: Path,
    folder: Path | None = None,
    all_figures: bool = False,
    forks: bool = False,
    pooling: Pooling | None = None,
) -> Report:
    """Write the page, and each main plot, or every plot, into `folder`."""
    check_places("report", page, folder)
    if all_figures and folder is None:
        raise InputError("--all-figures needs a folder to write them in; add --figures DIR")
    found = analyse(paths, metrics=True, forks=forks, parallel=True, pooling=pooling)
    if not found.standings.tables:
        raise InputError("these transcripts are all forks; add --forks to report on them")
    methods = {table.title: methods_of(table, found) for table in found.standings.tables}
    sections, experiments = build_sections(found)
    replays, remarks = choose_replays(found), found.standings.remarks()
    environment = page_environment(replay.match.table.game for replay in replays.values())
    environment.globals.update(wording=wording, notes=notes, units=units, players_in=players_in)
    environment.globals.update(
        metric_mark=metric_mark, embedded=replays, most_megabytes=MAX_BYTES // 1_000_000
    )
    html = environment.get_template("report.html").render(
        standings=found.standings, sections=sections, experiments=experiments, methods=methods
    )
    write_page(page, html)
    files: list[Path] = []
    if folder:
        from arena.analysis.report.figures import write_figures  # matplotlib is slow to import

        charts = [(each.key, each.table.title, each.charts(all_figures)) for each in sections]
        charts += [(each.key, each.experiment.title, each.charts(all_figures)) for each in experiments]
        files, warnings = write_figures(charts, folder)
        remarks += warnings
    figures = list(map(str, files))
    return Report(page=str(page), replays=len(replays), figures=figures, methods=methods, notes=remarks)
