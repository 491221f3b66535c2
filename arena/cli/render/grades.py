"""Grading in front of the user, and printing what grades say of players."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

from arena.analysis.grades.results import Losses, MeanLoss
from arena.analysis.units import number, span
from arena.cli.render.output import Output, command_line, progress, results
from arena.engine.errors import InputError
from arena.errors import Stopped
from arena.grading import reviews
from arena.grading.run import GradedFiles, grade_files
from arena.record.grades import FAULTS, find_grades
from arena.record.read import read_transcript
from arena.record.seated import kind_of
from arena.support.text import count, one_line
from arena.terminal.account import drawn_account, drawn_swings, verdict_text
from arena.viewer.account import Account

_WORST_SHOWN = 3
_LOSS = partial(number, digits=2)
_LEGEND = (
    "Loss is the placing (0 to 100) that a decision gives up against the best move found, so less is better."
)


def grade_with_progress(files: Sequence[Path], effort: int | None = None) -> GradedFiles:
    """A bar on a terminal. In a log, a line for each tenth of the matches."""
    console, title = progress(), f"Grading {count(len(files), 'match', 'matches')}"
    columns = TextColumn(title), BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task, logged = bar.add_task(title, total=len(files)), 0

        def show(done: float) -> None:
            nonlocal logged
            bar.update(task, completed=done)
            if not console.is_terminal and (tenths := int(done) * 10 // len(files)) > logged:
                logged = tenths
                console.print(f"{title}: {int(done):,} done")

        return grade_files(files, effort, show)


def print_account(path: Path, seats: bool = True) -> None:
    """Without `seats`, only what moved the chances most. People get their dearest moves in full."""
    transcript = read_transcript(path)
    account = Account(transcript, find_grades(transcript).grades)
    seated = [*enumerate(transcript.header["players"])]
    seated += [(change["seat"], change["player"]) for change in transcript.of("seat_change")]
    people = {seat for seat, player in seated if kind_of(player["spec"]) == "human"}
    results().print(drawn_account(account, taught=people) if seats else drawn_swings(account.as_data()))


def print_review(path: Path) -> None:
    """For the people who have just played this match. Their game is saved, so nothing here may fail it."""
    try:
        progress().print("Grading the game for your review. Ctrl-C skips it.", style="dim")
        reviews.finish(path).result()
        print_account(path)
    except (KeyboardInterrupt, InputError, Stopped, OSError):
        progress().say(f"No review now. For one, run: {command_line('grade', path)}")


def print_losses(console: Output, title: str, losses: Losses) -> None:
    def print_grid(heading: str, head: list[str], rows: list[list[str]]) -> None:
        if rows:
            console.print(heading, style="bold")
            console.grid(["Player", *head], rows)

    players, parts = losses["players"], list(losses["dearest"])
    console.heading(f"{title}: {count(losses['matches'], 'match', 'matches')}")
    nets = ((each["name"], net) for each in players if (net := each["net_loss"]))
    rows = [
        [name, f"{net['games']:,}", number(net["value"]), span(net["low"], net["high"], number)]
        for name, net in nets
    ]
    print_grid("Loss against routine play", ["Games", "Net loss a game", "95% interval"], rows)
    rows = [
        [each["name"], f"{each['decisions']:,}", _mean(each), span(each["low"], each["high"], _LOSS)]
        + [f"{each['labels'][label]:,}" for label in FAULTS]
        for each in players
    ]
    head = ["Graded", "Mean loss", "95% interval", "Inaccuracies", "Mistakes", "Blunders"]
    print_grid("Loss against the best move found", head, rows)
    rows = [[each["name"], *(_mean(each["parts"].get(part)) for part in parts)] for each in players]
    head = [one_line(part).capitalize() for part in parts]
    print_grid("Mean loss in each part of the game", head, rows * (len(parts) > 1))
    if losses["worst"]:
        console.print("The dearest moves", style="bold")
    for move in losses["worst"][:_WORST_SHOWN]:
        words = {"made": move["move_text"], "best": move["best_text"], "cost": move["cost_text"]}
        console.print(verdict_text({**move, **words}))
        console.say(command_line("show", move["file"], "--from", move["step"]), style="dim")
    console.print(one_line(" ".join([_LEGEND, *losses["notes"]])) + "\n", style="dim")


def _mean(loss: MeanLoss | None) -> str:
    return _LOSS(loss["mean_loss"] if loss else None)
