"""A stored match as a story, with its grades if it has any, and the account that ends it."""

from itertools import groupby

from arena.cli.render.output import command_line, progress, results
from arena.engine.errors import InputError
from arena.record.format import Record
from arena.record.grades import Grade, find_grades
from arena.record.transcript import Transcript
from arena.registry import installed_game
from arena.story.tell import player_names, seat_names
from arena.support.text import one_line
from arena.terminal.account import drawn_account, drawn_lesson
from arena.terminal.scoreboard import scoreboard
from arena.terminal.story import Story
from arena.viewer.account import Account


def print_story(transcript: Transcript, seat: int | None, steps: range) -> None:
    """With a `seat`, only what it knew."""
    header, console = transcript.header, results()
    game = installed_game(header["game"])
    anonymous = seat is not None and not header.get("names_shown")
    grades, problem = find_grades(transcript)
    account = Account(transcript, grades, (lambda held: seat_names(len(held))) if anonymous else player_names)
    names = account.names
    angle = f"seed {header['seed']}" if seat is None else f"as {names[seat]} saw it"
    console.print(
        one_line(f"{game.title if game else header['game']}: {', '.join(names)}; {angle}"), style="bold"
    )
    known = [record for record in transcript.records if "step" in record and _may_know(seat, record)]
    told = [record for record in known if record["step"] in steps]
    if not told and steps.start:
        last = max((record["step"] for record in known), default=0)
        raise InputError(f"nothing happened in those steps; try --from {last} or less")
    _print_steps(account, told, grades.dearest(seat) if grades else [], seat, steps.start)
    if transcript.result is None and "bench" in header:
        console.print("This is one episode of a game, so it has no result.")
    elif transcript.result is None:
        in_tournament = "tournament" in header
        mend = "run its tournament again" if in_tournament else command_line("resume", transcript.path)
        console.say(f"The match is unfinished. To go on: {mend}")
    elif transcript.last_step in steps:
        console.print(scoreboard(transcript, names, seat is None))
        console.print(drawn_account(account, seat))
    if problem:
        progress().say(problem, style="yellow")


def _may_know(seat: int | None, record: Record) -> bool:
    """That another seat has answered in a window is a secret too."""
    return seat is None or record["record"] in ("event", "chat") or record.get("seat") == seat


def _print_steps(
    account: Account, told: list[Record], costly: list[Grade], seat: int | None, first: int
) -> None:
    """A costly move at the `first` step is what the reader came for, so it gets its position too."""
    console = results()
    story = Story(console, account.game, account.names_for, seat)
    for step, same_step in groupby(told, lambda record: record["step"]):
        records = list(same_step)
        end = next((index for index, record in enumerate(records) if record["record"] == "move"), 0)
        story.print_records(records[:end])
        for grade in (each for each in costly if each.step == step):
            console.print(drawn_lesson(account, account.lesson(grade), with_board=step == first))
        story.print_records(records[end:])
