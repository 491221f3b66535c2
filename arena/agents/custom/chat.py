"""For agents with a model of their own: the prompt that a model would get, and the reading of its reply."""

from arena.agents.agent import Observation
from arena.agents.model.prompt.builder import Prompter, optional_fields
from arena.agents.model.reply.read import read_reply
from arena.agents.settings import PlayerSettings
from arena.providers.types import Question
from arena.registry import find_game

_ANY_MODEL = PlayerSettings(spec="any/model")


def messages_for(observation: Observation) -> list[dict[str, str]]:
    """The agent's failed replies are not kept, so their corrections end the last message."""
    prompter = Prompter(find_game(observation.view["game"]), _ANY_MODEL)
    system, ledger, now = prompter.build(observation)
    corrections = (prompter.correction(each["kind"], each["reason"]) for each in observation.mistakes)
    return Question(system, ledger, "\n\n".join([now, *corrections])).messages()


def answer_in(text: str, observation: Observation) -> object:
    """The answer in a model's reply. Raises `Mistake` if there is none."""
    view = observation.view
    game = find_game(view["game"])
    return read_reply(
        game, text, view, optional_fields(game, "pledge_menu" in view), observation.events
    ).answer
