"""Asking a bot for its answer at a table that a test has arranged."""

from arena.agents.agent import Observation
from arena.agents.scripted import bots_of


def answer_of(name, table, seat, seed=0, simulations=None):
    """The answer, which is checked to be legal."""
    bot = bots_of("boss")[name]
    observation = Observation(table.state.view(seat), table.seen(seat), "", seed)
    effort = () if bot.simulations is None else (simulations or bot.simulations,)
    answer = bot.act(observation, *effort)
    table.state.check(seat, answer)
    return answer


def move_of(*arguments, **keywords):
    return answer_of(*arguments, **keywords).move.model_dump()
