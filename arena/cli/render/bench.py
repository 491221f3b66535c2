"""Bench scores and estimates in a terminal."""

from collections.abc import Mapping
from typing import Any

from rich.text import Text

from arena.analysis.ratings.wording import Grid, percent
from arena.benching.wording import SCORE_MEANING, caveats, drills_right, signed, span, tier_letters
from arena.cli.render.output import results
from arena.cli.render.standings import drawn_grid, full_width
from arena.engine.words import listed
from arena.record.spend import dollars
from arena.support.text import count, one_line

Json = Mapping[str, Any]

_SCORE_COLUMNS = 4


def _print_table(title: str, *grids: Grid) -> None:
    console = results()
    console.print(Text(one_line(title), "bold cyan"))
    for each in grids:
        console.print(drawn_grid(each, console.width), "", crop=False)


def _fitted(grid: Grid) -> list[Grid]:
    """Two tables where one would fold the names: the scores, and the rest."""
    if full_width(grid) <= results().width:
        return [grid]
    lines = [grid.head, *grid.rows]
    halves = [line[:_SCORE_COLUMNS] for line in lines], [[line[0], *line[_SCORE_COLUMNS:]] for line in lines]
    return [Grid(head, rows) for head, *rows in halves]


def print_ranking(ranking: Json) -> None:
    players, tiers = ranking["players"], tier_letters(ranking)
    games = [name for name in players[0]["parts"] if "/" not in name] if players else []
    rows = [
        [
            one_line(player["name"]),
            signed(player["score"]),
            span(player),
            tiers.get(player["name"], "-"),
            *(signed(player["parts"][game]["score"]) for game in games),
            drills_right(player),
            percent(player["legal_rate"]),
            dollars(player["cost"]),
        ]
        for player in players
    ]
    head = ["Player", "Score", "95% interval", "Tier", *games, "Drills", "Legal", "Cost"]
    _print_table(f"Bench suite {ranking['suite']}", *_fitted(Grid(head, rows)))
    results().print(Text(SCORE_MEANING, "dim"))
    for caveat in caveats(ranking):
        results().print(Text(one_line(caveat), "yellow"))


def print_estimate(found: Json) -> None:
    console, players = results(), found["players"]
    rows = [
        [one_line(each["name"]), f"{each['episodes']:,}", f"{each['calls']:,}", *_cost(each["cost"])]
        for each in players
    ]
    head = ["Player", "Episodes left", "Calls", "Likely cost", "Range"]
    _print_table(f"Bench suite {found['suite']}, {found['size']}", Grid(head, rows))
    console.print(f"About {count(found['calls'], 'call')} in all; likely cost: {_cost(found['cost'])[0]}.")
    if found["budget"] is not None and found["cost"]:
        left = found["budget"] - found["spent"]
        verdict = "covers" if left >= found["cost"]["high"] else "may not cover"
        console.print(f"The {dollars(max(0, left))} left of the budget {verdict} that.")
    if guessed := [each["name"] for each in players if each["calls"] and each["basis"] == "assumed"]:
        words = f"With no episode to go by, the length of a reply is a guess for {listed(guessed)}."
        console.print(Text(one_line(words), "dim"))


def _cost(cost: Json | None) -> tuple[str, str]:
    if cost is None:
        return "unknown", "-"
    ends = f"{dollars(cost['low'])} to {dollars(cost['high'])}" if cost["high"] else "-"
    return dollars(cost["central"]), ends
