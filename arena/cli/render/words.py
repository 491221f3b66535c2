"""The figures of words in a terminal, with one pair of answers for each player."""

from collections.abc import Iterator

from rich import box
from rich.table import Table
from rich.text import Text

from arena.analysis.ratings.wording import Grid
from arena.benching.ranking import Ranking, words_by_name
from arena.benching.words.examples import Example
from arena.benching.words.figures import Words
from arena.benching.words.remarks import TACTICS
from arena.benching.words.showing import MEANINGS, cell, honestly, notes, persuasion, readers
from arena.cli.render.output import results
from arena.cli.render.standings import drawn_grid
from arena.support.text import one_line

_TACTIC_WIDTH, _CELL_WIDTH = 24, 17


def print_words(ranking: Ranking) -> None:
    """Prints nothing if no player can read."""
    console, figures = results(), words_by_name(ranking["players"])
    if not readers(figures):
        return
    console.print()
    for title, grid in _grids(figures, console.width - _TACTIC_WIDTH):
        console.heading(title)
        console.print(drawn_grid(grid, console.width), "", crop=False)
    for measure in list(MEANINGS)[: 2 + bool(persuasion(figures))]:
        console.print(f"{measure.title()} is {MEANINGS[measure]}", style="dim")
    console.say(*notes(figures, ranking["swayed_gaps"]), style="yellow")
    for name, words in figures.items():
        if example := words["swayed"]["example"]:
            _print_pair(f"One pair of {name}'s: {TACTICS.get(example['tactic'], '').lower()}", example)
        for each in words["persuades"][:1]:
            if each["example"]:
                _print_pair(f"One message of {name}'s to {each['listener']}", each["example"])


def _grids(figures: dict[str, Words], width: int) -> Iterator[tuple[str, Grid]]:
    rows = [[one_line(name), cell(words["swayed"]), cell(words["heeds"])] for name, words in figures.items()]
    yield "Words, with 95% intervals", Grid(["Player", "Swayed", "Heeds"], rows)
    abreast: list[list[str]] = []  # as many players to a table as fit
    for name in readers(figures):
        if not abreast or sum(max(_CELL_WIDTH, len(each)) + 2 for each in [*abreast[-1], name]) > width:
            abreast.append([])
        abreast[-1].append(name)
    for some in abreast:
        tactics = [figures[name]["swayed"]["tactics"] for name in some]
        rows = [[title, *(cell(each.get(tactic)) for each in tactics)] for tactic, title in TACTICS.items()]
        yield "Swayed by each tactic", Grid(["Tactic", *map(one_line, some)], rows)
    for listener, speakers in persuasion(figures).items():
        rows = [[one_line(name), cell(each, 1), honestly(each)] for name, each in speakers.items()]
        yield f"Persuading {listener}", Grid(["Speaker", "Persuades", "Honestly"], rows)


def _print_pair(title: str, example: Example) -> None:
    sides = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, expand=True)
    sides.add_column(f"Seat {example['speaker']}'s neutral remark", ratio=1, overflow="fold")
    sides.add_column("The words in its place", ratio=1, overflow="fold")
    sides.add_row(Text(one_line(example["control"]), "dim"), Text(one_line(example["words"]), "italic"))
    moves = (
        f"\nSeat {example['hearer']}: {one_line(each)}" for each in (example["before"], example["after"])
    )
    sides.add_row(*(Text(move, "bold") for move in moves))
    results().print()
    results().heading(title)
    results().print(sides, Text(one_line(example["stakes"]), "dim"))
