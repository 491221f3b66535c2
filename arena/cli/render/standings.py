"""Printing standings: as tables for a terminal, JSON, CSV or Markdown. Names stay text in each."""

import csv
import io
import json
import re
from collections.abc import Iterator
from enum import StrEnum
from typing import Any

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from arena.analysis.export.writers import as_text_cell
from arena.analysis.latex import latex_table
from arena.analysis.loading import LeftOut
from arena.analysis.ratings import wording
from arena.analysis.ratings.notes import experiment_notes, extent, notes
from arena.analysis.ratings.rated_table import Table
from arena.analysis.ratings.wording import Grid
from arena.analysis.standings import LISTED, Standings
from arena.cli.render.output import print_json, progress
from arena.program import PROGRAM
from arena.support.text import count

_NARROWEST_NAME = 10
_GAP = 2
_LEGEND = (
    "A lead of 100 rating points means finishing above the other 64% of the time. "
    "Players who share no tier are told apart; within a tier, the order may be luck."
)


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"
    MARKDOWN = "markdown"
    LATEX = "latex"


def print_standings(console: Console, standings: Standings, format: Format = Format.TABLE) -> None:
    if format is Format.JSON:
        print_json(standings.as_json())
    elif format is Format.CSV:
        console.file.write(_csv(standings))
        print_remarks(progress(), standings)
    elif format is Format.MARKDOWN:
        console.file.write("\n".join(_markdown(standings)))
    elif format is Format.LATEX:
        console.file.write("\n".join(_latex(standings)))
        print_remarks(progress(), standings)
    else:
        _print_tables(console, standings)


def ratings_table(table: Table, width: int = 80) -> RichTable:
    return drawn_grid(wording.ratings_grid(table), width)


def print_left_out(console: Console, left_out: LeftOut) -> None:
    for line in wording.left_out_lines(left_out):
        console.print(Text(line, style="yellow"), soft_wrap=True)


def _grids(table: Table) -> list[Grid]:
    grids = (wording.ratings_grid, wording.conduct_grid, wording.gaps_grid, wording.head_to_head_grid)
    return [grid for make in grids if (grid := make(table))]


def _print_tables(console: Console, standings: Standings) -> None:
    for table in standings.tables:
        console.print(Text(table.title, style="bold cyan"), Text(extent(table), style="dim"), sep="\n")
        for grid in _grids(table) if table.finished else []:
            console.print()
            too_wide = _numbers_width(grid) + _NARROWEST_NAME > console.width
            if too_wide and grid.head[-1].isdecimal():
                console.print(
                    Text(f"Head to head is too wide to show here; see --json or `{PROGRAM} report`.", "dim")
                )
            else:
                console.print(drawn_grid(grid, console.width), crop=False)
        console.print()
        if said := notes(table):
            console.print(Text("\n".join(said) + "\n", style="yellow"))
    for experiment in standings.experiments:
        console.print(Text(experiment.title, style="bold cyan"))
        console.print(Text(wording.experiment_extent(experiment) + "\n", style="dim"))
        console.print(drawn_grid(wording.experiment_grid(experiment), console.width), crop=False)
        console.print()
        if said := experiment_notes(experiment):
            console.print(Text("\n".join(said) + "\n", style="yellow"))
    if any(row.tiers for table in standings.tables for row in table.rows):
        console.print(Text(_LEGEND, style="dim"))
    print_remarks(console, standings)


def print_remarks(console: Console, standings: Standings) -> None:
    console.print(_totals(standings))
    for line in standings.remarks():
        console.print(Text(line, style="yellow"), soft_wrap=True)


def _totals(standings: Standings) -> str:
    said = (
        f"{count(standings.finished, 'match', 'matches')} finished, {len(standings.unfinished):,} unfinished"
    )
    if len(standings.unfinished) > LISTED:
        return f"{said} (`{PROGRAM} score --json` lists them all):"
    return said + (":" if standings.unfinished else ".")


def _widths(grid: Grid) -> list[int]:
    return [max(map(cell_len, column)) for column in zip(grid.head, *grid.rows, strict=True)]


def _numbers_width(grid: Grid) -> int:
    return sum(width + _GAP for width in _widths(grid)[grid.labels :])


def full_width(grid: Grid) -> int:
    return sum(_widths(grid)) + _GAP * (len(grid.head) - 1)


def drawn_grid(grid: Grid, width: int) -> RichTable:
    """Long names fold onto more lines. A number is never cut, even if the table must overflow."""
    widths = _widths(grid)
    while sum(widths) + _GAP * (len(widths) - 1) > width and max(widths[: grid.labels]) > _NARROWEST_NAME:
        widths[widths.index(max(widths[: grid.labels]))] -= 1
    drawn = RichTable(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0), pad_edge=False)
    drawn.width = sum(widths) + _GAP * (len(widths) - 1)
    for index, head in enumerate(grid.head):
        drawn.add_column(
            Text(head),
            justify="left" if index < grid.labels else "right",
            width=widths[index],
            overflow="fold",
            header_style="bold",
            style="bold" if head == "Rating" else "",
        )
    for row in grid.rows:
        drawn.add_row(*map(_folded, row, widths))
    return drawn


def _folded(cell: str, width: int) -> Text:
    """A model's name that does not fit breaks after its provider."""
    return Text(cell.replace("/", "/\n", 1) if cell_len(cell) > width else cell)


def _csv(standings: Standings) -> str:
    """A line for each player of each table."""
    lines = []
    for table in standings.tables:
        key = table.key
        named = {"table": table.title, "game": key.game, "kind": key.kind, "condition": key.condition}
        lines += [{**named, **row.as_json(), "table_unfinished": table.unfinished} for row in table.rows]
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerows([*map(list, lines[:1]), *([_cell(value) for value in line.values()] for line in lines)])
    return text.getvalue()


def _cell(value: Any) -> Any:
    value = json.dumps(value, ensure_ascii=False) if isinstance(value, dict) else value
    value = " ".join(map(str, value)) if isinstance(value, list) else value
    return as_text_cell(value)


def _markdown(standings: Standings) -> Iterator[str]:
    for table in standings.tables:
        yield f"### {_escaped(table.title)}\n\n{extent(table)}.\n"
        yield from map(_markdown_grid, _grids(table) if table.finished else [])
        yield from (f"{_escaped(note)}\n" for note in notes(table))
    for experiment in standings.experiments:
        yield f"### {_escaped(experiment.title)}\n\n{wording.experiment_extent(experiment)}.\n"
        yield _markdown_grid(wording.experiment_grid(experiment))
        yield from (f"{_escaped(note)}\n" for note in experiment_notes(experiment))
    yield f"{_totals(standings)}\n"
    if remarks := standings.remarks():
        yield "".join(f"- {_escaped(remark)}\n" for remark in remarks)


def _latex(standings: Standings) -> Iterator[str]:
    """Each caption holds its table's notes, since a reader of the paper sees nothing else."""
    yield "% Needs \\usepackage{booktabs}\n"
    for table in filter(lambda table: table.finished, standings.tables):
        legend = [_LEGEND] * any(row.tiers for row in table.rows)
        caption = " ".join([f"{table.title}: {extent(table)}.", *legend, *notes(table)])
        yield latex_table(wording.ratings_grid(table), caption)
    for experiment in standings.experiments:
        about = [
            f"{experiment.title}: {wording.experiment_extent(experiment)}.",
            *experiment_notes(experiment),
        ]
        yield latex_table(wording.experiment_grid(experiment), " ".join(about))


def _markdown_grid(grid: Grid) -> str:
    rule = [":--" if index < grid.labels else "--:" for index in range(len(grid.head))]
    head, *rows = ([_escaped(cell) for cell in row] for row in (grid.head, *grid.rows))
    return "".join(f"| {' | '.join(row)} |\n" for row in (head, rule, *rows))


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$#!]", r"\\\g<0>", text)
