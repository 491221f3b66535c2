"""What a fork's runs came to."""

from collections.abc import Iterator, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from arena.analysis.metrics import shift
from arena.analysis.metrics.findings import Unit, shown
from arena.analysis.ratings.jackknife import MIN_BLOCKS, Estimate
from arena.match.fork_study import Endings
from arena.record.spend import dollars
from arena.support.text import count, one_line


def print_endings(console: Console, played: Endings) -> None:
    fork, out = played.study.fork, played.study.out
    luck = "fresh luck" if fork.fresh_luck else "the original luck"
    console.print(
        Text(f"{count(len(played.results), 'run')} from step {fork.step}, with {luck}", "bold cyan")
    )
    for change in fork.changes or ["nothing is changed"]:
        console.print(Text(one_line(change[0].upper() + change[1:] + ".")))
    seats = range(len(fork.players))
    console.print()
    console.print(_table(played, "Score", [played.score(seat) for seat in seats], "number", "gap"))
    console.print()
    console.print(_table(played, "Wins", [played.wins(seat) for seat in seats], "share", "share_gap"))
    console.print()
    for caveat in _caveats(played):
        console.print(Text(caveat, "yellow"))
    cost = (
        f" {count(played.spent.calls, 'call')}, cost {dollars(played.spent.cost)}."
        if played.spent.calls
        else ""
    )
    console.print(Text(one_line(f"Transcripts are in {out}.{cost}")), soft_wrap=True)


def _table(played: Endings, title: str, found: Sequence[shift.Outcome], unit: Unit, gap: Unit) -> Table:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0), pad_edge=False)
    table.add_column(title, overflow="fold", header_style="bold cyan")
    columns = {
        "Unchanged" if played.study.control else "Original": [shown(each.baseline, unit) for each in found],
        "Fork": [shown(each.mean.value, unit) for each in found],
        "Shift": [shown(each.shift.value if each.shift else None, gap) for each in found],
        "95% interval": [_interval(each.shift or each.mean, gap if each.shift else unit) for each in found],
    }
    filled = {head: cells for head, cells in columns.items() if set(cells) != {"-"}}
    for head in filled:
        table.add_column(head, justify="right", no_wrap=True, style="bold" if head == "Shift" else "")
    for seat, player in enumerate(played.study.fork.players):
        table.add_row(Text(f"{seat}  {one_line(player.name)}"), *(cells[seat] for cells in filled.values()))
    return table


def _interval(found: Estimate, unit: Unit) -> str:
    return "-" if found.low is None else f"{shown(found.low, unit)} to {shown(found.high, unit)}"


def _caveats(played: Endings) -> Iterator[str]:
    fork, endings = played.study.fork, played.results
    if fork.always_the_same:
        yield (
            "Bots on the original luck always play alike, so all runs are one ending and there is no "
            "interval. Add --fresh-luck to see a spread."
        )
    elif len(endings) < MIN_BLOCKS:
        yield f"An interval needs at least {MIN_BLOCKS} runs; raise --runs."
    elif all(ending == endings[0] for ending in endings):
        yield "Every run ended alike, so there is no spread to take an interval from."
    if not played.baselines:
        yield "The original is unfinished, so there is no ending to compare with."
    elif fork.changes and not played.study.control and not fork.always_the_same:
        yield (
            "The original is one ending among many, so this shift mixes the change with chance. "
            "Add --control to tell them apart."
        )
