"""The account of a match in a terminal."""

from collections.abc import Container, Iterable, Iterator

from rich.console import Group, RenderableType
from rich.rule import Rule
from rich.table import Column, Table
from rich.text import Text

from arena.support.text import one_line
from arena.terminal.screen import screen_of
from arena.viewer.account import Account, Data

_LABEL_STYLES = {"inaccuracy": "yellow", "mistake": "dark_orange", "blunder": "bold red"}

MarginRow = tuple[str, Text]  # a step's number for the margin, and the words beside it


def drawn_account(account: Account, only: int | None = None, taught: Container[int] = ()) -> RenderableType:
    """The `taught` seats come last, with the position and the reasons for each of their dearest moves.

    With `only`, it has nothing that this seat could not know: no turning points, and no other's grades.
    """
    data = account.as_data()
    parts = [drawn_swings(data)] if only is None else []
    for seat in sorted(data["seats"], key=lambda seat: seat["seat"] in taught):
        title = account.names[seat["seat"]] + f": {seat['score']}" * bool(seat["score"])
        parts.append(_heading(f"{seat['rank']}. {title}" if seat["rank"] else title))
        if seat["sources"]:
            parts.append(_steps([_row("; ".join(source["text"] for source in seat["sources"]) + ".")]))
        for player in seat["players"] if only in (None, seat["seat"]) else ():
            parts.append(_steps([_row(player["summary"], "dim")]))
            parts += [
                drawn_lesson(account, each, True)
                if seat["seat"] in taught
                else _steps([(str(each["step"]), verdict_text(each))])
                for each in player["dearest"]
            ]
    return Group(*parts, *([Text(one_line(data["method"]), "dim")] if data["method"] else []))


def drawn_swings(data: Data) -> RenderableType:
    """Draw what moved the chances most, play and luck apart."""
    parts: list[RenderableType] = []
    for title, points in (("Turning points", data["turning_points"]), ("Luck, not play", data["luck"])):
        if points:
            parts += [_heading(title), _steps(row for point in points for row in _swing(point))]
    return Group(*parts)


def verdict_text(verdict: Data) -> Text:
    """Tell a move that was not fine, and on a second line the better one."""
    return Text.assemble(
        (verdict["label"].capitalize(), _LABEL_STYLES[verdict["label"]]),
        one_line(f" by {verdict['player']}: “{verdict['made']}” "),
        (f"cost {verdict['cost']}.", "dim"),
        "\n",
        (one_line(f"Better: “{verdict['best']}”"), "green"),
    )


def drawn_lesson(account: Account, lesson: Data, with_board: bool) -> RenderableType:
    """Draw both moves and what each leads to, under the position in which they were open."""
    step, style = lesson["step"], _LABEL_STYLES[lesson["label"]]
    title = f"{lesson['label'].capitalize()} by {lesson['player']}, which cost {lesson['cost']}."
    rows = [_row(title, style, step)]
    for index, (word, key, tone) in enumerate([("Played", "made", "bold"), ("Better", "best", "bold green")]):
        rows.append(_row(f"{word}: {lesson[key]}", tone))
        rows += [
            _row(said[index]) for said in (lesson["leads_to"], lesson["outlooks"]) if said and said[index]
        ]
    if with_board and (view := account.views.get((step, lesson["seat"]))):
        board = screen_of(account.game).draw(view, account.names_for(lesson))
        return Group(
            "", Text(one_line(f"What {lesson['player']} saw at step {step}:"), "dim"), board, _steps(rows)
        )
    return _steps(rows)


def _heading(title: str) -> Rule:
    return Rule(Text(one_line(title), "bold not dim"), style="dim", align="left")


def _row(words: str, style: str = "", step: int | str = "") -> MarginRow:
    return str(step), Text(one_line(words), style)


def _steps(rows: Iterable[MarginRow]) -> Table:
    """Put step numbers in the margin, as the story does."""
    margin = Column(justify="right", width=4, style="dim", no_wrap=True)
    table = Table.grid(margin, Column(overflow="fold"), padding=(0, 2))
    for row in rows:
        table.add_row(*row)
    return table


def _swing(point: Data) -> Iterator[MarginRow]:
    changes = ", ".join(f"{each['name']} {each['before']}% → {each['after']}%" for each in point["changes"])
    yield _row(f"{point['chapter'] or 'Chances'}: {changes}", "bold", point["step"])
    yield _row(point["text"])
    if mistake := point["mistake"]:
        yield str(mistake["step"]), verdict_text(mistake)
