"""The plots of a table's grades: each player's net loss, and its mean loss in each part of the game."""

from collections.abc import Mapping
from typing import NamedTuple

from arena.analysis.grades.losses import Loss, Losses, Moment, Net
from arena.analysis.ratings.jackknife import Estimate
from arena.analysis.ratings.wording import number, span
from arena.analysis.report.charts import Dots, Mark, linear_axis, reach
from arena.support.text import count, one_line


class LossPlot(NamedTuple):
    chart: Dots
    moments: list[Moment]  # each player's dearest move there


def loss_plots(losses: Losses, colours: Mapping[str, str]) -> list[LossPlot]:
    parts = losses.parts if len(losses.parts) > 1 else {}
    named = [("loss", "All decisions", losses.players)]
    named += [(f"loss-part-{n}", one_line(part).capitalize(), parts[part]) for n, part in enumerate(parts, 1)]
    plots = [_plot(key, title, players, colours) for key, title, players in named]
    return [_net_plot(losses.nets, colours), *plots] if losses.nets else plots


def _net_plot(nets: Mapping[str, Net], colours: Mapping[str, str]) -> LossPlot:
    marks = [_mark(name, colours[name], net.mean, 1, net.games, "game") for name, net in nets.items()]
    about = "Placing given up against routine play. Less is better."
    axis = linear_axis([0, *reach(marks)], steps=3)
    return LossPlot(Dots("net-loss", "Net loss a game", about, axis, marks, 0, counted="games"), [])


def _plot(key: str, title: str, players: Mapping[str, Loss], colours: Mapping[str, str]) -> LossPlot:
    marks = [
        _mark(name, colours[name], loss.mean, 2, loss.decisions, "decision") for name, loss in players.items()
    ]
    decisions = count(sum(loss.decisions for loss in players.values()), "decision")
    about = f"Mean loss of placing in {decisions}. Less is better."
    chart = Dots(key, title, about, linear_axis([0, *reach(marks)], steps=3), marks, 0, counted="decisions")
    return LossPlot(chart, [loss.dearest for loss in players.values() if loss.dearest])


def _mark(name: str, colour: str, mean: Estimate, digits: int, n: int, unit: str) -> Mark:
    ends = span(mean, lambda end: number(end, digits))
    detail = f"{'no interval' if mean.low is None else f'95% interval {ends}'}; {count(n, unit)}"
    return Mark(name, colour, mean.value or 0.0, mean.low, mean.high, number(mean.value, digits), detail, n=n)
