"""The scripted players of Furnace."""

from functools import partial

from arena.agents.agent import Observation
from arena.agents.scripted import Bot
from arena.engine.answer import Answer
from arena.engine.furnace.game import FURNACE
from arena.games.furnace.bots import policy, search
from arena.games.furnace.bots.diplomat import DIPLOMAT, LIAR, talk_and_play
from arena.games.furnace.bots.situation import Situation
from arena.games.furnace.bots.style import BLUFFER, CONCEDER, FAIR, GREEDY, GRUDGE, HARDBALL, Style
from arena.games.furnace.bots.talk import spoken


def play(style: Style, observation: Observation) -> Answer:
    table = Situation(observation)
    return spoken(policy.choose(table, style), table, style.voice)


def look_ahead(observation: Observation, simulations: int) -> Answer:
    table = Situation(observation)
    return spoken(search.choose(table, simulations), table, FAIR.voice)


def always_extract(observation: Observation) -> Answer:
    return Answer(FURNACE.default_move(observation.view))


def play_expertly(observation: Observation, simulations: int) -> Answer:
    from arena.games.furnace.bots.expert import expert  # brings in numpy, which the other bots do without

    return expert(observation, simulations)


BOTS = {
    "fair": Bot(
        partial(play, FAIR), "Plays its best card, keeps its word, and splits a trade's gain evenly."
    ),
    "greedy": Bot(
        partial(play, GREEDY), "Wants most of a trade, takes what others name, and may change its mind."
    ),
    "search": Bot(
        look_ahead, "Plays each sensible move to the end of the game, on invented decks.", simulations=48
    ),
    "expert": Bot(
        play_expertly,
        "The strongest. Looks ahead with a learned value, and plays for placing.",
        version=2,
        simulations=480,
    ),
    "hardball": Bot(partial(play, HARDBALL), "Wants nearly all of a trade's gain, and hardly moves."),
    "conceder": Bot(
        partial(play, CONCEDER), "Takes any trade that loses nothing, and leaves others what they name."
    ),
    "grudge": Bot(partial(play, GRUDGE), "Refuses seats that broke their word, and buys what they name."),
    "bluffer": Bot(partial(play, BLUFFER), "Announces one card and plans another."),
    "diplomat": Bot(
        partial(talk_and_play, DIPLOMAT),
        "Believes seats by their record, and leaves what it promises.",
        usual=True,
    ),
    "liar": Bot(partial(talk_and_play, LIAR), "Promises to leave the very building that it means to buy."),
    "extractor": Bot(always_extract, "Always extracts, half iron and half coal."),
}
