"""Bench scores and estimates in a terminal."""

from arena.analysis.ratings.wording import Grid
from arena.benching.estimate import BenchEstimate
from arena.benching.ranking import Ranking
from arena.benching.wording import SCORE_MEANING, caveats, scores_grid
from arena.cli.render.output import results
from arena.cli.render.standings import drawn_grid, full_width
from arena.cli.render.words import print_words
from arena.engine.words import listed
from arena.record.spend import dollars
from arena.running.estimate import Ends
from arena.support.text import count, one_line

_SCORE_COLUMNS = 4


def _print_table(title: str, *grids: Grid) -> None:
    console = results()
    console.heading(title)
    for each in grids:
        console.print(drawn_grid(each, console.width), "", crop=False)


def _fitted(grid: Grid) -> list[Grid]:
    """Two tables where one would fold the names: the scores, and the rest."""
    if full_width(grid) <= results().width:
        return [grid]
    lines = [grid.head, *grid.rows]
    halves = [line[:_SCORE_COLUMNS] for line in lines], [[line[0], *line[_SCORE_COLUMNS:]] for line in lines]
    return [Grid(head, rows) for head, *rows in halves]


def print_ranking(ranking: Ranking) -> None:
    _print_table(f"Bench suite {ranking['suite']}", *_fitted(scores_grid(ranking)))
    results().print(SCORE_MEANING, style="dim")
    for each in ranking["helpers"]:
        spent = f"{count(each['calls'], 'call')}, cost {dollars(each['cost'])}"
        results().say(f"As {each['role']}, {each['name']} took {spent}.", style="dim")
    results().say(*caveats(ranking), style="yellow")
    print_words(ranking)


def print_estimate(found: BenchEstimate) -> None:
    console, players = results(), found["players"]
    rows = [
        [
            one_line(each["name"]) + f" ({each['role']})" * (each["role"] != "player"),
            f"{each['answers']:,}",
            f"{each['calls']:,}",
            *_cost(each["cost"]),
        ]
        for each in players
    ]
    head = ["Player", "Answers left", "Calls", "Likely cost", "Range"]
    _print_table(f"Bench suite {found['suite']}, {found['size']}", Grid(head, rows))
    console.print(f"About {count(found['calls'], 'call')} in all; likely cost: {_cost(found['cost'])[0]}.")
    if found["budget"] is not None and found["cost"]:
        left = found["budget"] - found["spent"]
        verdict = "covers" if left >= found["cost"]["high"] else "may not cover"
        console.print(f"The {dollars(max(0, left))} left of the budget {verdict} that.")
    if guessed := sorted({each["name"] for each in players if each["calls"] and each["basis"] == "assumed"}):
        guess = f"With no reply to go by, the length of one is a guess for {listed(guessed)}."
        console.say(guess, style="dim")


def _cost(cost: Ends | None) -> tuple[str, str]:
    if cost is None:
        return "unknown", "-"
    ends = f"{dollars(cost['low'])} to {dollars(cost['high'])}" if cost["high"] else "-"
    return dollars(cost["central"]), ends
