"""Bench scores and estimates in a terminal."""

from collections.abc import Mapping
from typing import Any

from rich import box
from rich.table import Table
from rich.text import Text

from arena.bench.wording import SCORE_MEANING, caveats, drills_right, signed, span, tier_letters
from arena.cli.render.output import results
from arena.record.spend import dollars
from arena.support.text import count, one_line

Json = Mapping[str, Any]


def _table(*headings: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, padding=(0, 1, 0, 0))
    for number, heading in enumerate(headings):
        table.add_column(heading, justify="right" if number else "left", overflow="fold", no_wrap=number > 0)
    return table


def print_ranking(ranking: Json) -> None:
    console, players = results(), ranking["players"]
    games = [name for name in players[0]["parts"] if "/" not in name] if players else []
    table, tiers = (
        _table("Player", "Score", "95% interval", "Tier", *games, "Drills", "Legal", "Cost"),
        tier_letters(ranking),
    )
    for player in players:
        table.add_row(
            Text(one_line(player["name"])),
            Text(signed(player["score"]), "bold"),
            span(player),
            tiers.get(player["name"], "-"),
            *(signed(player["parts"][game]["score"]) for game in games),
            drills_right(player),
            "-" if player["legal_rate"] is None else f"{player['legal_rate']:.0%}",
            dollars(player["cost"]),
        )
    console.print(Text(one_line(f"Bench suite {ranking['suite']}"), "bold cyan"), table, "", sep="\n")
    console.print(Text(SCORE_MEANING, "dim"))
    for caveat in caveats(ranking):
        console.print(Text(one_line(caveat), "yellow"))


def print_estimate(found: Json) -> None:
    console, table = results(), _table("Player", "Episodes left", "Calls", "Likely cost", "Range", "Basis")
    for player in found["players"]:
        cells = f"{player['episodes']:,}", f"{player['calls']:,}", *_cost(player["cost"]), player["basis"]
        table.add_row(Text(one_line(player["name"])), *cells)
    console.print(Text(f"Bench suite {found['suite']}, {found['size']}", "bold cyan"), table, "", sep="\n")
    console.print(f"About {count(found['calls'], 'call')} in all; likely cost: {_cost(found['cost'])[0]}.")
    if found["budget"] is not None and found["cost"]:
        left = found["budget"] - found["spent"]
        verdict = "covers" if left >= found["cost"]["high"] else "may not cover"
        console.print(f"The {dollars(max(0, left))} left of the budget {verdict} that.")
    console.print(
        "Replies are guessed from the reasoning settings until a dozen episodes are done.", style="dim"
    )


def _cost(cost: Json | None) -> tuple[str, str]:
    if cost is None:
        return "unknown", "-"
    return dollars(cost["central"]), f"{dollars(cost['low'])} to {dollars(cost['high'])}" if cost[
        "high"
    ] else "-"
