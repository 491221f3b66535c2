"""Bench scores and estimates in a terminal."""

import sys

from arena.benching.estimate import BenchEstimate
from arena.benching.ranking import Ranking
from arena.benching.wording import SCORE_MEANING, caveats, scores_grid
from arena.cli.render.output import drawn_grid, results
from arena.cli.render.words import print_words
from arena.engine.words import listed
from arena.record.spend import dollars
from arena.running.estimate import Ends
from arena.support.text import count, one_line

_SCORE_COLUMNS = 4


def print_ranking(ranking: Ranking) -> None:
    console, grid = results(), scores_grid(ranking)
    console.heading(f"Bench suite {ranking['suite']}")
    full_width = drawn_grid(sys.maxsize, *grid).width or 0
    if full_width <= console.width:
        console.grid(*grid)
    else:  # one table would fold the names, so the scores go apart from the rest
        for kept in (slice(1, _SCORE_COLUMNS), slice(_SCORE_COLUMNS, None)):
            head, *rows = ([line[0], *line[kept]] for line in [grid.head, *grid.rows])
            console.grid(head, rows)
    console.print(SCORE_MEANING, style="dim")
    for each in ranking["helpers"]:
        spent = f"{count(each['calls'], 'call')}, cost {dollars(each['cost'])}"
        console.say(f"As {each['role']}, {each['name']} took {spent}.", style="dim")
    console.say(*caveats(ranking), style="yellow")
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
    console.heading(f"Bench suite {found['suite']}, {found['size']}")
    console.grid(["Player", "Answers left", "Calls", "Likely cost", "Range"], rows)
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
