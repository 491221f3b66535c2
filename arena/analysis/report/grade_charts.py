"""The plots of a table's grades: each player's net loss, and its mean loss in each part of the game."""

from collections.abc import Mapping
from functools import partial

from arena.analysis.grades.results import DearMove, Interval, Losses, MeanLoss
from arena.analysis.ratings.jackknife import Estimate
from arena.analysis.report.charts import Colours, Dots, Mark, mark_of, small_dots
from arena.analysis.units import number
from arena.support.text import count, one_line


def loss_plots(losses: Losses, colours: Colours) -> list[tuple[Dots, list[DearMove]]]:
    """Return each plot with each player's dearest move there."""
    players, dearest = {each["name"]: each for each in losses["players"]}, losses["dearest"]
    everywhere = sorted((move for moves in dearest.values() for move in moves), key=lambda move: move["loss"])
    overall = _chart("loss", "All decisions", players, colours)
    plots = [(overall, [*{move["player"]: move for move in everywhere}.values()])]
    for n, part in enumerate(dearest if len(dearest) > 1 else (), 1):
        there = {name: each["parts"][part] for name, each in players.items() if part in each["parts"]}
        plots.append((_chart(f"loss-part-{n}", one_line(part).capitalize(), there, colours), dearest[part]))
    if nets := {name: net for name, each in players.items() if (net := each["net_loss"])}:
        marks = [_mark(name, colours, net["value"], net, net["games"], 1) for name, net in nets.items()]
        about = "Placing given up against routine play. Less is better."
        plots.insert(0, (small_dots("net-loss", "Net loss a game", about, marks, "gap", "games"), []))
    return plots


def _chart(key: str, title: str, players: Mapping[str, MeanLoss], colours: Colours) -> Dots:
    marks = [_mark(name, colours, it["mean_loss"], it, it["decisions"], 2) for name, it in players.items()]
    decisions = count(sum(loss["decisions"] for loss in players.values()), "decision")
    about = f"Mean loss of placing in {decisions}. Less is better."
    return small_dots(key, title, about, marks, "gap", "decisions")


def _mark(name: str, colours: Colours, value: float, ends: Interval, n: int, digits: int) -> Mark:
    found = Estimate(value, ends["low"], ends["high"], n)
    return mark_of(name, colours[name], found, partial(number, digits=digits))
