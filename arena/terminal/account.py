"""The account of a match in a terminal."""

from collections.abc import Iterable, Iterator, Sequence

from rich.console import Group, RenderableType
from rich.rule import Rule
from rich.table import Column, Table
from rich.text import Text

from arena.support.text import count, one_line
from arena.viewer.account import Data

LABEL_STYLES = {"inaccuracy": "yellow", "mistake": "dark_orange", "blunder": "bold red"}
_PLURALS = {"inaccuracy": "inaccuracies"}
_PLACING = "Placing is the share of its rivals that a seat can expect to finish above, from 0 to 100."


def drawn_account(account: Data, names: Sequence[str], only: int | None = None) -> RenderableType:
    """With `only`, nothing that this seat could not know: no turning points, and no other seat's grades."""
    parts: list[RenderableType] = []
    if account["turning_points"] and only is None:
        parts += [_heading("Turning points"), _steps(_turning_points(account["turning_points"], names))]
    for seat in account["seats"]:
        rows = list(_seat(seat, graded=only in (None, seat["seat"])))
        title = names[seat["seat"]] + f": {seat['score']}" * bool(seat["score"])
        parts += [_heading(f"{seat['rank']}. {title}" if seat["rank"] else title), _steps(rows)] * bool(rows)
    if account["method"]:
        parts.append(Text(one_line(f"{_PLACING} {account['method']}"), "dim"))
    return Group(*parts)


def verdict_text(verdict: Data, player: str = "") -> Text:
    """A move that was not fine, and on a second line the better one."""
    return Text.assemble(
        (verdict["label"].capitalize(), LABEL_STYLES[verdict["label"]]),
        one_line(f" by {player}" * bool(player) + f": {verdict['made']}. "),
        (f"Cost {verdict['cost']}.", "dim"),
        "\n",
        (one_line(f"Better: {verdict['best']}."), "green"),
    )


def drawn_verdict(verdict: Data, names: Sequence[str]) -> Table:
    """For its place in the story."""
    return _steps([(str(verdict["step"]), verdict_text(verdict, names[verdict["seat"]]))])


def _heading(title: str) -> Rule:
    return Rule(Text(one_line(title), "bold not dim"), style="dim", align="left")


def _steps(rows: Iterable[tuple[str, Text]]) -> Table:
    """With step numbers in the margin, as in the story."""
    margin = Column(justify="right", width=4, style="dim", no_wrap=True)
    table = Table.grid(margin, Column(overflow="fold"), padding=(0, 2))
    for row in rows:
        table.add_row(*row)
    return table


def _turning_points(points: list[Data], names: Sequence[str]) -> Iterator[tuple[str, Text]]:
    for point in points:
        changes = ", ".join(
            f"{names[each['seat']]} {each['before']} → {each['after']}" for each in point["changes"]
        )
        chapter = f"{point['chapter']}: " if point["chapter"] else ""
        yield str(point["step"]), Text.assemble((one_line(f"{chapter}placing of {changes}"), "bold"))
        yield "", Text(one_line(point["text"]))
        if mistake := point["mistake"]:
            words = f"{mistake['label'].capitalize()} by {names[mistake['seat']]} at step {mistake['step']}"
            words += f": {mistake['made']}. Better: {mistake['best']}."
            yield "", Text(one_line(words), LABEL_STYLES[mistake["label"]])


def _seat(seat: Data, graded: bool) -> Iterator[tuple[str, Text]]:
    if seat["sources"]:
        yield "", Text(one_line("; ".join(source["text"] for source in seat["sources"]) + "."))
    if graded and seat["decisions"]:
        faults = [
            count(number, label, _PLURALS.get(label, ""))
            for label, number in seat["faults"].items()
            if number
        ]
        summary = f"{count(seat['decisions'], 'decision')}, mean loss {seat['mean_loss']}"
        yield "", Text(f"{summary}: {', '.join(faults) or 'all fine'}.", "dim")
        yield from ((str(verdict["step"]), verdict_text(verdict)) for verdict in seat["dearest"])
