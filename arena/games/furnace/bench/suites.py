"""Furnace on the bench. An episode is all four rounds: one alone hides the cost of putting things off."""

from arena.benching.suite import GameBench, Stage
from arena.games.furnace.bench.drills import DRILLS

BENCH = {
    "1": GameBench(
        baseline="fair",
        company=("diplomat",) * 4 + ("liar", "greedy", "grudge", "conceder"),
        stages=(Stage(worlds=3),),
        order=(0,),
        valued_at="round_started",
        blocks={"quick": 4, "standard": 20, "large": 100},
        drills=DRILLS,
    )
}
