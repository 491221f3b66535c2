"""`arena tournament`."""

from collections.abc import Callable
from math import floor, log10
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from arena.cli.arguments import Json
from arena.cli.render.dashboard import run_with_dashboard
from arena.cli.render.output import print_json, progress, results
from arena.cli.render.standings import print_standings
from arena.errors import Stopped
from arena.record.spend import dollars
from arena.support.text import count, one_line
from arena.tournament.estimate import ASSUMPTIONS, Estimate, Range, estimate
from arena.tournament.file import load_tournament
from arena.tournament.status import read_status
from engine.errors import InputError


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE.toml", help="The games, players and blocks.")],
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The folder for the plan and the transcripts.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Estimate matches, calls, tokens and dollars; call nothing.")
    ] = False,
    json: Json = False,
    dask: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Play on the workers of this Dask scheduler.")
    ] = None,
    host: Annotated[str, typer.Option(help="Where to serve human and remote seats.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="Their port; 0 takes a free one.")] = 0,
    public_url: Annotated[
        str | None, typer.Option(metavar="URL", help="The address in their links, behind a proxy or tunnel.")
    ] = None,
) -> None:
    if dry_run:
        _dry_run(file, out, json)
        return
    if out is None:
        raise InputError(f"name a folder for the transcripts, as in --out runs/{file.stem}")

    outcome = run_with_dashboard(
        progress(), file, out, dask=dask, host=host, port=port, public_url=public_url
    )
    stop, standings = outcome.stopped, outcome.standings
    if json:
        stopped = stop and {"reason": stop.reason, "message": stop.message}
        print_json({**standings.as_json(), "spent": outcome.spent, "stopped": stopped})
    elif standings.finished or not stop:
        print_standings(results(), standings)
    if outcome.spent != 0 and not json:
        progress().print(
            f"Cost of all runs in {out}, with test calls: {dollars(outcome.spent)}", soft_wrap=True
        )
    if stop:
        left = count(len(standings.unfinished), "match is", "matches are")
        raise Stopped(stop.reason, f"{stop}. {left} unfinished; the same command resumes")


def _dry_run(file: Path, out: Path | None, json: bool) -> None:

    estimated = estimate(read_status(load_tournament(file), out))
    if json:
        print_json(estimated.as_json())
    else:
        print_estimate(results(), estimated)


def print_estimate(console: Console, estimate: Estimate) -> None:
    found = estimate.status
    for game_id, game in found.plan.games.items():
        factors = [count(len(game.blocks), "block"), count(game.seats, "rotation")]
        if found.plan.conditions:
            factors.append(count(len(game.conditions), "condition"))
        matches = count(len(game.blocks) * game.seats * len(game.conditions), "match", "matches")
        console.print(f"{game_id}: {matches} ({' x '.join(factors)})")
    done = f" {found.played.finished:,} are finished." if found.played.finished else ""
    console.print(Text(f"{count(len(found.left), 'match', 'matches')} to play.{done}", "bold"))
    for note in found.notes:
        console.print(Text(one_line(note), "yellow"))
    if not estimate.players:
        console.print("No model plays in them: no calls, no tokens, $0.00.")
        return
    table = Table(box=None, pad_edge=False, header_style="bold")
    table.add_column("Model", overflow="fold")
    for title in ("Calls", "Input tokens", "Output tokens", "Dollars"):
        table.add_column(title, justify="right", overflow="fold")
    for name, use in estimate.players.items():
        table.add_row(name, *_cells(use))
    table.add_row("All", *_cells(estimate.total), style="bold")
    console.print("", table, "", Text(ASSUMPTIONS, "dim"), sep="\n")
    console.print(_against_the_budget(estimate))


def _cells(use: Range) -> list[str]:
    def between(key: str, shown: Callable[[float], str] = _rough) -> str:
        low, high = shown(getattr(use.low, key)), shown(getattr(use.high, key))
        return low if low == high else f"{low} to {high}"

    cost = "unknown" if use.low.dollars is None else between("dollars", _rough_dollars)
    return [between("calls"), between("input_tokens"), between("output_tokens"), cost]


def _two_figures(number: float) -> float:
    """More would claim a precision that an estimate does not have."""
    return round(number, 1 - floor(log10(number))) if number else 0.0


def _rough(number: float) -> str:
    number = _two_figures(number)
    for size, mark in ((1e9, "B"), (1e6, "M"), (1e4, "k")):
        if number >= size:
            return f"{number / (1e3 if mark == 'k' else size):g}{mark}"
    return f"{number:,.0f}"


def _rough_dollars(amount: float) -> str:
    amount = _two_figures(amount)
    return f"${amount:,.0f}" if amount >= 10 else f"${amount:.2f}" if amount >= 0.1 else dollars(amount)


def _against_the_budget(estimate: Estimate) -> str:
    budget, spent = estimate.status.tournament.keys.budget, estimate.status.charged
    low, high = (use.dollars or 0.0 for use in estimate.total)
    if budget is None:
        return "The file sets no budget."
    verdict = (
        "is too small" if spent + low > budget else "may run out" if spent + high > budget else "covers that"
    )
    of_which = f", of which {dollars(spent)} is spent," if spent else ""
    return f"The budget of {dollars(budget)}{of_which} {verdict}."
