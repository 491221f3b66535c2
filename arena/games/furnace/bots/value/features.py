"""What the learned value sees of each seat once all have acted, in a round that is not the last."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from arena.engine.furnace.factory import bonus
from arena.games.furnace.bots.value.choosing import FREE, choices
from arena.games.furnace.bots.value.simulator import Simulator
from arena.games.furnace.bots.works import Works, paid
from arena.grading.network import Array

_FAR = 8  # rounds; more are much like so many


@lru_cache(maxsize=4096)
def _of_works(works: Works) -> tuple[float, ...]:
    cards, buildings, (iron, coal, dollars, tokens) = works.catalogue.cards, works.buildings, works.income
    gains = [steps[0].gain / 10 if steps else 0 for steps in works.economy.steps.values()]
    effects = [bonus(cards, buildings, kind) for kind in ("discount", "points_per_building")]
    best = works.economy.steps["produce"][:1]
    line = [*best[0].input[:3], *best[0].change] if best else [0] * 7
    return (
        *[amount / 3 for amount in line],
        works.room / 2, works.room == 0, works.room == 1, iron / 2, coal / 2, dollars / 3, tokens,
        *gains, *effects,
        works.mines[0] / 3, works.mines[1] / 3, bonus(cards, buildings, "sell_iron") / 6,
        bonus(cards, buildings, "sell_coal") / 6, bonus(cards, buildings, "points_per_line") / 4,
        sum([cards[name].line is not None for name in buildings]),
    )  # fmt: skip


def _of_seats(sim: Simulator) -> list[tuple[float, ...]]:
    """Much comes from trying the next round with the buildings that are left, the seats buying in turn."""
    catalogue, left, seats = sim.holdings[0][0].catalogue, sim.left, len(sim.holdings)
    whole = row = sim.row[max(0, len(sim.row) + sim.sold - seats - 1) :]
    game = (
        seats - 3, left == 1, left == 2, min(left, _FAR) / 3, left / 10, sim.round == 1, sim.sold / 2,
        len(catalogue.first_era.intersection(whole)) / 3, catalogue.workers / 3 - 2,
    )  # fmt: skip
    found = []
    for seat, holding in enumerate(sim.holdings):
        now = holding[0].value(*holding[1:], left)
        works, iron, coal, dollars, _ = after = paid(holding, holding[0].income)
        hopes = choices(after, whole, left - 1, FREE)
        best = (
            hopes[0] if row is whole else next(p for p in hopes if p[1] != "buy" or set(p[2]).issubset(row))
        )
        work = works.work(*after[1:], left - 1)[0]
        purchase = next((play for play in hopes if play[1] == "buy"), None)
        gains = hopes[0][0] - now, best[0] - now, work[0] - now, purchase[0] - work[0] if purchase else -30
        found.append((
            *game, *_of_works(works), seat / 2, seat == 0, seat == seats - 1,
            *[max(gain, -40) / 15 for gain in gains],
            len(purchase[2]) / 2 if purchase else 0, best[1] == "buy",
            work[1] == "produce", work[1] == "trade", best[3][0].room / 2,
            min(iron, 24) / 6, min(coal, 24) / 6, min(dollars, 60) / 15, min(iron, 6) / 3,
            min(coal, 6) / 3, min(dollars, 16) / 8, dollars >= 5, iron % 2, coal % 2, dollars % 5 / 3,
        ))  # fmt: skip
        if best[1] == "buy":
            row = tuple([name for name in row if name not in best[2]])
    return found


def features(positions: Sequence[Simulator]) -> tuple[Array, Array]:
    """By position and seat: the features, each of about size 1, and the outlook that the value corrects."""
    return (
        np.array([_of_seats(sim) for sim in positions], np.float32),
        np.array([sim.outlooks() for sim in positions], np.float32),
    )
