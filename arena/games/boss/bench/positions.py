"""What I'm the Boss! gives the bench."""

from arena.benching.positions.drawing import GameBench
from arena.games.boss.bench.players import Habits

BENCH = GameBench(
    Habits.drawn,
    company=("fair", "greedy", "conceder", "grudge", "bluffer", "diplomat", "diplomat", "liar", "hasty"),
)
