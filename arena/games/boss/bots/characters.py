"""The scripted players of I'm the Boss!."""

from functools import partial
from typing import cast

from arena.agents.agent import Observation
from arena.agents.scripted import Bot
from arena.engine.answer import Answer
from arena.engine.boss.view import BossView
from arena.games.boss.bots.diplomat.bot import talking_bot
from arena.games.boss.bots.diplomat.conduct import DIPLOMAT, HASTY, LIAR
from arena.games.boss.bots.memory import foes_of
from arena.games.boss.bots.policy import choose
from arena.games.boss.bots.search.bot import SIMULATIONS, search
from arena.games.boss.bots.style import BLUFFER, CONCEDER, FAIR, GREEDY, GRUDGE, HARDBALL, Style
from arena.games.boss.bots.talk import spoken


def play(style: Style, observation: Observation) -> Answer:
    view = cast(BossView, observation.view)
    foes = foes_of(view["seat"] or 0, observation.events) if style.grudges else ()
    return spoken(choose(view, style, foes), view, style.voice, observation.seed)


def play_expertly(observation: Observation, simulations: int) -> Answer:
    from arena.games.boss.bots.expert import expert  # brings in numpy, which the other bots do without

    return expert(observation, simulations)


BOTS = {
    "fair": Bot(partial(play, FAIR), "Bargains towards an even split, and keeps its word."),
    "greedy": Bot(partial(play, GREEDY), "Asks for more, pays less, and drops a deal for a better one."),
    "search": Bot(search, "Guesses the hidden cards and looks ahead.", simulations=SIMULATIONS),
    "expert": Bot(
        play_expertly,
        "The strongest. Looks ahead with a learned value, and plays for placing.",
        version=3,
        simulations=100,
    ),
    "hardball": Bot(partial(play, HARDBALL), "Asks high, bids low, and hardly moves."),
    "conceder": Bot(partial(play, CONCEDER), "Gives way quickly, to get a deal at any price."),
    "grudge": Bot(partial(play, GRUDGE), "Hits back at whoever attacked it or left it out."),
    "bluffer": Bot(partial(play, BLUFFER), "Accepts a proposal, then rejects or attacks it."),
    "diplomat": talking_bot(
        DIPLOMAT, "Weighs threats and promises by the record, and keeps its own.", usual=True
    ),
    "liar": talking_bot(LIAR, "Listens as `diplomat` does, but its own pledges are false."),
    "hasty": talking_bot(HASTY, "Listens as `diplomat` does, but opens any deal that it can."),
}
