"""Furnace on the bench. An episode is one round."""

from arena.bench.suite import GameBench
from arena.games.furnace.bench.drills import DRILLS

BENCH = {
    "1": GameBench(
        baseline="fair",
        company=("diplomat",) * 4 + ("liar", "greedy", "grudge", "conceder"),
        ends_with="round_started",
        stake=lambda view: 1,
        episodes_a_block=1,
        blocks={"quick": 12, "standard": 64, "large": 320},
        worlds=2,
        drills=DRILLS,
    )
}
