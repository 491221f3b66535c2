"""The move that a person is shown on asking for a hint."""

import asyncio

from arena.agents.agent import Observation
from arena.agents.scripted import bots_of
from arena.engine.answer import Move

_ADVISERS = ("expert", "fair")  # the first that the game has


async def hinted_move(observation: Observation) -> Move | None:
    """None if the game has no bot to ask."""
    bots = bots_of(observation.view["game"])
    bot = next((bots[name] for name in _ADVISERS if name in bots), None)
    if bot is None:
        return None
    depth = () if bot.simulations is None else (bot.simulations,)
    return (await asyncio.to_thread(bot.act, observation, *depth)).move
