"""Metrics in a terminal: a row for each, a column for each player."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from arena.analysis.find.search import show_command
from arena.analysis.metrics.estimators import FEWEST
from arena.analysis.metrics.findings import Findings, Measure, Observed, players_in, shown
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


def print_metrics(console: Console, findings: Findings, everything: bool) -> None:
    """Without `everything`, it prints the main measures alone, and no curve, pair or moment."""
    measures = [*findings.measures, *_curves_and_pairs(findings)] if everything else _main(findings.measures)
    _print_sections(console, measures, findings.players)
    if everything:
        _print_moments(console, findings)
    for note in findings.notes:
        console.print(Text(note, style="yellow"))
    console.print(Text(f"{_LEGEND if measures else ''}{'' if everything else _THE_REST}\n", style="dim"))


def print_differences(console: Console, measures: Sequence[Measure], everything: bool) -> None:
    measures = measures if everything else _main(measures)
    _print_sections(console, measures, players_in(measures))
    console.print(Text(f"{_DIFFERENCES if measures else ''}{'' if everything else _THE_REST}\n", style="dim"))


def _main(measures: Sequence[Measure]) -> list[Measure]:
    """The headline measures, and default moves if there were any, without the figures on too few chances."""
    found = []
    for each in measures:
        few = {name: round(own.of) for name, own in each.players.items() if own.of < FEWEST}
        enough = {name: own for name, own in each.players.items() if name not in few}
        if enough and (
            each.headline or (each.key == "defaulted" and any(own.count for own in enough.values()))
        ):
            found.append(replace(each, players=enough, too_few=each.too_few | few))
    return found


def _print_sections(console: Console, measures: Sequence[Measure], everyone: Sequence[str]) -> None:
    if not measures:
        return
    room = console.width - _LABEL
    names = min(_WIDEST_NAME, max(cell_len(one_line(name)) for name in everyone))
    usual = max(_CELL, min(max(names, _ROOMY_CELL), room // len(everyone) - _GAP))  # names fold first
    for title, members in groupby(measures, key=lambda measure: measure.heading):
        rows = list(members)
        width = max([usual, *(_cell_width(row, found) for row in rows for found in row.players.values())])
        players = [player for player in everyone if player in players_in(rows)]
        for some in _even_parts(players, max(1, room // (width + _GAP))):
            console.print(_table(title, rows, some, width, console.width), crop=False)
            console.print()


def _curves_and_pairs(findings: Findings) -> Iterator[Measure]:
    """Turn each band of a curve, and each row of a table of pairs, into a measure under its heading."""
    for curve in findings.curves:
        bands: dict[tuple[float, str], dict[str, Observed]] = {}
        for player, points in curve.players.items():
            for point in points:
                bands.setdefault((point.x, point.label), {})[player] = point.estimate
        for x, label in sorted(bands):
            yield Measure(
                curve.key, label, "", curve.label, curve.y_unit, "", False, bands[x, label], {}, None
            )
    for table in findings.pairs:
        for actor, cells in table.cells.items():
            yield Measure(table.key, f"{actor} →", "", table.label, table.unit, "", False, cells, {}, None)


def _even_parts(players: Sequence[str], most: int) -> list[Sequence[str]]:
    parts = -(-len(players) // most)
    size = -(-len(players) // parts)
    return [players[start : start + size] for start in range(0, len(players), size)]


def _lines(row: Measure, found: Observed) -> tuple[str, str, str]:
    ends = [shown(end, row.unit).removesuffix("%") for end in (found.low, found.high) if end is not None]
    return shown(found.value, row.unit), f" n={_short(found.of)}", "..".join(ends)


def _short(number: float) -> str:
    if number < 1000:
        return f"{number:.0f}"
    scaled, suffix = (number / 1000, "k") if number < 999_500 else (number / 1e6, "M")
    return f"{scaled:.{int(scaled < 9.95)}f}{suffix}"


def _cell_width(row: Measure, found: Observed) -> int:
    value, chances, interval = _lines(row, found)
    return max(len(value + chances), len(interval))


def _cell(row: Measure, player: str) -> Text:
    if player not in row.players:
        return Text(f"too few n={row.too_few[player]}" if player in row.too_few else "-", "dim")
    value, chances, interval = _lines(row, row.players[player])
    weight = "bold" if row.players[player].of >= FEWEST else "dim"
    return Text.assemble((value, weight), (chances, "dim"), (f"\n{interval}" if interval else "", "cyan"))


def _table(title: str, rows: Sequence[Measure], players: Sequence[str], width: int, room: int) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0), pad_edge=False)
    label_width = max(_LABEL, min(29, room - len(players) * (width + _GAP)))
    table.width = label_width + len(players) * (width + _GAP)
    table.add_column(Text(title), width=label_width, overflow="fold", header_style="bold cyan")
    for player in players:
        table.add_column(Text(one_line(player)), width=width, overflow="fold", header_style="bold")
    for row in rows:
        if any(player in players for player in players_in([row])):
            table.add_row(Text(one_line(row.label)), *(_cell(row, player) for player in players))
    return table


def _print_moments(console: Console, findings: Findings) -> None:
    for label, moments in groupby(findings.moments, key=lambda moment: moment.label):
        moment = next(moments)
        console.print(Text(label, style="bold cyan"))
        console.print(Padding(Text(one_line(moment.text)), (0, 0, 0, 2), expand=False))
        if moment.path:
            console.print(Text(f"  {show_command(moment.path, moment.step)}", style="dim"), soft_wrap=True)
    if findings.moments:
        console.print()
