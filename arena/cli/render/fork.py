"""What a fork's runs came to."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from arena.analysis.ratings.jackknife import MIN_BLOCKS
from arena.analysis.units import Unit, shown, span
from arena.cli.render.output import results
from arena.forking.results import ForkResult, PlayedForks, SampledAnswers, SampledSeat
from arena.record.format import DEFAULTED, Record
from arena.record.spend import dollars
from arena.support.text import count, one_line, quoted

_MOST_CHOICES = 12
_MOST_QUOTED = 3


def print_endings(found: PlayedForks, out: Path) -> None:
    luck = "fresh luck" if found["luck"] == "fresh" else "the original luck"
    _print_title(f"{count(len(found['transcripts']), 'run')} from step {found['step']}, with {luck}", found)
    _print_shifts(found, "Score", [seat["score"] for seat in found["seats"]], "number", "gap")
    _print_shifts(found, "Wins", [seat["wins"] for seat in found["seats"]], "share", "share_gap")
    for caveat in _caveats(found):
        results().print(caveat, style="yellow")
    _print_files(found, out)


def print_answers(found: SampledAnswers, out: Path) -> None:
    _print_title(f"{count(len(found['transcripts']), 'sample')} of step {found['step']}", found)
    for seat in found["seats"]:
        _print_choices(seat)
    _print_files(found, out)


def _print_title(title: str, found: ForkResult) -> None:
    changes = found["changes"] or ["nothing is changed"]
    results().heading(title)
    results().say(*(f"{change[0].upper()}{change[1:]}." for change in changes), "")


def _print_files(found: ForkResult, out: Path) -> None:
    cost = f" {count(found['calls'], 'call')}, cost {dollars(found['cost'])}." if found["calls"] else ""
    results().say(f"Transcripts are in {out}.{cost}")


def _print_columns(columns: Mapping[str, list[str]], spaced: bool) -> None:
    """Print a table without the columns that hold nothing."""
    filled = {head: cells for head, cells in columns.items() if set(cells) != {"-"}}
    rows = [list(map(one_line, row)) for row in zip(*filled.values(), strict=True)]
    results().grid(list(map(one_line, filled)), rows, spaced=spaced)


def _print_choices(seat: SampledSeat) -> None:
    console, moves = results(), seat["moves"][:_MOST_CHOICES]
    names = [_in_words(each["move"]) + " (original)" * each["original"] for each in moves]
    columns = {
        f"Seat {seat['seat']}, {seat['name']}": names,
        "Times": [f"{each['count']:,}" for each in moves],
        "Share": [shown(each["share"], "share") for each in moves],
        "95% interval": [span(each["low"], each["high"], partial(shown, unit="share")) for each in moves],
        "Unchanged": [shown(each["control"] and each["control"]["share"], "share") for each in moves],
    }
    _print_columns(columns, spaced=False)
    if rest := seat["moves"][_MOST_CHOICES:]:
        times = count(sum(each["count"] for each in rest), "time")
        console.print(f"{count(len(rest), 'other move')}, {times} in all; --json lists them.", style="dim")
    said = Counter(quoted(answer["say"]) for answer in seat["answers"] if answer["say"])
    pledged = Counter(_in_words(answer["pledge"]) for answer in seat["answers"] if answer["pledge"])
    for verb, counts in (("said", said), ("pledged", pledged)):
        for words, number in counts.most_common(_MOST_QUOTED):
            console.print(f"  {verb} {count(number, 'time')}: {words}", style="dim")
    for whose, answers in (("", seat["answers"]), (" in the control", seat["control_answers"])):
        if failed := sum(answer["source"] in DEFAULTED for answer in answers):
            left_out = f"{count(failed, 'sample')}{whose} gave no legal move, and the shares leave them out."
            console.print(left_out, style="yellow")
    console.print()


def _in_words(typed: Record) -> str:
    """Put a move or a pledge into words."""
    fields = (
        f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in typed.items() if key != "type"
    )
    return one_line(" ".join([typed["type"], *fields]))


def _print_shifts(found: PlayedForks, title: str, figures: Sequence[Record], unit: Unit, gap: Unit) -> None:
    ends = [each["shift"] or each for each in figures]  # the interval is that of the shift, if there is one
    show_end = partial(shown, unit=gap if found["baseline"] else unit)
    columns = {
        title: [f"{seat['seat']}  {seat['name']}" for seat in found["seats"]],
        "Unchanged" if found["controls"] else "Original": [shown(each["baseline"], unit) for each in figures],
        "Fork": [shown(each["mean"], unit) for each in figures],
        "Shift": [shown(each["shift"] and each["shift"]["mean"], gap) for each in figures],
        "95% interval": [span(each["low"], each["high"], show_end) for each in ends],
    }
    _print_columns(columns, spaced=True)


def _caveats(found: PlayedForks) -> Iterator[str]:
    if found["identical"]:
        yield (
            "Bots on the original luck always play alike, so all runs are one ending and there is no "
            "interval. Add --fresh-luck to see a spread."
        )
    elif len(found["transcripts"]) < MIN_BLOCKS:
        yield f"An interval needs at least {MIN_BLOCKS} runs; raise --runs."
    elif all(len({*seat["scores"]}) == len({*seat["ranks"]}) == 1 for seat in found["seats"]):
        yield "Every run ended alike, so there is no spread to take an interval from."
    if found["baseline"] is None:
        yield "The original is unfinished, so there is no ending to compare with."
    elif found["changes"] and found["baseline"] == "original" and not found["identical"]:
        yield (
            "The original is one ending among many, so this shift mixes the change with chance. "
            "Add --control to tell them apart."
        )
