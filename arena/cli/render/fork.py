"""What a fork's runs came to."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from arena.analysis.metrics import shift
from arena.analysis.ratings.jackknife import MIN_BLOCKS, Estimate
from arena.analysis.units import Unit, shown
from arena.forking.answers import ChosenMove, Sampled
from arena.forking.fork import Fork
from arena.forking.study import Endings
from arena.record.format import Record
from arena.record.spend import Spend, dollars
from arena.support.text import count, one_line, quoted

_MOST_CHOICES = 12
_MOST_QUOTED = 3


def print_endings(console: Console, played: Endings) -> None:
    fork = played.study.fork
    luck = "fresh luck" if fork.fresh_luck else "the original luck"
    _print_title(console, f"{count(len(played.results), 'run')} from step {fork.step}, with {luck}", fork)
    seats = range(len(fork.players))
    console.print(_table(played, "Score", [played.score(seat) for seat in seats], "number", "gap"))
    console.print()
    console.print(_table(played, "Wins", [played.wins(seat) for seat in seats], "share", "share_gap"))
    console.print()
    for caveat in _caveats(played):
        console.print(Text(caveat, "yellow"))
    _print_files(console, played.study.out, played.study.spent)


def print_answers(console: Console, found: Sampled) -> None:
    study, fork = found.study, found.study.fork
    _print_title(console, f"{count(len(study.runs_of(fork)), 'sample')} of step {fork.step}", fork)
    for seat in study.asked:
        choices = found.choices(seat)
        console.print(_choices(f"Seat {seat}, {one_line(fork.players[seat].name)}", choices[:_MOST_CHOICES]))
        if rest := choices[_MOST_CHOICES:]:
            times = count(sum(choice.times for choice in rest), "time")
            console.print(
                f"{count(len(rest), 'other move')}, {times} in all; --json lists them.", style="dim"
            )
        answers = found.of(seat, fork)
        said = Counter(answer["say"] for answer in answers if answer["say"])
        pledged = Counter(_in_words(answer["pledge"]) for answer in answers if answer.get("pledge"))
        for words, number in said.most_common(_MOST_QUOTED):
            console.print(Text(f"  said {count(number, 'time')}: {quoted(words)}", "dim"))
        for words, number in pledged.most_common(_MOST_QUOTED):
            console.print(Text(f"  pledged {count(number, 'time')}: {words}", "dim"))
        for whose, each in (("", fork), (" in the control", study.control)):
            if failed := found.fallbacks(seat, each):
                left_out = (
                    f"{count(failed, 'sample')}{whose} gave no legal move, and the shares leave them out."
                )
                console.print(Text(left_out, "yellow"))
        console.print()
    _print_files(console, study.out, study.spent)


def _print_title(console: Console, title: str, fork: Fork) -> None:
    console.print(Text(title, "bold cyan"))
    for change in fork.changes or ["nothing is changed"]:
        console.print(Text(one_line(change[0].upper() + change[1:] + ".")))
    console.print()


def _print_files(console: Console, out: Path, spent: Spend) -> None:
    cost = f" {count(spent.calls, 'call')}, cost {dollars(spent.cost)}." if spent.calls else ""
    console.print(Text(one_line(f"Transcripts are in {out}.{cost}")), soft_wrap=True)


def _new_table(title: str, columns: dict[str, list[str]], rows: Sequence[Text], bold: str) -> Table:
    """Make a table without the columns that hold nothing."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0), pad_edge=False)
    table.add_column(Text(title), overflow="fold", header_style="bold cyan")
    filled = {head: cells for head, cells in columns.items() if set(cells) - {"-"}}
    for head in filled:
        table.add_column(head, justify="right", no_wrap=True, style="bold" if head == bold else "")
    for row in zip(rows, *filled.values(), strict=True):
        table.add_row(*row)
    return table


def _choices(title: str, choices: Sequence[ChosenMove]) -> Table:
    columns = {
        "Times": [f"{choice.times:,}" for choice in choices],
        "Share": [shown(choice.share.value, "share") for choice in choices],
        "95% interval": [_interval(choice.share, "share") for choice in choices],
        "Unchanged": [shown(choice.control.value if choice.control else None, "share") for choice in choices],
    }
    rows = [Text.assemble(_in_words(each.move), (" (original)" * each.original, "dim")) for each in choices]
    return _new_table(title, columns, rows, bold="Share")


def _in_words(typed: Record) -> str:
    """Put a move or a pledge into words."""
    fields = (
        f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in typed.items() if key != "type"
    )
    return one_line(" ".join([typed["type"], *fields]))


def _table(played: Endings, title: str, found: Sequence[shift.Comparison], unit: Unit, gap: Unit) -> Table:
    columns = {
        "Unchanged" if played.study.control else "Original": [shown(each.baseline, unit) for each in found],
        "Fork": [shown(each.mean.value, unit) for each in found],
        "Shift": [shown(each.shift.value if each.shift else None, gap) for each in found],
        "95% interval": [_interval(each.shift or each.mean, gap if each.shift else unit) for each in found],
    }
    rows = [Text(f"{seat}  {one_line(each.name)}") for seat, each in enumerate(played.study.fork.players)]
    return _new_table(title, columns, rows, bold="Shift")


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
