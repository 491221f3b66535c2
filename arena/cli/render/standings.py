"""Printing standings: as tables for a terminal, CSV, Markdown or LaTeX. Names stay text in each."""

import csv
import io
import json
import re
from collections.abc import Iterator
from enum import StrEnum
from typing import Any, NamedTuple

from rich.text import Text

from arena.analysis.export.writers import as_text_cell
from arena.analysis.latex import latex_table
from arena.analysis.ratings import wording
from arena.analysis.ratings.notes import experiment_notes, extent, notes
from arena.analysis.ratings.wording import Grid
from arena.analysis.standings import LISTED, Standings
from arena.cli.render.output import Output, progress
from arena.program import PROGRAM
from arena.support.text import count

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


class _Sheet(NamedTuple):
    """What is printed about one table or experiment, in any format."""

    title: str
    extent: str
    grids: list[Grid]
    notes: list[str]
    has_tiers: bool = False


def print_standings(console: Output, standings: Standings, format: Format = Format.TABLE) -> None:
    """Print them in any format but JSON. CSV and LaTeX have no place for the remarks, which go to stderr."""
    if format is Format.MARKDOWN:
        console.file.write("\n".join(_markdown(standings)))
        return
    if format is Format.TABLE:
        _print_sheets(console, list(_sheets(standings)))
    else:
        console.file.write(_csv(standings) if format is Format.CSV else "\n".join(_latex(standings)))
        console = progress()
    console.print(_totals(standings))
    console.say(*standings.remarks(), style="yellow")


def _sheets(standings: Standings) -> Iterator[_Sheet]:
    makers = (wording.ratings_grid, wording.conduct_grid, wording.gaps_grid)
    for table in standings.tables:
        grids = [grid for make in makers if table.finished and (grid := make(table))]
        yield _Sheet(table.title, extent(table), grids, notes(table), any(row.tiers for row in table.rows))
    for each in standings.experiments:
        grids = [wording.experiment_grid(each)]
        yield _Sheet(each.title, wording.experiment_extent(each), grids, experiment_notes(each))


def _print_sheets(console: Output, sheets: list[_Sheet]) -> None:
    for sheet in sheets:
        console.print(Text(sheet.title, style="bold cyan"), Text(sheet.extent, style="dim"), sep="\n")
        console.print()
        for grid in sheet.grids:
            console.grid(*grid)
        if sheet.notes:
            console.print(Text("\n".join(sheet.notes) + "\n", style="yellow"))
    if any(sheet.has_tiers for sheet in sheets):
        console.print(Text(_LEGEND, style="dim"))


def _totals(standings: Standings) -> str:
    said = (
        f"{count(standings.finished, 'match', 'matches')} finished, {len(standings.unfinished):,} unfinished"
    )
    if len(standings.unfinished) > LISTED:
        return f"{said} (`{PROGRAM} score --json` lists them all):"
    return said + (":" if standings.unfinished else ".")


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
    for sheet in _sheets(standings):
        yield f"### {_escaped(sheet.title)}\n\n{sheet.extent}.\n"
        yield from map(_markdown_grid, sheet.grids)
        yield from (f"{_escaped(note)}\n" for note in sheet.notes)
    yield f"{_totals(standings)}\n"
    if remarks := standings.remarks():
        yield "".join(f"- {_escaped(remark)}\n" for remark in remarks)


def _latex(standings: Standings) -> Iterator[str]:
    """Yield LaTeX tables. Each caption holds its table's notes, since a paper's reader sees no others."""
    yield "% Needs \\usepackage{booktabs}\n"
    for sheet in _sheets(standings):
        caption = " ".join([f"{sheet.title}: {sheet.extent}.", *[_LEGEND] * sheet.has_tiers, *sheet.notes])
        yield from (latex_table(grid, caption) for grid in sheet.grids[:1])


def _markdown_grid(grid: Grid) -> str:
    rule = [":--" if index < grid.labels else "--:" for index in range(len(grid.head))]
    head, *rows = ([_escaped(cell) for cell in row] for row in (grid.head, *grid.rows))
    return "".join(f"| {' | '.join(row)} |\n" for row in (head, rule, *rows))


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$#!]", r"\\\g<0>", text)
