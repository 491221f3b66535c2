"""The standings of one match."""

from collections import Counter
from collections.abc import Sequence

from rich import box
from rich.table import Column, Table
from rich.text import Text

from arena.record.format import DEFAULTED
from arena.record.spend import Spend, dollars, spend_by_seat
from arena.record.transcript import Transcript
from arena.support.text import one_line


def _tokens(spent: Spend) -> str:
    return " / ".join("?" if number is None else f"{number:,}" for number in (spent.input, spent.output))


def scoreboard(transcript: Transcript, names: Sequence[str], details: bool = True) -> Table:
    """Ranks and scores of a finished match; with `details`, default moves and spend too."""
    result = transcript.result
    assert result is not None
    moves = transcript.of("move")
    made = Counter(move["seat"] for move in moves)
    defaults = Counter(move["seat"] for move in moves if move["source"] in DEFAULTED)
    spends = spend_by_seat(transcript.records, len(names))
    total = sum(spends, Spend())
    paid = details and total.calls > 0

    figures = [("Score", "")]
    figures += [("Default moves", "")] if details else []
    if paid:
        figures += [
            ("Calls", f"{total.calls:,}"),
            ("Tokens in / out", _tokens(total)),
            ("Cost", dollars(total.cost)),
        ]
    table = Table(
        Column("Rank", justify="right", no_wrap=True),
        Column("Player", "Match", overflow="fold"),
        *(
            Column(heading, footer, justify="right", overflow="fold", no_wrap=" " not in heading)
            for heading, footer in figures
        ),
        box=box.SIMPLE_HEAD if not paid else box.SIMPLE,
        show_footer=paid,
        padding=(0, 0, 0, 1),  # so that no figure is cut on a narrow terminal
        pad_edge=False,
    )
    for seat in sorted(range(len(names)), key=lambda seat: result["ranks"][seat]):
        rank, spent = result["ranks"][seat], spends[seat]
        cells = [str(rank), one_line(names[seat]), str(result["scores"][seat])]
        cells += [f"{defaults[seat]} of {made[seat]}"] if details else []
        if paid and spent.calls:
            cells += [f"{spent.calls:,}", _tokens(spent), dollars(spent.cost)]
        table.add_row(*map(Text, cells), style="bold" if rank == 1 else "")
    return table
