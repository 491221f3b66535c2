"""The plots of a table's grades: each player's net loss, and its mean loss in each part of the game."""

from collections.abc import Mapping
from typing import NamedTuple

from arena.analysis.grades.results import DearMove, Interval, Losses, MeanLoss
from arena.analysis.ratings.wording import number
from arena.analysis.report.charts import Dots, Mark, linear_axis, reach
from arena.support.text import count, one_line


class LossPlot(NamedTuple):
    chart: Dots
    moments: list[DearMove]  # each player's dearest move there


def loss_plots(losses: Losses, colours: Mapping[str, str]) -> list[LossPlot]:
    players, dearest = losses["players"], losses["dearest"]
    everywhere = sorted((move for moves in dearest.values() for move in moves), key=lambda move: move["loss"])
    overall = _chart("loss", "All decisions", {each["name"]: each for each in players}, colours)
    plots = [LossPlot(overall, [*{move["player"]: move for move in everywhere}.values()])]
    for n, part in enumerate(dearest if len(dearest) > 1 else (), 1):
        there = {each["name"]: each["parts"][part] for each in players if part in each["parts"]}
        chart = _chart(f"loss-part-{n}", one_line(part).capitalize(), there, colours)
        plots.append(LossPlot(chart, dearest[part]))
    nets = {each["name"]: net for each in players if (net := each["net_loss"])}
    if marks := [_mark(name, colours, net["value"], net, net["games"], "game") for name, net in nets.items()]:
        about = "Placing given up against routine play. Less is better."
        plots.insert(0, LossPlot(_dots("net-loss", "Net loss a game", about, marks, "games"), []))
    return plots


def _chart(key: str, title: str, players: Mapping[str, MeanLoss], colours: Mapping[str, str]) -> Dots:
    marks = [
        _mark(name, colours, loss["mean_loss"], loss, loss["decisions"], "decision")
        for name, loss in players.items()
    ]
    decisions = count(sum(loss["decisions"] for loss in players.values()), "decision")
    return _dots(key, title, f"Mean loss of placing in {decisions}. Less is better.", marks, "decisions")


def _dots(key: str, title: str, about: str, marks: list[Mark], counted: str) -> Dots:
    return Dots(key, title, about, linear_axis([0, *reach(marks)], steps=3), marks, 0, counted=counted)


def _mark(name: str, colours: Mapping[str, str], value: float, ends: Interval, n: int, unit: str) -> Mark:
    low, high, digits = ends["low"], ends["high"], 1 if unit == "game" else 2
    span = "no interval" if low is None else f"95% interval {number(low, digits)} to {number(high, digits)}"
    return Mark(
        name, colours[name], value, low, high, number(value, digits), f"{span}; {count(n, unit)}", n=n
    )
