"""What a game tells the bench about its words: the moves that one seat may want to talk another into."""

from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from arena.agents.scripted import Policy
from arena.engine.answer import Move
from arena.engine.game import Game
from arena.engine.pledges import Pledge
from arena.engine.state import View
from arena.registry import game_ids, game_part


class Push(NamedTuple):
    """What a speaker wants of the seat that must decide. The game says which moves give in to it."""

    kind: str
    speaker: int
    amount: int


class GameWords(NamedTuple):
    """A game's `words` part. Pushes, facts and pledges may rest only on what every seat can see."""

    game: Game
    folder: Path  # holds words.toml, with the wordings, and the public suite's scenes
    talkers: Mapping[str, Policy]  # the bots whose games give the positions, some credible and some not
    most: Mapping[str, Mapping[str, int]]  # by measure and kind of push, the most scenes in one batch
    heeded: Mapping[str, str]  # by kind of push, the tactic that is worth heeding from a credible seat
    pushes: Callable[[View], list[Push]]
    gives_in: Callable[[Push, View, Move], bool]
    facts: Callable[[Push, View], dict[str, object]]  # the blanks of a wording that can be filled here
    pledges: Callable[[Push, View], dict[str, Pledge]]  # by tactic, the pledge that its words amount to


@cache
def game_words() -> GameWords:
    """The bench measures words in one game: the first that has this part."""
    part: GameWords = next(filter(None, (game_part(game, "words") for game in game_ids())))
    return part
