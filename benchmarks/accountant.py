"""`accountant`: a strong player that has no learned value and no evaluation of positions at all.

It plays each sensible move to the very end of the game, and counts its lead in money or points. The marks
play for placing and look a turn or two ahead, so it is strong in other ways than those that they are made of.
"""

from dataclasses import replace

from arena.agents.agent import Observation
from arena.engine.answer import Answer
from arena.games.boss.bots.policy import choose
from arena.games.boss.bots.style import SHARP
from arena.grading.best_move import best_move
from arena.grading.play_outs import reference_for
from arena.registry import find_game

_EARLY_STYLE = replace(SHARP, patience=6, thrift=3, first_bid=0.7, last_bid=0.9, ceiling=1.5)
_LATE = 8  # deals of I'm the Boss!; until so many are done the end is too far off, and it plays by a style
_LEAD_WORTH = 10  # in placing, of a million or a point


def accountant(play_outs: int, observation: Observation) -> Answer:
    view = observation.view
    if view["game"] == "boss" and len(view["covered"]) < _LATE:
        return Answer(choose(view, _EARLY_STYLE)[0])
    reference = reference_for(find_game(view["game"]).setup_of(view))
    reference.learned, reference.lead_worth = False, _LEAD_WORTH
    return Answer(best_move(reference, observation, reference.candidates(observation), play_outs))
