"""I'm the Boss! on the bench. An episode is half a game: the first five deals, or the rest."""

from arena.benching.suite import GameBench, Stage
from arena.games.boss.bench.drills import DRILLS

BENCH = {
    "1": GameBench(
        baseline="fair",
        # Without `hasty` few bosses would need a partner, and a cheap sale would cost too little.
        # Not `hardball`: with it deal after deal can fail, which wastes calls.
        company=("diplomat",) * 4 + ("hasty", "liar") * 2 + ("greedy", "grudge", "conceder"),
        stages=(Stage(worlds=4, ends_with="deal_done", times=5), Stage(worlds=14)),
        order=(0, 1, 1),
        valued_at="turn_started",
        blocks={"quick": 3, "standard": 15, "large": 78},
        drills=DRILLS,
    )
}
