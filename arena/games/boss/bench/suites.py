"""I'm the Boss! on the bench. An episode is one turn."""

from math import sqrt

from arena.bench.suite import GameBench
from arena.games.boss.bench.drills import DRILLS
from engine.state import View

_OUTSIDE_A_DEAL = 0.5  # of a deal's stake: rolling, drawing, or a chance to stop a recruit set
_SWING = 2.0  # in share prices: how far one deal usually moves the gap between two seats
_LEAST_CLOSENESS = 0.25  # so that no turn is so rare in a sample that its weight swamps the rest


def _stake(view: View) -> float:
    """How much placing a share is worth now: more as prices rise, as the end nears, and in a close race."""
    tiles, money = view["content"]["tiles"][len(view["covered"]) :], view["money"]
    variance, reached = 0.0, 1.0
    for tile in tiles:
        variance += reached * (_SWING * tile["price"]) ** 2
        reached *= 1 - tile["ends_on"] / 6
    gaps = [held - money[view["seat"]] for seat, held in enumerate(money) if seat != view["seat"]]
    closeness = _LEAST_CLOSENESS + sum(1 / (1 + gap * gap / variance) for gap in gaps)
    stake: float = tiles[0]["price"] * closeness / sqrt(variance)
    return stake if view["deal"] or view["decision"] == "turn" else stake * _OUTSIDE_A_DEAL


BENCH = {
    "1": GameBench(
        baseline="fair",
        company=("diplomat",) * 5 + ("liar", "liar", "greedy", "grudge", "hardball", "conceder"),
        ends_with="turn_started",
        stake=_stake,
        episodes_a_block=2,
        blocks={"quick": 16, "standard": 88, "large": 448},
        worlds=12,
        drills=DRILLS,
    )
}
