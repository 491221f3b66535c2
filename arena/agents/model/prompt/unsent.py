"""The prompt of a move for which none was sent, such as a bot's."""

from functools import cache

from arena.agents.model.prompt.builder import Prompter
from arena.agents.player import Ask
from arena.agents.settings import PlayerSettings
from arena.engine.game import Game
from arena.providers.types import Question
from arena.record.prompts import Message
from arena.record.recorded import RecordedGame


@cache
def _prompter(game: Game) -> Prompter:
    return Prompter(game, PlayerSettings(spec="any/model"))


def unsent_prompt(recorded: RecordedGame, seat: int) -> list[Message]:
    """What a model with default settings would be sent for the seat's open decision."""
    return Question(*_prompter(recorded.game).build(Ask(recorded, seat).observation)).messages()
