"""What I'm the Boss! gives the bench."""

from typing import cast

from arena.agents.agent import Observation
from arena.benching.positions.drawing import Source
from arena.engine.boss.view import BossView
from arena.games.boss.bench.players import Habits
from arena.games.boss.prompt.position import chance_of_ending


def _is_question(observation: Observation) -> bool:
    """The prompt prints the standings that a proposal would leave, which in the last deal are the result."""
    view = cast(BossView, observation.view)
    return not (view["deal"] and view["deal"]["proposal"] and chance_of_ending(view) == 6)


_COMPANY = ("fair", "greedy", "conceder", "grudge", "bluffer", "diplomat", "diplomat", "liar", "hasty")

BENCH = (Source("boss", "boss", Habits.drawn, _COMPANY, _is_question, looked_at=0.11, panel=16),)
