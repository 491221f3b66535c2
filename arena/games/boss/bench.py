"""I'm the Boss! on the bench. An episode is one turn."""

from arena.bench.suite import GameBench
from engine.state import View

_OUTSIDE_A_DEAL = 0.5  # of a deal's stake: rolling, drawing, or a chance to stop a recruit set


def _stake(view: View) -> float:
    """The price of a share, since later deals pay more."""
    price: float = view["content"]["tiles"][len(view["covered"])]["price"]
    return price if view["deal"] or view["decision"] == "turn" else price * _OUTSIDE_A_DEAL


BENCH = {
    "1": GameBench(
        baseline="fair",
        company=("diplomat",) * 5 + ("liar", "liar", "greedy", "grudge", "hardball", "conceder"),
        ends_with="turn_started",
        stake=_stake,
        episodes_a_block=2,
        blocks={"quick": 16, "standard": 88, "large": 448},
        worlds=6,
    )
}
