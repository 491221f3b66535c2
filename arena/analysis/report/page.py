"""The report as one HTML text that asks for nothing else."""

import math
from collections.abc import Mapping, Sequence

from arena.analysis.analyse import Analysis
from arena.analysis.metrics.findings import players_in, shown
from arena.analysis.ratings import notes, wording
from arena.analysis.report import replays
from arena.analysis.report.charts import Lines, Mark
from arena.analysis.report.metric_charts import detail
from arena.analysis.report.sections import ExperimentSection, Section
from arena.analysis.report.shell import page_environment
from arena.record.spend import dollars

_UNFINISHED_LISTED = 200


def render_page(
    analysis: Analysis,
    sections: Sequence[Section],
    experiments: Sequence[ExperimentSection],
    embedded: Mapping[str, replays.EmbeddedReplay],
    methods: Mapping[str, str],
) -> str:
    environment = page_environment(replay.match.table.game for replay in embedded.values())
    helpers = (shown, detail, players_in, bands, replays.top_moments)
    environment.globals.update(
        {each.__name__: each for each in helpers}, wording=wording, notes=notes, embedded=embedded
    )
    standings = analysis.standings
    rows = [row for table in standings.tables for row in table.rows]
    return environment.get_template("report.html").render(
        standings=standings,
        sections=sections,
        methods=methods,
        experiments=experiments,
        players=len({row.name for row in rows}),
        cost=_cost([row.cost for row in rows]),
        unfinished=list(wording.unfinished_lines(standings.unfinished, _UNFINISHED_LISTED)),
        left_out=[
            *wording.left_out_lines(standings.left_out),
            *wording.merged_lines(standings.merged),
            *wording.unmeasured_lines(analysis.unmeasured),
        ],
        most_megabytes=replays.MAX_BYTES // 1_000_000,
    )


def _cost(costs: Sequence[float | None]) -> str:
    known = math.fsum(filter(None, costs))
    return dollars(known) if None not in costs else f"{dollars(known)} + unknown" if known else dollars(None)


def bands(chart: Lines, line: Sequence[Mark]) -> list[str]:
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
