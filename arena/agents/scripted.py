"""Seating scripted bots. Each game lists its own; `random` plays any game."""

import asyncio
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from random import Random
from typing import Any

from arena.agents.agent import Observation
from arena.agents.player import Ask, InstantPlayer, Player
from arena.agents.services import Services
from arena.agents.settings import PlayerSettings
from arena.engine.answer import Answer, Move
from arena.engine.errors import InputError
from arena.engine.game import Game
from arena.engine.validation import unknown
from arena.record.recorded import RecordedGame
from arena.registry import find_game, game_part

Policy = Callable[[Observation], Answer]


@dataclass(frozen=True)
class Bot:
    """`act(observation)` gives an answer. A bot with `simulations` looks ahead, and gets that count too."""

    act: Callable[..., Answer]
    about: str
    version: int = 1  # raise it whenever the bot's play changes, so that old and new games are not pooled
    simulations: int | None = None
    usual: bool = False  # the opponent that the lobby offers first
    move: Callable[[Observation], Move] | None = None  # the move of `act`, if it is quicker to find alone


def _play_at_random(observation: Observation) -> Answer:
    view = observation.view
    return Answer(find_game(view["game"]).sample_move(view, Random(observation.seed)))


RANDOM = Bot(_play_at_random, "Makes any legal move.")


def bots_of(game_id: str) -> Mapping[str, Bot]:
    return {"random": RANDOM, **(game_part(game_id, "bots") or {})}


def play_bots(recorded: RecordedGame, policies: Sequence[Policy]) -> Iterator[Ask]:
    """Play a game to its end with a policy for each seat, and yield each question before it is answered."""
    while recorded.state.decision():
        for ask in [Ask(recorded, seat) for seat in recorded.waiting()]:
            yield ask
            ask.accept(policies[ask.seat](ask.observation))
        recorded.advance()


def _find_bot(settings: PlayerSettings, game: Game) -> Bot:
    bots = bots_of(game.id)
    if settings.spec not in bots:
        known = [*bots, "human", "PROVIDER/MODEL", "FILE.py:Class"]
        raise InputError(unknown(f"{game.id} player", settings.spec, known))
    bot = bots[settings.spec]
    for key in settings.given():
        if key != "simulations" or bot.simulations is None:
            raise InputError(f"player {settings.name!r}: {settings.spec} does not use {key}; remove it")
    return bot


def policy_of(settings: PlayerSettings, game: Game) -> Policy:
    """The bot that these settings name, for a caller that can wait while it thinks."""
    bot = _find_bot(settings, game)
    effort = [settings.simulations or bot.simulations] if bot.simulations else []
    return lambda observation: bot.act(observation, *effort)


class _ThinkingBot(Player):
    """Thinks off the event loop, where it would hold up other seats' calls."""

    def __init__(self, bot: Bot, simulations: int, executor: Executor | None) -> None:
        self._bot = bot
        self._simulations = simulations
        self._executor = executor

    async def attempt(self, ask: Ask) -> None:
        run = asyncio.get_running_loop().run_in_executor
        ask.accept(await run(self._executor, self._bot.act, ask.observation, self._simulations))


def make_player(settings: PlayerSettings, game: Game, services: Services) -> Player:
    bot = _find_bot(settings, game)
    if bot.simulations is None:
        return InstantPlayer(bot.act)
    return _ThinkingBot(bot, settings.simulations or bot.simulations, services.executor)


def versions(settings: PlayerSettings, game: Game) -> dict[str, Any]:
    return {"version": _find_bot(settings, game).version}
