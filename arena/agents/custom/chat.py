"""For a seat that holds no model of ours: the prompt that one would get, and the reading of a reply."""

from functools import cache, partial

from arena.agents.agent import Observation
from arena.agents.model.prompt.builder import Prompter, optional_fields
from arena.agents.model.reply.read import read_reply
from arena.agents.player import Ask
from arena.agents.settings import PlayerSettings
from arena.providers.types import Question
from arena.record.recorded import RecordedGame
from arena.registry import find_game

_ANY_MODEL = PlayerSettings(spec="any/model")
_shared_prompter = cache(partial(Prompter, settings=_ANY_MODEL))  # not for agents, which run in threads


def messages_for(observation: Observation) -> list[dict[str, str]]:
    """The agent's failed replies are not kept, so their corrections end the last message."""
    prompter = Prompter(find_game(observation.view["game"]), _ANY_MODEL)
    system, ledger, now = prompter.build(observation)
    corrections = (prompter.correction(each["kind"], each["reason"]) for each in observation.mistakes)
    return Question(system, ledger, "\n\n".join([now, *corrections])).messages()


def unsent_prompt(recorded: RecordedGame, seat: int) -> list[dict[str, str]]:
    """What a model with default settings would be sent for the seat's open decision."""
    return Question(*_shared_prompter(recorded.game).build(Ask(recorded, seat).observation)).messages()


def answer_in(text: str, observation: Observation) -> object:
    """The answer in a model's reply. Raises `Mistake` if there is none."""
    view, game = observation.view, find_game(observation.view["game"])
    offered = optional_fields(game, "pledge_menu" in view)
    return read_reply(game, text, view, offered, observation.events).answer
