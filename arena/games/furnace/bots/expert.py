"""`expert`: plays the move that the reference finds best. It announces nothing, so as to plan last."""

from arena.agents.agent import Observation
from arena.engine.answer import Answer
from arena.engine.furnace import moves
from arena.engine.furnace.game import FURNACE
from arena.games.furnace.bots.policy import refusal_or
from arena.games.furnace.bots.situation import Choice
from arena.games.furnace.bots.talk import spoken
from arena.games.furnace.bots.value.candidates import sensible_ways
from arena.games.furnace.bots.value.reference import FurnaceReference
from arena.grading.best_move import best_move


def expert(observation: Observation, simulations: int) -> Answer:
    reference = FurnaceReference(FURNACE.setup_of(observation.view))
    worlds = reference.worlds(observation)
    table, decision = worlds.table, observation.view["decision"]
    if decision == "plan":
        way = best_move(reference, observation, sensible_ways(worlds), simulations)
        return Answer(moves.Plan.model_validate({"action": way.type}))
    move = best_move(reference, observation, reference.candidates(observation), simulations // 2)
    if move.type == "pass":
        return spoken(refusal_or(table, None), table, "plain")
    topics = {"accept": "accept", "propose_trade": "propose"}
    return spoken(Choice(move, topics.get(move.type, f"did_{move.type}")), table, "plain")
