"""Metrics in a terminal: a row for each, a column for each player."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from arena.analysis.metrics.estimators import FEWEST
from arena.analysis.metrics.findings import Findings, Measure, Observed, players_in
from arena.analysis.units import Unit, shown
from arena.cli.render.output import command_line
from arena.support.text import one_line

_GAP = 2
_LABEL = 20
_CELL, _ROOMY_CELL = 13, 15
_WIDEST_NAME = 24
_LEGEND = (
    "Under each value is its 95% interval, where the blocks give one, and n is the number of chances. "
    "Only a player's own moves count. --json adds counts, and docs/metrics.md defines each metric. "
)
_DIFFERENCES = (
    "Each value is the condition minus the baseline, on the same seeds and seats, and n counts the chances "
    "under both. Each interval stands alone: about one in twenty leaves out zero by luck. "
)
_THE_REST = f"Only the main metrics with {FEWEST} chances or more are shown; --all-metrics shows the rest."


class Row(NamedTuple):
    heading: str
    label: str
    cells: dict[str, Text]  # by player


def print_metrics(console: Console, findings: Findings, everything: bool) -> None:
    """Without `everything`, it prints the main measures alone, and no curve, pair or moment."""
    rows = list(_rows(findings.measures, everything))
    _print_rows(console, [*rows, *_curves_and_pairs(findings)] if everything else rows, findings.players)
    for moment in findings.top_moments if everything else ():
        console.print(Text(moment.label, style="bold cyan"))
        console.print(Padding(Text(one_line(moment.text)), (0, 0, 0, 2), expand=False))
        opening = command_line("show", moment.path, "--from", moment.step)
        console.print(Text(f"  {one_line(opening)}\n", style="dim"), soft_wrap=True)
    for note in findings.notes:
        console.print(Text(note, style="yellow"))
    console.print(Text(f"{_LEGEND if rows else ''}{'' if everything else _THE_REST}\n", style="dim"))


def print_differences(console: Console, measures: Sequence[Measure], everything: bool) -> None:
    _print_rows(console, rows := list(_rows(measures, everything)), players_in(measures))
    console.print(Text(f"{_DIFFERENCES if rows else ''}{'' if everything else _THE_REST}\n", style="dim"))


def _rows(measures: Sequence[Measure], everything: bool) -> Iterator[Row]:
    """By default, the headlines and any default moves, without the figures that rest on too few chances."""
    for each in measures:
        few = {name: own.of for name, own in each.players.items() if own.of < FEWEST and not everything}
        enough = {name: own for name, own in each.players.items() if name not in few}
        main = each.headline or (each.key == "defaulted" and any(own.count for own in enough.values()))
        if everything or (main and enough):
            cells = {name: Text(f"too few n={n:.0f}", "dim") for name, n in (each.too_few | few).items()}
            yield Row(each.heading, each.label, cells | _cells(enough, each.unit))


def _curves_and_pairs(findings: Findings) -> Iterator[Row]:
    for curve in findings.curves:
        for band in curve.bands:
            points = ((name, point) for name, line in curve.players.items() for point in line)
            found = {name: point.estimate for name, point in points if point.label == band}
            yield Row(curve.label, band, _cells(found, curve.y_unit))
    for table in findings.pairs:
        for actor, found in table.cells.items():
            yield Row(table.label, f"{actor} →", _cells(found, table.unit))


def _cells(players: Mapping[str, Observed], unit: Unit) -> dict[str, Text]:
    cells = {}
    for name, found in players.items():
        value = shown(found.value, unit), "bold" if found.of >= FEWEST else "dim"
        cells[name] = Text.assemble(value, (f" n={found.of:.0f}", "dim"))
        if found.low is not None:
            ends = (shown(end, unit).removesuffix("%") for end in (found.low, found.high))
            cells[name].append("\n" + "..".join(ends), "cyan")
    return cells


def _print_rows(console: Console, rows: Sequence[Row], everyone: Sequence[str]) -> None:
    """Print a table for each heading, or several if its players do not fit side by side."""
    room = console.width - _LABEL
    for own in (list(alike) for _, alike in groupby(rows, key=lambda row: row.heading)):
        players = [name for name in everyone if any(name in row.cells for row in own)]
        names = min(_WIDEST_NAME, max(_ROOMY_CELL, *map(cell_len, everyone)))
        figures = max(len(line) for row in own for cell in row.cells.values() for line in cell.split())
        width = max(_CELL, figures, min(names, room // len(everyone) - _GAP))  # names fold first
        most = max(1, room // (width + _GAP))
        for start in range(0, len(players), most):
            console.print(_table(own, players[start : start + most], width, console.width), "", crop=False)


def _table(rows: Sequence[Row], players: Sequence[str], width: int, room: int) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0), pad_edge=False)
    label_width = max(_LABEL, min(29, room - len(players) * (width + _GAP)))
    table.width = label_width + len(players) * (width + _GAP)
    table.add_column(Text(rows[0].heading), width=label_width, overflow="fold", header_style="bold cyan")
    for player in players:
        table.add_column(Text(one_line(player)), width=width, overflow="fold", header_style="bold")
    for _, label, cells in rows:
        if cells.keys() & players:
            table.add_row(Text(one_line(label)), *(cells.get(player, Text("-", "dim")) for player in players))
    return table
