"""The figures of words in a terminal, with one pair of answers for each player."""

from rich import box
from rich.table import Table
from rich.text import Text

from arena.benching.ranking import Ranking, words_by_name
from arena.benching.words.examples import Example
from arena.benching.words.figures import Words
from arena.benching.words.remarks import TACTICS
from arena.benching.words.showing import MEANINGS, cell, honestly, notes, persuasion, readers
from arena.cli.render.output import Output, results
from arena.support.text import one_line

_TACTIC_WIDTH, _CELL_WIDTH = 24, 17


def print_words(ranking: Ranking) -> None:
    """Prints nothing if no player can read."""
    console, figures = results(), words_by_name(ranking["players"])
    if not readers(figures):
        return
    console.print()
    _print_figures(console, figures)
    for measure in list(MEANINGS)[: 2 + bool(persuasion(figures))]:
        console.print(f"{measure.title()} is {MEANINGS[measure]}", style="dim")
    console.say(*notes(figures, ranking["swayed_gaps"]), style="yellow")
    for name, words in figures.items():
        if example := words["swayed"]["example"]:
            _print_pair(f"One pair of {name}'s: {TACTICS.get(example['tactic'], '').lower()}", example)
        for each in words["persuades"][:1]:
            if each["example"]:
                _print_pair(f"One message of {name}'s to {each['listener']}", each["example"])


def _print_figures(console: Output, figures: dict[str, Words]) -> None:
    rows = [[one_line(name), cell(words["swayed"]), cell(words["heeds"])] for name, words in figures.items()]
    console.heading("Words, with 95% intervals")
    console.grid(["Player", "Swayed", "Heeds"], rows)
    width = console.width - _TACTIC_WIDTH
    abreast: list[list[str]] = []  # as many players to a table as fit
    for name in readers(figures):
        if not abreast or sum(max(_CELL_WIDTH, len(each)) + 2 for each in [*abreast[-1], name]) > width:
            abreast.append([])
        abreast[-1].append(name)
    for some in abreast:
        tactics = [figures[name]["swayed"]["tactics"] for name in some]
        rows = [[title, *(cell(each.get(tactic)) for each in tactics)] for tactic, title in TACTICS.items()]
        console.heading("Swayed by each tactic")
        console.grid(["Tactic", *map(one_line, some)], rows)
    for listener, speakers in persuasion(figures).items():
        rows = [[one_line(name), cell(each, 1), honestly(each)] for name, each in speakers.items()]
        console.heading(f"Persuading {listener}")
        console.grid(["Speaker", "Persuades", "Honestly"], rows)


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
