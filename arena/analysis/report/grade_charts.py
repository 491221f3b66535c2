"""The plots of a table's grades: each player's mean loss, in all and in each part of the game."""

from collections.abc import Mapping
from typing import NamedTuple

from arena.analysis.grades.losses import Loss, Losses, Moment
from arena.analysis.ratings.wording import number, span
from arena.analysis.report.charts import Dots, Mark, linear_axis, reach
from arena.support.text import count, one_line


class LossPlot(NamedTuple):
    chart: Dots
    moments: list[Moment]  # each player's dearest move there


def loss_plots(losses: Losses, colours: Mapping[str, str]) -> list[LossPlot]:
    """The first is of all decisions."""
    parts = losses.parts if len(losses.parts) > 1 else {}
    named = [("loss", "All decisions", losses.players)]
    named += [(f"loss-part-{n}", one_line(part).capitalize(), parts[part]) for n, part in enumerate(parts, 1)]
    return [_plot(key, title, players, colours) for key, title, players in named]


def _plot(key: str, title: str, players: Mapping[str, Loss], colours: Mapping[str, str]) -> LossPlot:
    marks = [_mark(name, colours[name], loss) for name, loss in players.items()]
    decisions = count(sum(loss.decisions for loss in players.values()), "decision")
    about = f"Mean loss of placing in {decisions}. Less is better."
    chart = Dots(key, title, about, linear_axis([0, *reach(marks)], steps=3), marks, 0, counted="decisions")
    return LossPlot(chart, [loss.dearest for loss in players.values() if loss.dearest])


def _mark(name: str, colour: str, loss: Loss) -> Mark:
    mean = loss.mean
    interval = "no interval" if mean.low is None else f"95% interval {span(mean, lambda end: number(end, 2))}"
    detail = f"{interval}; {count(loss.decisions, 'decision')}"
    return Mark(
        name, colour, mean.value or 0.0, mean.low, mean.high, number(mean.value, 2), detail, n=loss.decisions
    )
