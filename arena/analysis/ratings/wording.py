"""Standings as people read them, the same in the terminal, in Markdown and in the report."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import NamedTuple

from arena.analysis.loading import LeftOut
from arena.analysis.ratings.experiments import WHOLE_TABLE, Experiment
from arena.analysis.ratings.jackknife import MIN_BLOCKS
from arena.analysis.ratings.rated_table import RatedTable
from arena.analysis.ratings.rows import Standing
from arena.analysis.summary import Summary
from arena.analysis.units import GAPS, Unit, number, percent, points, shown, span
from arena.record.spend import dollars
from arena.support.text import count, one_line

OUTCOMES: dict[str, tuple[str, Unit]] = {
    "mean_score": ("Score", "number"),
    "score_share": ("Share", "share"),
    "win_share": ("Wins", "share"),
}


class Grid(NamedTuple):
    """Cells of plain text. The first `labels` columns hold words, and the others numbers."""

    head: list[str]
    rows: list[list[str]]
    labels: int = 1


def rating_span(row: Standing) -> str:
    """Show a rating's interval, or why it has none. One-sided results are usual in a block or two."""
    if row.pinned:
        return "anchor"
    if row.extreme and row.rating.blocks >= MIN_BLOCKS:
        return row.extreme.replace("_", "-")
    return span(row.rating.low, row.rating.high)


def tier(row: Standing) -> str:
    """Show the tiers that a player is in, such as `1`, `1-3` or `1,3`."""
    runs = ([tier for _, tier in run] for _, run in groupby(enumerate(row.tiers), lambda at: at[1] - at[0]))
    return ",".join("-".join(map(str, dict.fromkeys((run[0], run[-1])))) for run in runs) or "-"


def ratings_grid(table: RatedTable) -> Grid:
    columns: dict[str, Callable[[Standing], str]] = {"Player": lambda row: row.name}
    if len(table.groups) > 1:
        columns["Group"] = lambda row: str(row.group or "-")
    if table.groups:
        columns["Rating"] = lambda row: points(row.rating.value)
        columns["95% interval"] = rating_span
        columns["Tier"] = tier
    columns["Matches"] = lambda row: f"{row.matches:,}"
    columns["Wins"] = lambda row: percent(row.win_share.value)
    columns["Score"] = lambda row: number(row.score.value)
    if table.has_shares:
        columns["Share"] = lambda row: percent(row.share.value if row.share else None, 1)
    return _grid(columns, table.rows)


def conduct_grid(table: RatedTable) -> Grid | None:
    """Tabulate legal replies and cost, or return None if nobody erred or paid, as among bots."""
    if all(row.legal_rate in (1, None) and row.cost == 0 and not row.output_modes for row in table.rows):
        return None
    columns: dict[str, Callable[[Standing], str]] = {
        "Player": lambda row: row.name,
        "Output": lambda row: ", ".join(row.output_modes) or "-",
        "Legal": lambda row: percent(row.legal_rate, 1),
        "Fallbacks": lambda row: (
            f"{row.fallbacks:,} ({percent(row.fallback_rate, 1)})" if row.fallbacks else "0"
        ),
    }
    if any(row.timeouts for row in table.rows):
        columns["Time-outs"] = lambda row: f"{row.timeouts:,}"
    columns["Cost"] = lambda row: dollars(row.cost)
    columns["Per match"] = lambda row: dollars(row.cost_per_match) if row.matches else "-"
    return _grid(columns, table.rows)._replace(labels=2)


def _grid(columns: dict[str, Callable[[Standing], str]], rows: Sequence[Standing]) -> Grid:
    return Grid(list(columns), [[cell(row) for cell in columns.values()] for row in rows])


def gaps_grid(table: RatedTable) -> Grid | None:
    """Tabulate each player's gap to the next one down. The JSON has every pair."""
    rows = [
        [
            gap.better,
            gap.worse,
            "-" if gap.one_sided else points(gap.estimate.value),
            "one-sided" if gap.one_sided else span(gap.estimate.low, gap.estimate.high),
            "yes" if gap.told_apart else "no",
        ]
        for gap in table.neighbours
    ]
    tested = any(row.tiers for row in table.rows)
    return Grid(["Player", "Next", "Gap", "95% interval", "Told apart"], rows, labels=2) if tested else None


def experiment_grid(experiment: Experiment) -> Grid:
    rows = []
    for shift in experiment.shifts:
        label, unit = OUTCOMES[shift.measure]
        signed = partial(shown, unit=GAPS[unit])
        levels = shown(shift.baseline, unit), shown(shift.value, unit)
        change = signed(shift.difference.value), span(shift.difference.low, shift.difference.high, signed)
        rows.append([shift.player or WHOLE_TABLE, label, *levels, *change])
    head = ["Player", "Measure", experiment.baseline, experiment.condition, "Difference", "95% interval"]
    return Grid(head, rows, labels=2)


def experiment_extent(experiment: Experiment) -> str:
    blocks = experiment.shifts[-1].difference.blocks
    said = f"{count(experiment.pairs, 'pair')} of matches in {count(blocks, 'block')}"
    return said + (f"; {experiment.unpaired:,} more have no partner yet" if experiment.unpaired else "")


def unfinished_lines(matches: Sequence[Summary], each: int) -> Iterator[str]:
    """Name up to `each` unfinished matches for each reason, and then say how many more there are."""
    by_reason: dict[str | None, list[Summary]] = {}
    for match in matches:
        by_reason.setdefault(match.stopped, []).append(match)
    for reason, stopped in by_reason.items():
        for match in stopped[:each]:
            failing = ", ".join(f"{match.players[seat].name} in seat {seat}" for seat in match.failing)
            yield f"{match.path or match.match_id}: {reason}" + (f" ({failing})" if failing else "")
        if len(stopped) > each:
            yield f"and {len(stopped) - each:,} more: {reason}"


def left_out_lines(left_out: LeftOut) -> Iterator[str]:
    for damaged in left_out.damaged:
        yield f"Damaged, so left out: {one_line(damaged.problem)}"
    if left_out.copies:
        yield f"Left out {count(left_out.copies, 'copy', 'copies')}: each match counts once."
    if left_out.forks:
        yield f"Left out {count(left_out.forks, 'fork')}; add --forks to include them."
    if left_out.replayed:
        yield f"Played again after a transcript was deleted: {count(left_out.replayed, 'match', 'matches')}."
    if left_out.lost:
        yield f"Deleted records had cost {dollars(left_out.lost)} more than the rows show."
    if left_out.grades:
        matches = count(len(left_out.grades), "match", "matches")
        yield f"Left out the grades of {matches}: {one_line(left_out.grades[0])}."
    for problem in left_out.unmeasured:
        yield f"Rated, but not measured: {one_line(problem)}"
