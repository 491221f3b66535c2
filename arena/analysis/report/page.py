"""The report as one HTML text that asks for nothing else."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from arena.analysis.metrics.findings import players_in, shown
from arena.analysis.ratings import notes, wording
from arena.analysis.report import replays
from arena.analysis.report.charts import Lines, Mark, in_order, n_of
from arena.analysis.report.metric_charts import detail
from arena.analysis.report.sections import ExperimentSection, Section
from arena.analysis.study import Study
from arena.record.spend import dollars
from arena.support.text import count, one_line
from arena.version import VERSION
from arena.viewer.bundle import viewer_script

TEMPLATES = Path(__file__).with_name("templates")
_UNFINISHED_LISTED = 200


def render_page(
    study: Study,
    sections: Sequence[Section],
    experiments: Sequence[ExperimentSection],
    embedded: Mapping[str, replays.Replay],
) -> str:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(wording=wording, notes=notes, count=count, dollars=dollars, shown=shown)
    environment.globals.update(
        detail=detail,
        n_of=n_of,
        players_in=players_in,
        bands=_bands,
        top_moments=replays.top_moments,
        embedded=embedded,
    )
    environment.filters.update(file_name=lambda path: one_line(Path(path).name), sentence=_sentence)
    standings = study.standings
    rows = [row for table in standings.tables for row in table.rows]
    return environment.get_template("report.html").render(
        standings=standings,
        sections=sections,
        experiments=experiments,
        players=len({row.name for row in rows}),
        cost=_cost([row.cost for row in rows]),
        unfinished=list(wording.unfinished_lines(standings.unfinished, _UNFINISHED_LISTED)),
        left_out=[
            *wording.left_out_lines(standings.left_out),
            *wording.merged_lines(standings.merged),
            *wording.unmeasured_lines(study.unmeasured),
        ],
        most_megabytes=replays.MAX_BYTES // 1_000_000,
        viewer=Markup(viewer_script(replay.match.table.game for replay in embedded.values()))
        if embedded
        else "",
        version=VERSION,
    )


def _cost(costs: Sequence[float | None]) -> str:
    known = math.fsum(filter(None, costs))
    return dollars(known) if None not in costs else f"{dollars(known)} + unknown" if known else dollars(None)


def _sentence(text: str) -> str:
    return in_order(one_line(text))


def _bands(chart: Lines, line: Sequence[Mark]) -> list[str]:
    """The outline of each unbroken run of intervals, as SVG points."""
    runs: list[list[tuple[float, float, float]]] = [[]]
    for mark in line:
        if mark.low is None or mark.high is None:
            runs.append([])
        else:
            runs[-1].append((chart.x.at(mark.x), 100 - chart.y.at(mark.high), 100 - chart.y.at(mark.low)))
    return [
        " ".join(
            [*(f"{x},{top:.2f}" for x, top, _ in run), *(f"{x},{foot:.2f}" for x, _, foot in reversed(run))]
        )
        for run in runs
        if run
    ]
