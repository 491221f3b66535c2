"""The move that a person is shown on asking for a hint."""

import asyncio
from dataclasses import replace

from arena.agents.agent import Observation
from arena.agents.scripted import bots_of
from arena.engine.answer import Move
from arena.registry import find_game, game_part

_ADVISERS = ("expert", "fair")


async def hinted_move(observation: Observation) -> Move:
    """Find the move that the grades hold best. Record it, so that no grade ever calls it an error."""
    return await asyncio.to_thread(_hinted_move, observation)


def _hinted_move(observation: Observation) -> Move:
    from arena.grading.decision import advised_move  # it imports numpy
    from arena.grading.play_outs import reference_for

    view = observation.view
    bot = next(filter(None, map(bots_of(view["game"]).get, _ADVISERS)), None)
    if bot and not game_part(view["game"], "reference"):  # its bot knows better than random play-outs
        depth = () if bot.simulations is None else (bot.simulations,)
        return bot.act(replace(observation, seed=view["step"]), *depth).move
    return advised_move(reference_for(find_game(view["game"]).setup_of(view)), observation)
