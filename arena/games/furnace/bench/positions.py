"""What Furnace gives the bench."""

from arena.agents.agent import Observation
from arena.benching.positions.drawing import Source
from arena.games.furnace.bench.players import Habits
from arena.games.furnace.bots.situation import Situation


def _is_question(observation: Observation) -> bool:
    """Not if the seat's earlier holder has announced a card for it, nor if the prompt prints the answer.

    The prompt gives the score that each card could bring, and in the last round that is the final score.
    Only a purchase that an earlier seat could forestall then leaves something to think about.
    """
    table, decision = Situation(observation), observation.view["decision"]
    if table.word:
        return False
    if table.left or decision == "talk":
        return True
    return bool(decision == "plan" and table.seat and table.options(table.row)[0].buildings)


_COMPANY = ("fair", "greedy", "conceder", "grudge", "bluffer", "diplomat", "liar", "extractor")
_PLAIN = Source("furnace", "furnace", Habits.drawn, _COMPANY, _is_question, looked_at=0.25)

BENCH = (_PLAIN, _PLAIN._replace(name="trading", options={"trading": True}, looked_at=0.15))
