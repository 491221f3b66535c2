"""An agent of your own: arena play boss -p examples/agent.py:Agreeable -p fair -p greedy"""

from random import Random

import arena


class Agreeable:
    """Accepts whatever it is offered, and otherwise makes any legal move."""

    def act(self, observation: arena.Observation) -> dict[str, object]:
        view = observation.view
        for item in view["menu"]:
            if item["type"] == "accept":
                number = item["fields"]["proposal"]["enum"][0]
                return {"move": {"type": "accept", "proposal": number}, "say": "Gladly."}
        return {"move": arena.find_game(view["game"]).sample_move(view, Random(observation.seed))}
