"""A tournament's dry run."""

from collections.abc import Callable, Sequence
from math import floor, log10

from arena.cli.render.output import results
from arena.record.spend import dollars
from arena.running.estimate import Range
from arena.support.text import count, one_line
from arena.tournament.estimate import DryRun

_BASES = {
    "measured": "from the model's finished matches in this folder.",
    "borrowed": "from other finished matches in this folder, as the model has not finished one of each kind.",
    "assumed": "from prompts of games between bots, and replies guessed from the reasoning settings. "
    "For a closer figure, play one block and repeat this with --out.",
}


def print_estimate(estimate: DryRun) -> None:
    console, found = results(), estimate.status
    for game_id, game in found.plan.games.items():
        factors = [count(len(game.blocks), "block"), count(game.seats, "rotation")]
        if found.plan.conditions:
            factors.append(count(len(game.conditions), "condition"))
        matches = count(len(game.blocks) * game.seats * len(game.conditions), "match", "matches")
        reach = estimate.intervals[game_id]
        gives = f"ratings to about ±{_rough(reach)} points" if reach else "too few for an interval"
        console.print(f"{game_id}: {matches} ({' x '.join(factors)}), {gives}")
    if any(estimate.intervals.values()):
        console.print("Players who are far apart, or who join late, get wider intervals.", style="dim")
    done = f" {found.played.finished:,} are finished." if found.played.finished else ""
    console.print(f"{count(len(found.left), 'match', 'matches')} to play.{done}", style="bold")
    console.say(*found.notes, style="yellow")
    if not estimate.players:
        console.print("No model plays in them: no calls, no tokens, $0.00.")
        return
    head = ["Model", "Calls", "Tokens in", "Tokens out", "Cost", "Range", "Basis"]
    rows = [[one_line(name), *_cells(use), estimate.bases[name]] for name, use in estimate.players.items()]
    if len(rows) > 1:
        rows.append(["All", *_cells(estimate.total), ""])
    console.print()
    console.grid(head, rows)
    costs = [use.dollars or 0.0 for use in estimate.total]
    priced = estimate.total.central.dollars is not None
    console.print(f"Cost: {_about(costs, _rough_dollars) if priced else 'unknown'}", style="bold")
    console.print(f"Time: {_about(estimate.hours, _rough_hours)}", style="bold")
    console.print(_against_the_budget(estimate))
    console.print()
    for basis in dict.fromkeys(estimate.bases.values()):
        console.print(f"{basis.capitalize()}: {_BASES[basis]}", style="dim")


def _cells(use: Range) -> list[str]:
    counts = [
        _rough(each) for each in (use.central.calls, use.central.input_tokens, use.central.output_tokens)
    ]
    if use.central.dollars is None:
        return [*counts, "unknown", ""]
    low, central, high = (_rough_dollars(end.dollars or 0.0) for end in use)
    return [*counts, central, f"{low} to {high}" * (low != high)]


def _about(ends: Sequence[float], shown: Callable[[float], str]) -> str:
    low, central, high = map(shown, ends)
    return central if low == high else f"about {central} ({low} to {high})"


def _two_figures(number: float) -> float:
    """Round to two figures, since more would claim a precision that an estimate does not have."""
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


def _rough_hours(hours: float) -> str:
    if hours >= 1.5:
        return f"{_two_figures(hours):,g} hours"
    return count(round(hours * 60), "minute") if hours * 60 >= 1.5 else count(round(hours * 3600), "second")


def _against_the_budget(estimate: DryRun) -> str:
    budget, spent = estimate.status.tournament.keys.budget, estimate.status.earlier.charged
    _, central, high = (use.dollars or 0.0 for use in estimate.total)
    if budget is None:
        return "The file sets no budget, so nothing limits the cost."
    if spent + central > budget:
        verdict = f"is likely to pay for only {max(0.0, budget - spent) / (central or 1):.0%} of that"
    else:
        verdict = "is likely to cover that" if spent + high > budget else "covers that"
    of_which = f", of which {dollars(spent)} is spent," if spent else ""
    return f"The budget of {dollars(budget)}{of_which} {verdict}."
